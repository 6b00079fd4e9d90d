"""Best measures: the packages ranked, and their cost against their benefit."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...engine import analysis
from ...engine.analysis.policies import DRAWS, LEADERS
from ...engine.arrays import Ints
from ...engine.maps import CognitiveMap
from ...engine.monitor import Monitor
from ...engine.phrases import count, listed
from ...project import MapEntry, Project
from ...project.scenarios import by_name
from ...project.uncertainty import weight_distribution
from ..charts import Axis, Chart, Line, Mark, Points
from ..content import MapInProject, Piece, ResultContent, Section
from ..maps.units import name_with_units
from ..tables import Column, ResultTable
from ..text import decimals_needed, formatted
from . import methods
from .compare import aims_in_words
from .concepts import baseline_note, in_prose
from .digits import decimals_for, percent
from .interventions import real_text

_LISTED = 200
_PLOTTED = 3_000


def aims(entry: MapEntry) -> dict[str, int]:
    """The targets that have a wanted direction."""
    return {name: way for name, way in entry.analysis.named_targets(entry.map).items() if way}


def saved_search(entry: MapEntry, monitor: Monitor) -> analysis.PolicySearch:
    shown, saved = entry.map, entry.analysis
    return analysis.search_policies(
        shown,
        saved.named_levers(shown),
        aims(entry),
        entry.dynamics,
        saved.limits.most,
        {name: lever.cost for name, lever in by_name(saved.levers, shown).items()},
        saved.limits.budget or None,
        by_name(saved.protected, shown),
        monitor=monitor,
    )


def with_wins(
    project: Project, entry: MapEntry, found: analysis.PolicySearch, monitor: Monitor
) -> analysis.PolicySearch:
    weights = weight_distribution(project, entry.map.name, monitor=monitor.part(0, 0))
    seed = entry.analysis.sampling.seed
    return found.under_uncertainty(seed=seed, weights=weights, monitor=monitor)


def _measures(shown: CognitiveMap, package: analysis.Package) -> str:
    return " + ".join(
        f"{name} at {real_text(shown, name, x)}" for name, x in package.levels.items()
    )


def packages_content(found: analysis.PolicySearch) -> ResultContent:
    """The rows' keys are places in ``found.ranked``."""
    if not found.before.settled:
        message = f"{baseline_note(found.before)}. Without a baseline, nothing can be ranked."
        return ResultContent((), message, "warning", unsettled=[])
    if not len(found.scores):
        message = f"No package qualifies. {_coverage(found)}"
        return ResultContent((), message if found.tried else "No lever fits the budget.", "info")
    shown, front = found.problem.map, found.front_ranks.tolist()
    ranks = sorted({*found.contenders[:_LISTED].tolist(), *front})
    rows = {rank: found.package(rank) for rank in ranks}
    table, best = _table(found, rows), rows[ranks[0]]
    message = f"Best: {_measures(shown, best)}."
    if best.score <= 0:
        message = "No package does better than doing nothing."
    elif found.draws:
        message += f" It still wins in {percent(best.wins)} of {found.draws} draws of the weights."
    on_front = _table(found, {rank: rows[rank] for rank in front})
    pieces = [
        Piece("ranking", table, "The packages of measures, best first."),
        Piece(
            "effects",
            _effects(shown, table, list(rows.values())),
            "What each package changes.",
            True,
        ),
        Piece(
            "front",
            _cost_chart(found, rows, table),
            "Cost against benefit. The line joins the packages that nothing as cheap beats.",
        ),
        Piece("front_table", on_front, "The packages that nothing as cheap beats.", detail=True),
    ]
    return ResultContent(pieces, f"{message} {_coverage(found)}")


def _coverage(found: analysis.PolicySearch) -> str:
    said = f"All {count(found.tried, 'package')} were tried" if found.tried > 1 else "One was tried"
    if not found.exhaustive:
        said = f"There are too many to try all, so a better may exist; {found.tried:,} were tried"
    if found.harmful:
        said += f"; {count(found.harmful, 'harms', 'harm')} what is protected"
    if found.unsettled:
        said += f"; {found.unsettled:,} did not settle"
    if padded := len(found.scores) - len(found.contenders):
        said += f"; {padded:,} with a useless lever {'is' if padded == 1 else 'are'} not listed"
    return f"{said}."


def _places(found: analysis.PolicySearch, ranks: list[int]) -> Ints:
    """Among the packages that are listed. Equal scores share a place."""
    return 1 + np.searchsorted(-found.scores[found.contenders], -found.scores[ranks])


def _table(found: analysis.PolicySearch, rows: dict[int, analysis.Package]) -> ResultTable:
    shown, ranks, packages = found.problem.map, list(rows), list(rows.values())
    scores, costs = found.scores[ranks], found.costs[ranks]
    columns = [
        Column("Rank", _places(found, ranks), "Equal scores share a rank."),
        Column("Measures", [_measures(shown, each) for each in packages]),
        Column(
            "Score",
            scores,
            "The mean change of the targets in their wanted directions.",
            decimals_for(found.scores[0]) + 1,
            True,
        ),
        Column("Cost", costs, decimals=decimals_needed(costs)),
        Column(
            "Wins %",
            [100 * each.wins for each in packages],
            f"How often it is the best of the first {LEADERS} under other plausible weights.",
            1,
        ),
    ]
    if len(found.problem.protected):
        safe = "How often it harms nothing protected under other plausible weights."
        columns.append(Column("Safe %", [100 * each.protects for each in packages], safe, 1))
    return ResultTable(columns, ranks)


def _effects(
    shown: CognitiveMap, ranking: ResultTable, packages: list[analysis.Package]
) -> ResultTable:
    columns = list(ranking.columns[:2])
    for name in packages[0].changes:
        changes = np.array([each.changes[name] for each in packages])
        title = name_with_units(shown.concepts[shown.index(name)])
        columns.append(
            Column(title, changes, f"The change of {name}.", decimals_for(changes), True)
        )
    return ResultTable(columns, ranking.keys)


def question(entry: MapEntry) -> str:
    """In a line, since a long table of concepts shows only some of its ticks."""
    saved, parts = entry.analysis, [count(len(entry.analysis.levers), "lever")]
    for verbs, directions in (
        (("raise", "lower"), aims(entry)),
        (("no fall in", "no rise in"), by_name(saved.protected, entry.map)),
    ):
        for verb, way in zip(verbs, (1, -1), strict=True):
            if names := [name for name, wanted in directions.items() if wanted == way]:
                parts.append(f"{verb} {listed(names, 2)}")
    return "; ".join(parts) + "."


def _cost_chart(
    found: analysis.PolicySearch, rows: dict[int, analysis.Package], table: ResultTable
) -> Chart:
    shown, costs, scores, front = found.problem.map, found.costs, found.scores, found.front_ranks
    others = np.setdiff1d(np.linspace(0, len(scores) - 1, _PLOTTED).astype(int), list(rows))
    stairs = costs[front].repeat(2)[1:], scores[front].repeat(2)[:-1]
    marks: list[Mark] = [
        Points(costs[others], scores[others], name="Other packages", colour="faint", size=5),
    ]
    for ranks, colour, size in ((list(rows), "faint", 5), (front.tolist(), "accent", 10)):
        placed = zip(_places(found, ranks), ranks, strict=True)
        hints = [f"No. {place}: {_measures(shown, rows[rank])}" for place, rank in placed]
        marks.append(
            Points(costs[ranks], scores[ranks], colour=colour, size=size, hints=hints, keys=ranks)
        )
    marks.insert(0, Line(*stairs, name="Nothing as cheap beats these", colour="accent"))
    return Chart(
        "Cost against benefit",
        Axis("Cost", low=0, whole=not (costs % 1).any()),
        Axis("Benefit (score)"),
        marks,
        note=f"Showing {_PLOTTED:,} of {len(scores):,} packages" * (len(scores) > _PLOTTED),
        data=table.data,
    )


def _results(subject: MapInProject, monitor: Monitor) -> Iterator[ResultContent]:
    project, entry = subject
    found = saved_search(entry, monitor.part(0, 0.5))
    content = packages_content(with_wins(project, entry, found, monitor.part(0.5, 1)))
    yield replace(content, message=f"{question(entry)} {content.message}")


def _method(subject: MapInProject) -> str:
    shown, saved = subject.entry.map, subject.entry.analysis
    alike = defaultdict(list)
    for (name, levels), lever in zip(
        saved.named_levers(shown).items(), saved.levers.values(), strict=True
    ):
        held = " or ".join(real_text(shown, name, x, 10) for x in levels)
        alike[f"{held}, at a cost of {formatted(lever.cost, '.10g')}"].append(f"“{name}”")
    levers = " ".join(
        f"{in_prose(names)} could {'each ' * bool(names[1:])}be held at {terms}."
        for terms, names in alike.items()
    )
    budget = f", costing at most {formatted(saved.limits.budget, '.10g')}," * bool(
        saved.limits.budget
    )
    kept = " and ".join(
        f"“{name}” could not {'fall' if way > 0 else 'rise'}"
        for name, way in by_name(saved.protected, shown).items()
    )
    return (
        f"Packages of up to {count(saved.limits.most, 'lever')}{budget} were scored by the mean "
        f"change of the targets, seeking {aims_in_words(aims(subject.entry))}"
        f"{', while ' * bool(kept)}{kept}. {levers} The best {LEADERS} in which every lever leads "
        f"to a target{' or a protected concept' * bool(kept)} were run again with {DRAWS} "
        "draws of the weights. Each draw went to the best that settled"
        f"{' and harmed nothing protected' * bool(kept)} in it."
    )


SECTION = Section(
    "best_measures",
    "Best measures",
    _results,
    _method,
    applies=lambda subject: bool(subject.entry.analysis.levers and aims(subject.entry)),
    rests_on=(methods.runs, methods.changes, methods.draws),
)
