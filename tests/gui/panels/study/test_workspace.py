import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QMenu, QPushButton

import fcmstudio as fs
from fcmstudio.formats.table_export import write_workbook
from fcmstudio.gui.widgets import Banner
from fcmstudio.project.aggregates import with_aggregate, with_participants
from tests.engine.study.maps import drawn
from tests.gui.driving import (
    CTRL,
    LEFT,
    cell_text,
    choose,
    click,
    click_cell,
    click_tab,
    column_texts,
    drag,
    load,
    named,
    pick_file,
    settle,
    type_in_cell,
    type_into,
)

MAPS = [
    drawn("Nets > Fish stock -0.8, Fish stock > Jobs 0.6", "P1"),
    drawn("Nets > Fish decline 0.4, Nets > Jobs 0.2", "P2"),
    drawn("Nets > Fish stock -0.6, Jobs > Fish stock 0.4, Nets > Jobs -0.2", "P3"),
]


def start(studio, page, maps=MAPS):
    studio.document.reset(with_aggregate(with_participants(fs.Project(), maps)))
    studio.show_workspace("study")
    show(studio, page)


def show(studio, page):
    pages = named(studio.window, "pages")
    click_tab(pages.tabBar(), pages.indexOf(named(pages, page)))


def press(parent, text):
    found = [b for b in parent.findChildren(QPushButton) if b.isVisible() and text in b.text()]
    click(found[0])


def from_menu(button, text):
    click(button)
    (menu,) = [w for w in QApplication.topLevelWidgets() if isinstance(w, QMenu) and w.isVisible()]
    action = next(each for each in menu.actions() if each.text().startswith(text))
    click(menu, menu.actionGeometry(action).center())
    settle()


def add_to_selection(table, row):
    place = table.visualRect(table.model().index(row, 1)).center()
    QTest.mouseClick(table.viewport(), LEFT, CTRL, place)


def merged(studio):
    return studio.document.project["Aggregate of everyone"].map


def import_and_export(window, monkeypatch, tmp_path, workbook, held):
    load(window.studio, fs.CognitiveMap())
    window.studio.show_workspace("study")
    settle()
    pick_file(monkeypatch, workbook)
    press(window, "Import a workbook")
    table = named(window, "participants_table")
    click_cell(table, 0, 1)
    add_to_selection(table, 1)
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, text: (text, True))
    from_menu(named(window, "set_group"), "New group")
    show(window.studio, "study_scenario")
    press(named(window, "study_scenario"), "Aggregate everyone")
    choose(named(window, "hold_in_groups"), held)
    chart = named(window, "groups_plot").chart
    pick_file(monkeypatch, tmp_path / "figure.png")
    click(named(window, "export_groups_figure"))
    click(named(window, "save_figure"))
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
    assert (chart.marks[0].high > chart.marks[0].low).any()
    return chart


def test_from_a_workbook_to_a_figure_by_mouse(window, monkeypatch, tmp_path):
    sheets = {
        m.name: (["", *m.names], [[n, *row] for n, row in zip(m.names, m.weights, strict=True)])
        for m in MAPS
    }
    write_workbook(tmp_path / "all.xlsx", sheets)
    chart = import_and_export(window, monkeypatch, tmp_path, tmp_path / "all.xlsx", "Nets")
    assert [mark.name for mark in chart.marks] == ["Everyone (3)", "Group 1 (2)"]
    assert chart.y.categories[0] == "Fish stock"


def test_the_sample_workbook_by_mouse(window, monkeypatch, tmp_path, shared):
    workbook = shared / "maps" / "pyfcm_participants.xlsx"
    chart = import_and_export(window, monkeypatch, tmp_path, workbook, "Concept 12")
    assert chart.marks[0].name == "Everyone (13)"


def test_the_north_sea_maps_are_reconciled_through_suggestions(studio, shared):
    seas = ("kattegat", "kattegat_no_links", "skagerrak", "southern_north_sea")
    start(studio, "study_names", [fs.read_map(shared / "maps" / f"mm_{n}.mmp") for n in seas])
    table, before = named(studio.window, "suggestions_table"), set(merged(studio).names)
    same = {"Demersal fishery", "Military activity", "Phyto", "Temp", "Rec. Fisheries"}
    same |= {"Seabed abrasion", "Marine Mammals"}
    for name in sorted(same):
        click_cell(table, column_texts(table, 0).index(name), 0)
        click(named(studio.window, "accept_suggestion"))
    assert before - set(merged(studio).names) == same


def test_a_merge_and_its_aggregate_are_one_undo_step(studio):
    start(studio, "study_names")
    before, table = studio.document.project, named(studio.window, "suggestions_table")
    assert [cell_text(table, 0, at) for at in range(3)] == [
        "Fish decline",
        "Fish stock",
        "Opposite",
    ]
    click(named(studio.window, "accept_suggestion"))
    assert merged(studio).weight("Nets", "Fish stock") == pytest.approx(-0.6)
    assert "Opposite of Fish stock" in column_texts(named(studio.window, "labels_table"), 2)
    after = studio.document.project
    assert after.maps[:3] == MAPS
    assert studio.document.undo_stack.count() == 1
    studio.trigger("undo")
    settle()
    assert studio.document.project == before
    studio.trigger("redo")
    settle()
    assert studio.document.project == after


def test_merging_by_hand_and_reusing_the_dictionary(studio, monkeypatch, tmp_path):
    start(studio, "study_names")
    window, table = studio.window, named(studio.window, "labels_table")
    click(named(window, "dismiss_suggestion"))
    click_cell(table, column_texts(table, 0).index("Nets"), 0)
    QTest.keyClicks(named(window, "find_label"), "job")
    assert column_texts(table, 0) == ["Jobs", "Nets"]
    add_to_selection(table, 0)
    from_menu(named(window, "merge_labels"), "Merge into “Nets”")
    named(window, "name_tabs").setCurrentIndex(1)
    settle()
    assert "Mean of 2, signs conflict" in column_texts(named(window, "collapses_table"), 3)
    names = studio.document.project.study.dictionary
    pick_file(monkeypatch, tmp_path / "names.csv")
    from_menu(named(window, "dictionary_menu"), "Export")
    from_menu(named(window, "dictionary_menu"), "Clear")
    assert "Jobs" in merged(studio).names
    from_menu(named(window, "dictionary_menu"), "Import")
    assert studio.document.project.study.dictionary == names
    assert "Jobs" not in merged(studio).names


def test_weights_and_leaving_out_reach_the_aggregate(studio):
    start(studio, "study_participants")
    table = named(studio.window, "participants_table")
    type_in_cell(table, 0, 3, "3")
    assert merged(studio).weight("Nets", "Fish stock") == pytest.approx(-0.75)
    type_in_cell(table, 0, 3, "-1")
    assert cell_text(table, 0, 3) == "3.00"
    click_cell(table, 0, 0)
    QTest.keyClick(table, Qt.Key.Key_Space)
    settle()
    assert merged(studio).weight("Nets", "Fish stock") == pytest.approx(-0.6)
    assert cell_text(named(studio.window, "groups_table"), 0, 1) == "2"


def test_a_late_folder_updates_the_aggregate_and_keeps_an_edit(studio, monkeypatch, tmp_path):
    start(studio, "study_participants")
    document = studio.document
    document.show_map(4)
    document.edit_map("Edit", document.map.with_weight("Fish stock", "Jobs", 0.9))
    (tmp_path / "late").mkdir()
    fs.write_map(drawn("Nets > Fish stock -0.1"), tmp_path / "late" / "P4.csv")
    pick_file(monkeypatch, tmp_path / "late")
    for _ in range(2):  # the same map is not counted twice
        from_menu(named(studio.window, "add_participants"), "Import a folder")
    assert merged(studio).weight("Nets", "Fish stock") == pytest.approx(-0.5)
    assert merged(studio).weight("Fish stock", "Jobs") == 0.9
    assert document.undo_stack.count() == 2
    press(named(studio.window, "study_aggregate"), "Discard")
    assert merged(studio).weight("Fish stock", "Jobs") == 0.3


def test_the_aggregate_follows_an_edit_made_in_another_workspace(studio):
    document = studio.document
    document.reset(with_aggregate(with_participants(fs.Project(), MAPS)))
    settle()
    assert not document.modified
    document.edit_map("Edit", document.map.with_weight("Nets", "Fish stock", -0.2))
    document.edit_map("Rename", document.map.replace(name="First"))
    studio.trigger("undo")  # before the update has arrived
    settle()
    studio.trigger("redo")
    settle()
    assert merged(studio).weight("Nets", "Fish stock") == pytest.approx(-0.4)


def test_rules_mentions_and_who_drew_a_link(studio):
    start(studio, "study_links")
    window = studio.window
    choose(named(window, "rule"), "Mean of all")
    assert merged(studio).weight("Nets", "Fish stock") == pytest.approx(-1.4 / 3)
    type_into(named(window, "min_mentions").field, "2")
    table = named(window, "support_table")
    assert column_texts(table, 1) == ["Fish stock", "Jobs"]
    click(named(window, "only_conflicts"))
    click_cell(table, 0, 0)
    assert column_texts(named(window, "mentions_table"), 0) == ["P2", "P3"]
    click_cell(named(window, "mentions_table"), 1, 0)
    assert named(window, "mention_words").text() == "Nets → Jobs (-0.2)"
    assert set(studio.overlays.current.link_colours) == studio.selection.links


def test_marking_a_map_that_is_no_participant(studio):
    load(studio, MAPS[0], MAPS[2])
    studio.show_workspace("study")
    show(studio, "study_compare")
    table = named(studio.window, "differences_table")
    assert column_texts(table, 0) == ["Reversed", "Extra", "Same"]
    click(named(studio.window, "swap_maps"))
    click(named(studio.window, "show_same"))
    assert column_texts(table, 0) == ["Reversed", "Missing"]
    assert len(named(studio.window, "comparison_preview").map.links) == 2


def test_similarity_and_overview(studio):
    grouped = MAPS[0].with_concepts(c.replace(group="Sea") for c in MAPS[0].concepts[:2])
    start(studio, "study_similarity", [grouped, *MAPS[1:]])
    choose(named(studio.window, "similarity_measure"), "Shared concepts")
    assert np.nanmin(named(studio.window, "similarity_plot").chart.marks[0].values) == 0.5
    show(studio, "study_overview")
    click(named(studio.window, "keep_overview"))
    assert studio.document.map.names == ("Fish decline", "Jobs", "Sea")


def test_a_slider_drag_moves_the_bars_and_is_one_undo_step(studio):
    start(studio, "study_scenario")
    choose(named(studio.window, "hold_in_groups"), "Nets")
    plot, slider = (
        named(studio.window, "groups_plot"),
        named(studio.window, "level_in_groups").slider,
    )
    assert plot.chart.marks[0].values[0] < 0
    drag(slider, slider.rect().center(), slider.rect().topLeft())
    assert plot.chart.marks[0].values[0] > 0
    assert studio.document.undo_stack.count() == 2
    assert len(list(plot.chart.data().rows)) == 4


def test_a_cycle_shows_ranges_and_offers_settings_that_settle(studio):
    ring = drawn("A > B -1, B > A -1, B > C -1, C > B -1, A > C -1, C > A -1, D")
    start(studio, "study_scenario", [ring, ring])
    entry = studio.document.project.entries[-1]
    studio.document.edit_entry("Tanh", entry.replace(dynamics=fs.Dynamics(activation="tanh")))
    settle()
    choose(named(studio.window, "hold_in_groups"), "D")
    page, plot = named(studio.window, "study_scenario"), named(studio.window, "groups_plot")
    assert "no equilibrium" in plot.chart.x.label
    assert any("no equilibrium" in each.text for each in page.findChildren(Banner))
    press(page, "Use ")
    assert "95% intervals" in plot.chart.x.label


@pytest.mark.parametrize("gone", ["left out", "deleted", "emptied"])
def test_every_page_survives_losing_its_participants(studio, gone):
    start(studio, "study_scenario")
    choose(named(studio.window, "hold_in_groups"), "Nets")
    project = studio.document.project
    changed = {
        "left out": project.replace(study=project.study.with_changed([1, 2, 3], included=False)),
        "deleted": project.without_maps([1, 2, 3]),
        "emptied": project.replace(
            study=project.study.replace(
                dictionary=project.study.dictionary.without_concepts(merged(studio).names)
            )
        ),
    }
    studio.document.apply("Lose", changed[gone])
    for page in ("participants", "names", "links", "overview", "compare", "similarity", "scenario"):
        show(studio, f"study_{page}")
        problems = [b.text for b in studio.window.findChildren(Banner) if b.isVisible()]
        assert not any("unexpected" in text for text in problems)
    assert merged(studio).names == ("Nets",)
