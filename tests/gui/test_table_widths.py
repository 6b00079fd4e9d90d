from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from fcmstudio.gui.widgets import Cell, DataTable, MatrixTable
from fcmstudio.gui.widgets.matrix import _on_two_lines
from fcmstudio.presentation.tables import Column

from .driving import CTRL, click_cell, settle


def shown_table(qtbot, width):
    table = DataTable("Maps")
    qtbot.addWidget(table)
    table.resize(width, 200)
    table.show()
    settle()
    return table


def test_several_long_texts_shrink_to_save_scrolling(qtbot):
    table = shown_table(qtbot, 420)
    table.show_columns([*(Column(name, ["long words " * 9]) for name in "ABC"), Column("N", [1])])
    settle()
    assert not table.horizontalScrollBar().maximum()


def test_a_column_widens_for_what_is_typed_in_it(qtbot):
    table = shown_table(qtbot, 420)
    for group in ("", "Commercial fishers of the north"):
        table.show_columns([Column("Map", ["P1"]), Column("Group", [group], edit=print)])
    assert table.columnWidth(1) > table.fontMetrics().horizontalAdvance(group)


def test_a_name_is_wrapped_before_it_is_cut(qtbot):
    table = shown_table(qtbot, 420)
    table.show_columns([Column(end, ["Rain"]) for end in ("Cause", "Effect")], ["short"])
    one_line = table.rowHeight(0)
    name = "Agricultural nutrient runoff from the catchment"
    table.show_columns([Column(end, [name]) for end in ("Cause", "Effect")], ["long"])
    assert table.rowHeight(0) >= one_line + table.fontMetrics().height()
    assert table.wordWrap()


def test_only_the_rows_with_long_text_are_tall_however_far_down(qtbot):
    table, asked = shown_table(qtbot, 300), set()

    def note(row):
        asked.add(row)
        return "long words " * 9 if row % 2 else "Short"

    table.show_columns([Column("Note", note)], range(200_000))
    short, tall = table.rowHeight(0), table.rowHeight(1)
    assert tall >= short + table.fontMetrics().height()
    table.verticalScrollBar().setValue(100_000)
    assert [table.rowHeight(row) for row in (100_000, 100_001)] == [short, tall]
    click_cell(table, 100_000, 0)
    QTest.keyClick(table, Qt.Key.Key_End, CTRL)
    settle()
    assert table.viewport().rect().contains(table.visualRect(table.model().index(199_999, 0)))
    assert len(asked) < 200


def test_heights_follow_their_rows_when_sorted(qtbot):
    table = shown_table(qtbot, 300)
    table.show_columns([Column("Note", ["Short", "Long words " * 9])])
    heights = [table.rowHeight(0), table.rowHeight(1)]
    table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    assert [table.rowHeight(1), table.rowHeight(0)] == heights


def test_read_only_columns_widen_for_longer_text_and_numbers(qtbot):
    table = shown_table(qtbot, 600)
    for state, value in (("", 1.0), ("Grows without limit", 123_456.0)):
        table.show_columns([Column("Name", ["A"]), Column("Is", [state]), Column("N", [value])])
    for place in (1, 2):
        text = table.model().index(0, place).data()
        assert table.columnWidth(place) > table.fontMetrics().horizontalAdvance(text) + 8


def test_matrix_headings_that_begin_alike_can_be_told_apart(qtbot):
    names = [f"Income of small coastal fishing households in the {end}" for end in ("east", "west")]
    table = MatrixTable("Weights")
    qtbot.addWidget(table)
    table.resize(400, 300)
    table.show()
    table.show_matrix([*names, "Rain"], names * 5, lambda *_: Cell())
    click_cell(table, 0, 0)
    assert table.rowHeight(0) >= table.rowHeight(2) + table.fontMetrics().height()
    room = table.horizontalHeader().height() - 8
    east, west = (_on_two_lines(table.fontMetrics(), name, room) for name in names)
    assert (east[:6], east[-4:], west[-4:]) == ("Income", "east", "west")


def test_a_crowded_table_scrolls_before_it_cuts_a_name(qtbot):
    table, name = shown_table(qtbot, 420), "Agricultural nutrient runoff from the catchment"
    table.show_columns([Column("Cause", [name]), *(Column(each, [0.5]) for each in "ABCDEF")])
    assert 3 * table.columnWidth(0) > table.fontMetrics().horizontalAdvance(name) * 1.2


def test_long_headings_over_wide_cells_stay_level_when_the_grid_is_resized(qtbot):
    table = MatrixTable("Opinions", cell_width=112)
    qtbot.addWidget(table)
    table.show()
    table.show_matrix(["Rain → Crops"], ["Regional fisheries officer"], lambda *_: Cell())
    table.resize(500, 300)
    settle()
    headings = table.horizontalHeader()
    assert not headings.upright
    assert headings.height() > 2 * table.fontMetrics().height()
