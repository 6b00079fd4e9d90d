"""The participants' structure metrics, summarised for each group."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..analysis.metrics import MAP_METRICS, structure
from ..maps import CognitiveMap
from ..monitor import UNWATCHED, Monitor
from .aggregation import EVERYONE
from .study import Study


class GroupSummary(NamedTuple):
    """By the names of ``MAP_METRICS``. Maps for which a metric is undefined do not count in it."""

    name: str
    participants: int
    mean: dict[str, float]
    #: The sample standard deviation; NaN for fewer than two maps.
    sd: dict[str, float]


def map_metrics(cognitive_map: CognitiveMap) -> dict[str, float]:
    measured = structure(cognitive_map)
    return {metric: getattr(measured, metric) for metric in MAP_METRICS}


def summarise_groups(study: Study, *, monitor: Monitor = UNWATCHED) -> list[GroupSummary]:
    """Everyone, and then each group. The maps are measured as drawn, and count equally."""
    measured = []
    for participant in study.participants:
        monitor.check()
        measured.append(map_metrics(participant.map))
    return [
        _summary(group or EVERYONE, [measured[place] for place in study.members(group)])
        for group in (None, *study.groups)
    ]


def _summary(name: str, maps: list[dict[str, float]]) -> GroupSummary:
    columns = {metric: _defined(each[metric] for each in maps) for metric in MAP_METRICS}
    return GroupSummary(
        name,
        len(maps),
        {key: float(np.mean(x)) if x else np.nan for key, x in columns.items()},
        {key: float(np.std(x, ddof=1)) if len(x) > 1 else np.nan for key, x in columns.items()},
    )


def _defined(values: Iterable[float]) -> list[float]:
    return [value for value in values if not np.isnan(value)]
