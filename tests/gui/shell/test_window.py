import subprocess
import sys
from collections import Counter

import pytest
from PySide6.QtWidgets import QDockWidget

from fcmstudio.gui.core.theme import theme
from fcmstudio.gui.shell.workspaces import WORKSPACES
from tests.gui.driving import click, load, named, settle
from tests.maps import farm


def shown_docks(window):
    return {dock.objectName() for dock in window.findChildren(QDockWidget) if dock.isVisible()}


def test_importing_the_package_loads_no_qt():
    code = "import sys, fcmstudio as fs; [getattr(fs, n) for n in fs.__all__]; print(*sys.modules)"
    assert "PySide6" not in subprocess.check_output([sys.executable, "-c", code], text=True)


def test_the_start_page_leads_to_a_new_map(window, context):
    assert not shown_docks(window)
    click(named(window, "start_new"))
    assert shown_docks(window) == {"project", "inspector", "simulation"}
    assert not window.isWindowModified()


@pytest.mark.parametrize("maps", [(), (farm(),)])
def test_every_workspace_fits_a_small_screen(window, context, maps):
    load(context, *maps)
    for name in WORKSPACES:
        click(named(window, f"switch_{name}"))
        assert shown_docks(window) <= {dock.objectName() for dock in window.workspaces.docks}
        assert window.minimumSizeHint().width() <= 1366
        assert window.minimumSizeHint().height() <= 700


def test_a_closed_dock_is_remembered_until_reset(window, context):
    load(context, farm())
    named(window, "inspector").close()
    for name in ("analyse", "map"):
        click(named(window, f"switch_{name}"))
    assert "inspector" not in shown_docks(window)
    context.trigger("reset_layout")
    settle()
    assert "inspector" in shown_docks(window)


def test_themes_recolour_the_plots(window, context):
    load(context, farm())
    for choice in ("dark", "light"):
        context.trigger(f"theme_{choice}")
        assert theme().dark == (choice == "dark")
        corner = named(window, "history_plot").grab().toImage().pixelColor(2, 2)
        assert corner.name() == theme().paper


def test_a_change_of_theme_reaches_the_panes_that_are_out_of_sight(window, context):
    def study_in(theme_name):
        context.show_workspace("map")
        context.trigger(f"theme_{theme_name}")
        for _ in range(10):
            settle()
        context.show_workspace("study")
        settle()
        return window.grab().toImage()

    load(context, farm())
    built_dark = study_in("dark")
    assert study_in("light") != built_dark
    assert study_in("dark") == built_dark
    context.trigger("theme_light")


def test_no_shortcut_is_used_twice(context):
    keys = Counter(key.toString() for each in context.actions.values() for key in each.shortcuts())
    assert keys.most_common(1)[0][1] == 1, keys.most_common(3)
