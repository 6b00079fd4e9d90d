"""A scenario across groups, as a figure and a table."""

import numpy as np

from ...engine.arrays import Floats
from ...engine.maps import CognitiveMap, Scenario
from ...engine.phrases import count
from ...engine.study.group_scenarios import GroupOutcome, GroupScenario
from ...engine.study.settings import RULES, Aggregation, Resampling
from ..analysis.digits import AxisUnits
from ..charts import Axis, Bars, Chart
from ..maps.units import name_with_units
from ..tables import Column, ResultTable
from .influence import NO_INTERVAL

_NUMBERS = (
    *("Baseline", "Change", "Interval from", "Interval to"),
    *("Lowest in the scenario", "Highest in the scenario"),
)
_LACKS = "×"
_MOST_REMARKS = 3


def _spread(result: GroupScenario, group: GroupOutcome) -> Floats:
    """The baseline, and the low and high of the scenario's end, in the study's concept order."""
    values = np.full((3, len(result.names)), np.nan)
    if run := group.result:
        ends = run.map.to_real([run.after.low, run.after.high])
        values[:, list(run.map.ids)] = run.baseline, *ends
    return values


def changes_table(result: GroupScenario) -> ResultTable:
    rows: list[tuple[object, ...]] = []
    for group in result.groups:
        baseline, lowest, highest = _spread(result, group)
        numbers = np.array([baseline, group.change, group.low, group.high, lowest, highest])
        for concept in group.result.map.concepts if group.result else ():
            who = name_with_units(concept), group.name, group.participants
            rows.append((*who, *numbers[:, concept.id].tolist(), " ".join(group.remarks)))
    titles = "Concept", "Group", "Participants", *_NUMBERS, "Remarks"
    columns = [Column(title, [row[at] for row in rows]) for at, title in enumerate(titles)]
    return ResultTable(columns, range(len(rows)))


def _name(group: GroupOutcome) -> str:
    return f"{group.name} ({group.participants:,})"


def _remarks(groups: tuple[GroupOutcome, ...]) -> list[str]:
    """Groups with the same remark share it."""
    whose: dict[str, list[str]] = {}
    for group in groups:
        for remark in group.remarks:
            whose.setdefault(remark, []).append(group.name)
    return [
        text if len(names) == len(groups) else f"{', '.join(names)}: {text[0].lower()}{text[1:]}"
        for text, names in whose.items()
    ]


def scenario_chart(
    result: GroupScenario, most: int, aggregation: Aggregation, resampling: Resampling | None
) -> Chart:
    """The ``most`` largest changes. If no group settles, each concept's range, unranked.

    A group with nothing to show gets no bars, and the note says why.
    """
    groups, names, scenario = result.groups, result.names, result.scenario
    free = np.array([name not in scenario.held_at_end for name in names], bool)
    whole = groups[0].result.map if groups[0].result else CognitiveMap()
    units = AxisUnits.of(whole, np.flatnonzero(free[list(whole.ids)]).tolist())
    zero, unit = np.zeros(len(names)), np.ones(len(names))
    if not units.real:
        zero[list(whole.ids)], unit[list(whole.ids)] = whole.to_real(0), whole.scale_factors
    changes = np.array([group.change for group in groups]) / unit
    remarks, notes = _remarks(groups), []
    if np.isnan(changes).all():
        spreads = (np.array([_spread(result, group) for group in groups]) - zero) / unit
        shown = np.flatnonzero(free & ~np.isnan(spreads[:, 1]).all(axis=0))
        measure = "Range at the end of the scenario (no equilibrium)" + units.suffix
        bars = [
            Bars(high, base=low, low=low, high=high, name=_name(groups[at]), colour=at)
            for at, (_, low, high) in enumerate(spreads[..., shown])
            if groups[at].result
        ]
    else:
        sizes = np.nan_to_num(np.abs(changes), nan=-1).max(axis=0)
        drawn = [at for at, row in enumerate(changes) if not np.isnan(row).all()]
        # One person's own concept often moves most, and allows no comparison.
        lacked = np.isnan(changes[drawn].sum(axis=0))
        ranked = np.lexsort((-sizes, lacked))
        moved = ranked[(free & (sizes > 0))[ranked]]
        shown, measure = moved[:most], units.change_axis
        if resampling and not np.isnan([group.low for group in groups]).all():
            draws = count(resampling.samples, "resample")
            measure += f", with {100 * resampling.level:g}% intervals from {draws}"
            unsure = np.isnan([group.low for group in groups]) & (np.abs(changes) > 0)
            remarks += [NO_INTERVAL] * bool(unsure[:, shown].any())
        bars = [
            Bars(
                changes[at, shown],
                low=(groups[at].low / unit)[shown],
                high=(groups[at].high / unit)[shown],
                name=_name(groups[at]),
                colour=at,
                captions=[_LACKS * bool(lacks) for lacks in np.isnan(changes[at, shown])],
            )
            for at in drawn
        ]
        if len(shown) < len(moved):
            first = ", with the concepts that all groups have first" * bool(lacked[moved].any())
            notes.append(f"The {len(shown)} largest of {len(moved):,} changes{first}.")
        if lacked[shown].any():
            notes.append(f"{_LACKS} marks a concept that a group lacks.")
    held = [f"{name} held at {level:g}" for name, level in scenario.hold.items()]
    only_one = len(held) == 1 and scenario == Scenario(scenario.name, scenario.hold)
    more = [f"And {len(remarks) - _MOST_REMARKS:,} more in the data."] * (
        len(remarks) > _MOST_REMARKS
    )
    return Chart(
        f"{held[0] if only_one else scenario.name} ({RULES[aggregation.rule].lower()})",
        Axis(measure),
        Axis("Concept", categories=[names[at] for at in shown]),
        bars if len(shown) else (),
        show_title=True,
        note=" ".join([*notes, *remarks[:_MOST_REMARKS], *more]),
        empty=" ".join(remarks) or "This scenario changes no other concept, in any group.",
        data=lambda: changes_table(result).data(),
    )
