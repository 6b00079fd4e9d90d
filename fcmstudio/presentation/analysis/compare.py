"""Several scenarios side by side on the targets, and their ranking."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from ...engine import analysis
from ...engine.analysis.levels import off_scale
from ...engine.arrays import Floats
from ...engine.monitor import Monitor
from ...engine.phrases import count, listed
from ...project import MapEntry
from ..charts import Axis, Bars, Chart, HeatMap
from ..content import MapInProject, Piece, ResultContent, Section
from ..maps.units import name_with_units
from ..tables import Column, ResultTable
from ..text import decimals_to_compare
from . import methods
from .concepts import UNSETTLED_WORDS, baseline_note, in_prose
from .digits import AxisUnits, decimals_for
from .interventions import in_words
from .ranges import ranges_pieces
from .small_changes import SHARE_AXIS, small_changes_note, wanted_leverage

_ARROWS = {1: " ↑", -1: " ↓", 0: ""}
#: With more scenarios, or more bars in all, the heat map is easier to read.
_MOST_IN_BARS, _MOST_BARS = 8, 30


def saved_comparison(
    entry: MapEntry, monitor: Monitor
) -> tuple[analysis.ScenarioComparison, analysis.Leverage | None]:
    """The targets that decide the ranking come first."""
    scenarios = [each.named(entry.map) for each in entry.scenarios if each.compared]
    targets = sorted(entry.analysis.named_targets(entry.map).items(), key=lambda each: not each[1])
    compared = analysis.compare_scenarios(
        entry.map, scenarios, dict(targets), entry.dynamics, monitor=monitor
    )
    return compared, wanted_leverage(entry, monitor.part(1, 1))


def comparison_content(
    entry: MapEntry,
    compared: analysis.ScenarioComparison,
    include: Callable[[str, bool], None] | None = None,
    leverage: analysis.Leverage | None = None,
) -> ResultContent:
    order = np.argsort(compared.ranks, kind="stable").tolist()
    results = [compared.results[place] for place in order]
    names = [each.scenario.name for each in results]
    changes, places = compared.changes[order], list(map(entry.map.index, compared.targets))
    units = AxisUnits.of(entry.map, places)
    whole = np.reshape([each.change for each in results], (len(results), len(entry.map.ids)))
    plotted = (100 * leverage.shares(whole) if leverage else units.changes(whole))[:, places]
    table = _ranking(entry, compared, order, include)
    unused = np.full((len(table.keys) - len(order), len(compared.targets)), math.nan)
    by_target = map(Column, compared.targets, np.vstack([changes, unused]).T)
    saved = ResultTable(
        [*table.columns[bool(include) :], *by_target, *_ranges(compared, order, unused)], table.keys
    )
    unsettled = [each.scenario for each in results if not each.settled]
    note = f"{count(len(unsettled), 'scenario')} did not settle" if unsettled else ""
    if results and not results[0].before.settled:
        note = baseline_note(results[0].before)

    known = np.isfinite(changes).any()
    blank = Chart(
        "Scenarios compared",
        Axis(SHARE_AXIS if leverage else units.change_axis),
        _target_axis(entry, compared),
        note=note,
        empty="There is no change to compare." if results else "Tick some scenarios under Ranking.",
        data=saved.data,
    )
    bars = heat = blank
    if known:
        scenarios = Axis(categories=list(map(_label, results)), keys=names)
        colours = {each.name: place for place, each in enumerate(entry.scenarios)}
        marks = [
            Bars(row, name=_label(each), colour=colours[each.scenario.name])
            for row, each in zip(plotted, results, strict=True)
        ]
        bars, heat = (
            replace(blank, marks=marks),
            _heat_map(blank, scenarios, plotted, bool(leverage)),
        )
    decimals = decimals_for(changes.ravel())
    by_scenario = [
        Column(name, row, "", decimals, True) for name, row in zip(names, changes, strict=True)
    ]
    caption = "The scenarios' effects on the targets."
    caption += " An arrow shows the wanted direction." * bool(compared.wanted.any())
    many = too_many_for_bars(compared)
    scored = (
        "The scenarios compared. The score is the mean change of the targets in their wanted "
        "directions, and harms counts the targets moved the wrong way."
    )
    pieces = [
        Piece("chart", bars, "" if many else caption),
        Piece("heat_map", heat, caption if many else ""),
        Piece("ranking", table, scored if compared.ranking or unsettled else ""),
        Piece(
            "changes",
            ResultTable(
                [
                    Column("Target", [name_with_units(entry.map.concepts[at]) for at in places]),
                    *by_scenario,
                ],
                compared.targets,
            ),
            "The change of each target." if known else "",
            detail=True,
        ),
        *small_changes_note(entry, results, leverage),
    ]
    if not unsettled:
        beyond = [
            each.scenario.name
            for each in results
            if off_scale(entry.map, entry.dynamics, each.scenario)
        ]
        caveat = f" {listed(beyond, 2)} {'set' if beyond[1:] else 'sets'} a level off the scale."
        return ResultContent(pieces, _verdict(compared) + caveat * bool(beyond))
    message = f"{note}. Those have no rank."
    if not known:
        endings = [(each.scenario.name, each.after) for each in results]
        before = results[0].before
        pieces[0], _ = ranges_pieces(entry.map, bars.title, note, before, endings, places)
        message = f"{note}. Nothing is ranked; ranges are shown instead."
    return ResultContent(pieces, message, "warning", unsettled=unsettled)


def too_many_for_bars(compared: analysis.ScenarioComparison) -> bool:
    changes = compared.changes
    crowded = len(changes) > _MOST_IN_BARS or changes.size > _MOST_BARS
    return crowded and bool(np.isfinite(changes).any())


def _label(result: analysis.ScenarioResult) -> str:
    name = result.scenario.name
    return name if result.settled else f"{name} ({UNSETTLED_WORDS[result.outcome]})"


def _target_axis(entry: MapEntry, compared: analysis.ScenarioComparison) -> Axis:
    wanted = zip(compared.targets, compared.wanted.tolist(), strict=True)
    return Axis(
        categories=[name + _ARROWS[way] for name, way in wanted],
        keys=[entry.map.id_of(name) for name in compared.targets],
    )


def _heat_map(blank: Chart, scenarios: Axis, plotted: Floats, as_shares: bool) -> Chart:
    """The shorter list goes across, where room is scarce."""
    largest = float(np.nanmax(np.abs(plotted), initial=0)) or 1.0
    cells = HeatMap(
        plotted.T,
        name="Share, %" if as_shares else "Change",
        low=-largest,
        high=largest,
        decimals=0 if as_shares else decimals_to_compare(plotted) + (largest < 0.1),
    )
    if len(plotted) > plotted.shape[1]:
        return replace(blank, x=blank.y, y=scenarios, marks=[replace(cells, values=plotted)])
    return replace(blank, x=scenarios, marks=[cells])


def _ranges(
    compared: analysis.ScenarioComparison, order: list[int], unused: Floats
) -> Iterator[Column]:
    """Each target's range under each scenario, if some did not settle."""
    results = [compared.results[place] for place in order]
    if not all(each.settled for each in results):
        for name in compared.targets:
            place = results[0].map.index(name)
            for side in ("low", "high"):
                values = [each.map.to_real(getattr(each.after, side))[place] for each in results]
                yield Column(f"{name} {side}", np.r_[values, unused[:, 0]])


def _verdict(compared: analysis.ScenarioComparison) -> str:
    if not compared.wanted.any():
        return "No target has a wanted direction, so the scenarios are not ranked."
    best = np.flatnonzero(compared.ranks == 1)
    if len(best) and compared.scores[best].max() <= 0:
        return "No scenario does better than doing nothing."
    if len(best) != 1:
        return f"{len(best)} scenarios share first place." if len(best) else ""
    harms = int(compared.harms[best[0]])
    but = f", but moves {count(harms, 'target')} the wrong way" if harms else ""
    return f"“{compared.ranking[0]}” ranks first{but}."


def _ranking(
    entry: MapEntry,
    compared: analysis.ScenarioComparison,
    order: list[int],
    include: Callable[[str, bool], None] | None,
) -> ResultTable:
    """The compared scenarios by rank, then the others, so that they can be ticked again."""
    left_out = [each.name for each in entry.scenarios if include and not each.compared]
    results = [compared.results[place] for place in order]
    names = [each.scenario.name for each in results] + left_out
    blanks = np.full(len(left_out), math.nan)
    scored = np.where(np.isnan(compared.scores), math.nan, compared.harms)
    columns = [
        Column(
            "Use", [row < len(order) for row in range(len(names))], "Tick to compare.", edit=include
        ),
        Column("Rank", np.r_[compared.ranks[order], blanks], decimals=0),
        Column("Scenario", names, "Click to see it on the canvas, and double-click to edit it."),
        Column(
            "Score",
            np.r_[compared.scores[order], blanks],
            "The mean change of the targets in their wanted directions.",
            decimals_for(compared.scores),
            True,
        ),
        Column("Harms", np.r_[scored[order], blanks], "Targets moved the wrong way.", 0),
    ]
    if not all(each.settled for each in results):
        columns.append(Column("Outcome", [each.summary for each in results] + [""] * len(left_out)))
    return ResultTable(columns if include else columns[1:], names)


def _results(subject: MapInProject, monitor: Monitor) -> Iterator[ResultContent]:
    entry = subject.entry
    compared, leverage = saved_comparison(entry, monitor)
    scenarios = [each.scenario for each in compared.results]
    content = comparison_content(entry, compared, leverage=leverage)
    names, does = [each.name for each in scenarios], [in_words(entry.map, s) for s in scenarios]
    table = ResultTable([Column("Scenario", names), Column("What it does", does)], names)
    definitions = Piece("definitions", table, "The scenarios that were compared.", detail=True)
    yield replace(content, pieces=[*content.pieces, definitions])


def _applies(subject: MapInProject) -> bool:
    entry = subject.entry
    several = sum(each.compared for each in entry.scenarios) > 1
    return several and bool(entry.analysis.named_targets(entry.map))


def aims_in_words(targets: Mapping[str, int]) -> str:
    """Such as 'a rise in “Fish” and a fall in “Algae”'."""
    return " and ".join(
        f"{words} {in_prose(f'“{name}”' for name in targets if targets[name] == way)}"
        for way, words in ((1, "a rise in"), (-1, "a fall in"))
        if way in targets.values()
    )


def _method(subject: MapInProject) -> str:
    if aims := aims_in_words(subject.entry.analysis.named_targets(subject.entry.map)):
        return f"Scenarios were scored by the mean change of the targets, seeking {aims}."
    return "No target had a wanted direction, so scenarios were compared without a score."


SECTIONS = (
    Section(
        "comparison",
        "Scenarios compared",
        _results,
        _method,
        applies=_applies,
        rests_on=(methods.runs, methods.changes),
    ),
)
