"""Clicking through a wizard."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabWidget

from fcmstudio.gui.wizards.frame.wizard import Wizard

from ..driving import click, named, settle


def open_wizard(studio, command):
    studio.trigger(command)
    settle()
    wizard = [each for each in studio.window.findChildren(Wizard) if each.isVisible()][-1]
    wizard.activateWindow()
    assert QTest.qWaitForWindowActive(wizard)
    return wizard


def go_on(wizard, title):
    """Press Next, and in the end Train, until the step with this title shows."""
    for _ in range(5):
        if wizard.step.title != title:
            click(named(wizard, "wizard_next"))
    assert wizard.step.title == title


def train(wizard):
    go_on(wizard, "Results")


def open_tab(parent, title, name="result_tabs"):
    """Click a tab of the results, and return its page."""
    tabs = named(parent, name, QTabWidget)
    place = [tabs.tabText(at) for at in range(tabs.count())].index(title)
    click(tabs.tabBar(), tabs.tabBar().tabRect(place).center())
    return tabs.currentWidget()
