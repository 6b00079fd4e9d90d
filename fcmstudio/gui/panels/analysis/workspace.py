"""The canvas, and beside it one analysis at a time."""

from ...pane import CANVAS, Place
from .dock import AnalysisDock

PLACES = (CANVAS, Place("analysis", "Analysis", AnalysisDock, "right", size=560))
