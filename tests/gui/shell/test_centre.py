from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from tests.gui.canvas.hand import Hand, lake
from tests.gui.driving import LEFT, click, drag, load, named, settle
from tests.gui.workspaces.models.driving import open_tab


def add_expert(window):
    buttons = window.findChildren(QPushButton)
    click(next(each for each in buttons if each.isVisible() and each.text() == "Add expert"))


def whole_map_shows(canvas):
    hand = Hand(canvas)
    return all(hand.port.rect().contains(hand.card(name)) for name in hand.map.names)


def test_the_canvas_shows_below_the_opinions_and_picks_their_row(window, context):
    load(context, lake())
    canvas = named(window, "canvas")
    canvas.pan_by(QPoint(0, 40).toPointF())
    click(named(window, "switch_experts"))
    assert not named(window, "canvas_below").isVisible()
    open_tab(window, "Opinions", "pages")
    assert canvas.isVisible()
    assert whole_map_shows(canvas)

    add_expert(window)
    grid = named(window, "vote_grid")
    assert QApplication.focusWidget() is grid
    click(canvas.viewport(), Hand(canvas).link("Fish", "Anglers"))
    row = grid.currentIndex().row()
    assert grid.model().headerData(row, Qt.Orientation.Vertical) == "Fish → Anglers"


def test_each_tab_remembers_its_choice_until_the_layout_is_reset(window, context):
    load(context, lake())
    canvas = named(window, "canvas")
    open_tab(window, "Matrix", "pages")
    assert not canvas.isVisible()
    click(named(window, "canvas_below"))
    for title, shows in (("Links", False), ("Canvas", True), ("Matrix", True)):
        open_tab(window, title, "pages")
        assert canvas.isVisible() == shows
    context.trigger("reset_layout")
    assert not canvas.isVisible()


def test_switching_workspace_leaves_the_focus_on_the_page(window, context):
    load(context, lake())
    named(window, "canvas").setFocus()
    click(named(window, "switch_study"))
    assert window.workspaces.centre.isAncestorOf(QApplication.focusWidget())
    click(named(window, "switch_analyse"))
    assert QApplication.focusWidget() is named(window, "canvas")


def test_the_canvas_below_closes_in_on_a_link_of_a_wide_map_and_returns_whole(window, context):
    load(context, lake().with_positions({3: (4000, 2500)}))
    click(named(window, "switch_experts"))
    open_tab(window, "Opinions", "pages")
    add_expert(window)
    canvas = named(window, "canvas")
    assert context.selection.links == {(0, 1)}
    assert canvas.zoom > 0.5
    open_tab(window, "Canvas", "pages")
    assert whole_map_shows(canvas)


def test_docks_keep_their_width_over_a_visit_to_another_workspace(window, context):
    load(context, lake())
    widths = []
    for name in ("experts", "analyse", "experts", "analyse"):
        click(named(window, f"switch_{name}"))
        widths.append(window.workspaces.docks[0].width())
    assert widths[:2] == widths[2:]
    assert window.size().toTuple() == (1366, 768)


def test_closing_a_project_brings_back_the_whole_gallery(window, context):
    load(context, lake())
    click(named(window, "switch_analyse"))
    context.trigger("close_project")
    settle()
    gallery = named(window, "gallery")
    assert gallery.widget().rect().contains(gallery.cards[-1].geometry())


def test_a_dock_regains_its_usual_or_dragged_width_after_a_small_window(window, context):
    def width_after_squeezing():
        for width, workspace in ((800, "experts"), (800, "map"), (1366, "map")):
            window.resize(width, 768)
            context.show_workspace(workspace)
            settle()
        return dock.width()

    load(context, lake())
    dock = named(window, "project")
    usual = dock.width()
    assert width_after_squeezing() == usual
    line = dock.geometry().topRight() + QPoint(1, 60)
    drag(window, line, line + QPoint(90, 0), release=False)
    QTest.mouseRelease(window, LEFT)
    settle()
    assert width_after_squeezing() == usual + 90
    context.trigger("reset_layout")
    settle()
    assert dock.width() == usual
