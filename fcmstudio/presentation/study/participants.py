"""Who takes part, the structure of their maps, and how alike those are."""

import math
from collections.abc import Sequence

import numpy as np

from ...engine.analysis.metrics import MAP_METRICS
from ...engine.monitor import Monitor
from ...engine.phrases import count
from ...engine.study.settings import MEASURES
from ...engine.study.similarity_matrix import similarity
from ...engine.study.study import Study
from ...engine.study.summaries import GroupSummary, map_metrics
from ...project import Project
from ..charts import Axis, Chart, HeatMap
from ..tables import Column, ResultTable
from ..text import number

_DECIMALS = {"density": 3, "hierarchy": 3}


def _metric_columns(rows: Sequence[dict[str, float]]) -> list[Column]:
    return [
        Column(metric.label, [each[name] for each in rows], metric.formula, _DECIMALS.get(name, 2))
        for name, metric in MAP_METRICS.items()
    ]


def participants_table(project: Project, monitor: Monitor) -> ResultTable:
    """Use, Map, Group, Weight, and then the measures of each map as drawn. Keys are map ids."""
    people, maps = project.study.participants, {each.id: each.map for each in project.entries}
    colours = {group: place for place, group in enumerate(project.study.groups, 1)}
    measured = []
    for each in people:
        monitor.check()
        measured.append(map_metrics(maps[each.map_id]))
    columns = [
        Column("Use", [each.included for each in people], "Untick a map to leave it out."),
        Column("Map", [maps[each.map_id].name for each in people]),
        Column(
            "Group",
            [each.group for each in people],
            "Double-click to type a group. It is given to all the selected maps.",
            chip=lambda at: colours.get(people[at].group),
        ),
        Column(
            "Weight",
            [float(each.weight) for each in people],
            "A map of weight 2 counts as much as two of weight 1.",
            decimals=2,
        ),
        *_metric_columns(measured),
    ]
    return ResultTable(columns, [each.map_id for each in people])


def group_rows(summaries: list[GroupSummary]) -> ResultTable:
    """A row for each group's means, and one for its standard deviations."""
    rows = [
        (place, group, of, measures)
        for place, group in enumerate(summaries)
        for of, measures in (("Mean", group.mean), ("SD", group.sd))[: group.participants or 1]
    ]
    columns = [
        Column("Group", [row[1].name for row in rows], chip=lambda at: rows[at][0]),
        Column("Maps", [row[1].participants for row in rows]),
        Column("Statistic", [row[2] for row in rows], "SD: sample standard deviation."),
        *_metric_columns([row[3] for row in rows]),
    ]
    return ResultTable(columns, range(len(rows)))


def group_columns(summaries: list[GroupSummary]) -> ResultTable:
    """The same as a paper prints it: a column for each group, of mean ± standard deviation."""

    def text(group: GroupSummary, name: str) -> str:
        decimals = _DECIMALS.get(name, 2 if name in ("links_per_concept", "complexity") else 1)
        if math.isnan(group.sd[name]):
            return number(group.mean[name], decimals).removesuffix(".0")
        return f"{number(group.mean[name], decimals)} ± {number(group.sd[name], decimals)}"

    columns = [
        Column(f"{each.name} ({each.participants:,})", [text(each, name) for name in MAP_METRICS])
        for each in summaries
    ]
    measures = Column("Measure", [each.label for each in MAP_METRICS.values()])
    return ResultTable([measures, *columns], list(MAP_METRICS))


def similarity_chart(study: Study, measure: str, monitor: Monitor) -> Chart:
    found = similarity(study, measure, monitor=monitor)
    people = [study.participants[place] for place in found.order]
    grouped = [f"{each.name} ({each.group})" if each.group else each.name for each in people]
    # Without the diagonal of ones, the colours can spend their range on the differences.
    pairs = np.where(np.eye(len(people), dtype=bool), np.nan, found.matrix)
    marks = [] if np.isnan(pairs).all() else [HeatMap(pairs, name=MEASURES[measure])]
    blank = int(np.isnan(found.matrix.diagonal()).sum())
    return Chart(
        "Similarity of participants",
        Axis("Participant", categories=found.names),
        Axis("Participant", categories=grouped),
        marks,
        note=f"{count(blank, 'map')} with nothing to compare." if blank else "",
        empty="Similarity needs at least two participants with something to compare.",
    )
