import pytest

from tests.gui.driving import load, named

from .hand import Hand, lake


@pytest.fixture
def hand(studio):
    """The canvas with a small map on it."""
    load(studio, lake())
    view = named(studio.window, "canvas")
    view.setFocus()
    return Hand(view)
