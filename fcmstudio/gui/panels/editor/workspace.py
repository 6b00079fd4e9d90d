"""The panes of the Map workspace."""

from ...pane import CANVAS, INSPECTOR, PROJECT, Pane

PLACES = (
    CANVAS._replace(build=Pane),
    PROJECT._replace(build=Pane),
    INSPECTOR._replace(build=Pane),
)
