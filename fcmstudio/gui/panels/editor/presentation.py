"""The panes of the presentation mode."""

from ...pane import CANVAS, Place
from .sliders import SlidersPane

PLACES = (
    CANVAS,
    Place("simulation", "", area="right", size=440),
    Place("explain", "Explain this step", area="bottom", size=280, closed=True),
    Place("sliders", "", SlidersPane, "top", size=80),
)
