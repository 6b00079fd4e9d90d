"""The panes of the Models workspace."""

from ...pane import CANVAS, PROJECT, Place, when_shown
from .launcher import Launcher
from .model_page import ModelPage

PLACES = (
    Place("model_page", "Model", ModelPage),
    Place(
        "comparison_page", "Compare runs", when_shown(f"{__package__}.comparison:ComparisonPage")
    ),
    CANVAS,
    Place("launcher", "Train", Launcher, "left", size=PROJECT.size),
    PROJECT._replace(tabbed=True),
)
