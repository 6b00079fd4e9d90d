import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDockWidget, QScrollArea

import fcmstudio as fs
from fcmstudio.gui.core.preferences import preferences
from fcmstudio.gui.core.theme import themes
from fcmstudio.project.views import SavedView
from tests.gui.driving import click, drag, load, named, settle, type_into
from tests.maps import farm


@pytest.fixture(autouse=True)
def _farm(context):
    load(context, fs.MapEntry(farm()).with_scenario(fs.Scenario("Dry", hold={"Rain": 0})))


def press(widget, key):
    QTest.keyClick(widget, key)
    settle()


def docks(window):
    return {each.objectName() for each in window.findChildren(QDockWidget) if each.isVisible()}


def test_sliders_are_a_what_if_until_kept(window, context):
    usual = named(window, "run_button").font().pointSizeF()
    press(window, Qt.Key.Key_F11)
    assert not window.menuBar().isVisible()
    assert named(window, "run_button").font().pointSizeF() > 1.3 * usual
    type_into(named(window, "slider_1").field, "0.2")
    slider = named(window, "slider_2").slider
    drag(slider, slider.rect().center(), QPoint(0, 8))
    tried = farm().with_initial({"Rain": 0.2}).with_weight("Rain", "Crops", -1)
    overlay = context.overlays.current
    assert overlay.link_weights == {(0, 1): -1}
    assert overlay.values[1] == pytest.approx(fs.simulate(tried)["Crops"])
    assert not context.document.modified
    click(named(window, "keep_what_if"))
    assert (context.document.map, context.document.undo_stack.count()) == (tried, 1)
    type_into(named(window, "slider_0").field, "5")
    press(named(window, "canvas"), Qt.Key.Key_Escape)
    assert context.document.entry.dynamics.slope == 1
    assert context.overlays.current.values[1] == pytest.approx(fs.simulate(tried)["Crops"])
    assert window.menuBar().isVisible()
    assert not named(window, "inspector").findChild(QScrollArea).horizontalScrollBar().isVisible()
    assert named(window, "run_button").font().pointSizeF() == usual


def test_one_run_button_shows_whether_or_not_the_curves_do(window):
    press(window, Qt.Key.Key_F11)
    assert not named(window, "present_run").isVisible()
    named(window, "simulation").close()
    settle()
    click(named(window, "present_run"))
    assert named(window, "run_button").isVisible() != named(window, "present_run").isVisible()


@pytest.mark.parametrize(
    ("workspace", "page", "presented"),
    [("analyse", "canvas_page", {"analysis"}), ("map", "behaviour_page", {"sliders"})],
)
def test_what_is_in_front_is_presented_and_escape_returns(
    window, context, workspace, page, presented
):
    context.show_workspace(workspace)
    context.show_pane(page)
    settle()
    before = docks(window)
    press(window, Qt.Key.Key_F11)
    assert (context.presenting, docks(window)) == (True, presented)
    assert named(window, page).isVisible()
    press(window, Qt.Key.Key_Escape)
    assert (context.presenting, window.workspaces.current) == (False, workspace)
    assert docks(window) == before
    assert named(window, page).isVisible()
    assert not named(window, "presenter_bar").isVisible()


def test_text_size_is_set_and_remembered(window, context):
    usual = named(window, "run_button").font().pointSizeF()
    context.trigger("text_size_130")
    settle()
    larger, remembered = named(window, "run_button").font(), preferences().value("text_size")
    context.trigger("text_size_100")
    themes()._restyle()  # later tests get the sheet of a fresh start
    assert (larger.pointSizeF(), remembered) == (pytest.approx(1.3 * usual, abs=0.05), 130)


def test_opening_an_example_never_grows_the_window(window, context):
    window.resize(900, 520)
    settle()
    context.trigger(next(name for name in context.actions if name.startswith("example_")))
    settle()
    context.show_workspace("analyse")
    settle()
    assert (window.width(), window.height()) == (900, 520)


def test_saved_views_are_stepped_through(window, context):
    views = SavedView("Weather", hidden=(1, 2)), SavedView("Field", hidden=(2,))
    load(context, fs.MapEntry(farm(), views=views))
    press(window, Qt.Key.Key_F11)
    canvas, seen, sliders = named(window, "canvas"), [], []
    for key in (Qt.Key.Key_PageDown, Qt.Key.Key_Right, Qt.Key.Key_PageDown, Qt.Key.Key_Left):
        press(canvas, key)
        seen.append(len(canvas.map.concepts))
        sliders.append(named(window, "slider_2").isVisible())
    assert seen == [1, 2, 3, 2]
    assert sliders == [False, True, True, True]
    assert named(window, "presented_view").text() == "Field  (2 of 3)"
    assert not context.document.modified
