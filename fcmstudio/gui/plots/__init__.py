"""Plots. Describe a ``Chart`` as data, and a ``Plot`` shows, explains and exports it."""

from .chart import Axis, Band, Bars, Chart, Handles, HeatMap, Line, Mark, Points, Rule
from .figure import ChartFigure
from .plot import Plot

__all__ = [
    "Axis",
    "Band",
    "Bars",
    "Chart",
    "ChartFigure",
    "Handles",
    "HeatMap",
    "Line",
    "Mark",
    "Plot",
    "Points",
    "Rule",
]
