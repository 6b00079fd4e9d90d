"""Weights from data: Hebbian rules over patterns, and regression over time series."""

from .hebbian import Hebbian, HebbianResult, train_hebbian
from .recall import Recalled, recall
from .series import LearnedMap, SeriesSettings, learn_map
from .timeline import Timeline, timeline

__all__ = [
    "Hebbian",
    "HebbianResult",
    "LearnedMap",
    "Recalled",
    "SeriesSettings",
    "Timeline",
    "learn_map",
    "recall",
    "timeline",
    "train_hebbian",
]
