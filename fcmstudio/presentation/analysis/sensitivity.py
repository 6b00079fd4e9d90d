"""Sensitivity: tornado charts of the concepts and the links that move a target most."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...engine import analysis
from ...engine.analysis.sensitivities import Effect
from ...engine.monitor import Monitor
from ...project import MapEntry
from ..charts import Axis, Bars, Chart
from ..content import MapInProject, ResultContent, Section
from ..maps.units import level_text, name_with_units
from ..overlay import Overlay
from ..tables import Column, ResultTable
from . import methods
from .concepts import UNSETTLED_WORDS, baseline_note, chart_and_table, has_links
from .digits import change_label, decimals_for
from .influence import SECTION as TOTAL_INFLUENCE
from .overlays import change_overlay
from .ranges import ranges_overlay, ranges_pieces

_CHARTED = 20
_LIT = 10
_RAISED, _LOWERED = 2, 6  # series colours that are not those of the signs


def concept_sensitivity(entry: MapEntry, target: int, monitor: Monitor) -> ResultContent:
    shown, step = entry.map, entry.analysis.nudge.step
    found = analysis.sensitivity(
        shown, shown.concept(target).name, entry.dynamics, step, monitor=monitor
    )
    names = [each.concept for each in found]
    ids = [shown.id_of(name) for name in names]
    # A concept at the top of its range cannot rise, so its fall speaks for it.
    changes = np.full(len(shown.concepts), np.nan)
    changes[[shown.index(name) for name in names]] = [
        each.up if abs(each.up) >= abs(each.down) else -each.down for each in found
    ]
    captions = {
        concept: words
        for concept, each in zip(ids, found, strict=True)
        if (words := _failure(each))
    }
    overlay = change_overlay(
        shown,
        changes / shown.scale_factors[shown.index_of_id[target]],
        f"Effect on {found.target}",
        captions | {target: "target"},
        lambda _, change: change_label(shown.concept(target), change),
    )
    causes = frozenset([*overlay.values, target])
    overlay = replace(
        overlay,
        lit_concepts=causes.union(captions),
        lit_links=frozenset(key for key in shown.index_of_link if causes.issuperset(key)),
        concept_colours={target: "good"},
        legend=(("Raises it", "positive"), ("Lowers it", "negative")),
    )
    return _tornado(
        entry, found, [Column("Concept", names, chip=ids.__getitem__)], names, ids, overlay
    )


def link_sensitivity(entry: MapEntry, target: int, monitor: Monitor) -> ResultContent:
    shown, step = entry.map, entry.analysis.nudge.step
    found = analysis.link_sensitivity(
        shown, shown.concept(target).name, entry.dynamics, step, monitor=monitor
    )
    keys = [(shown.id_of(each.source), shown.id_of(each.target)) for each in found]
    lit = {key: each.size for key, each in zip(keys[:_LIT], found, strict=False) if each.size > 0}
    overlay = Overlay(
        captions={target: "target"},
        concept_colours={target: "good"},
        lit_links=frozenset(lit),
        lit_concepts=frozenset(end for key in lit for end in key),
        link_captions={key: f"No. {rank}" for rank, key in enumerate(lit, 1)},
        title=f"The links that move {found.target} most",
    )
    return _tornado(
        entry,
        found,
        [
            Column("Cause", [each.source for each in found]),
            Column("Effect", [each.target for each in found]),
        ],
        [shown.link_label(key) for key in keys],
        keys,
        overlay,
    )


def _failure(row: Effect) -> str:
    return UNSETTLED_WORDS[row.outcome] if row.outcome and not row.settled else ""


def _steps_in_words(entry: MapEntry, before: analysis.Ending, keys: Sequence[Any]) -> list[str]:
    """Up and down. A level or a weight near the end of its range cannot take the whole step."""
    shown, step = entry.map, entry.analysis.nudge.step
    (low, high), values, places = (
        ((-1, 1), shown.link_arrays.weights, shown.index_of_link)
        if keys and isinstance(keys[0], tuple)
        else (entry.dynamics.value_range, before.state, shown.index_of_id)
    )
    usual = values[[places[key] for key in keys]]
    cut = (usual + step > high).any(), (usual - step < low).any()
    return [f"{'up to ' if each else ''}{step:g}" for each in cut]


def _tornado(
    entry: MapEntry,
    found: analysis.Sensitivity[Effect],
    named_by: list[Column],
    names: list[str],
    keys: Sequence[Any],
    overlay: Overlay,
) -> ResultContent:
    step = entry.analysis.nudge.step
    noun = "link" if named_by[1:] else "concept"
    before = found.before
    if not before.settled:
        note = baseline_note(before)
        ranges = ranges_pieces(entry.map, "Baseline", note, before)
        return ResultContent(
            ranges,
            f"{note}. Nothing is ranked; ranges are shown instead.",
            "warning",
            ranges_overlay(entry.map, before, note),
            unsettled=[],
        )
    up, down = np.array([(each.up, each.down) for each in found]).reshape(-1, 2).T
    decimals = decimals_for(up, down)
    outcomes = list(map(_failure, found))
    columns = [
        *named_by,
        Column("Raised", up, f"The target's change when this rises by {step:g}.", decimals, True),
        Column(
            "Lowered", down, f"The target's change when this falls by {step:g}.", decimals, True
        ),
    ]
    unsettled = sum(map(bool, outcomes))
    outcomes = [
        words or "no path, not run" * (row.outcome is None)
        for words, row in zip(outcomes, found, strict=True)
    ]
    table = ResultTable([*columns, Column("Outcome", outcomes)] if any(outcomes) else columns, keys)

    moving = sum(each.size > 0 for each in found)
    top = slice(min(moving, _CHARTED))
    target = entry.map.concepts[place := entry.map.index(found.target)]
    message = f"“{target.name}” settles at {level_text(target, before.state[place])}. "
    message += f"{noun.capitalize()}s that move it: {moving:,} of {len(found):,}"
    message += f"; the chart shows the first {_CHARTED}." if moving > _CHARTED else "."
    note = (
        f"Unranked, since a step unsettles the map: {unsettled:,} of {len(found):,} {noun}s"
        if unsettled
        else ""
    )
    rise, fall = _steps_in_words(entry, before, keys[top])
    marks = [
        Bars(up[top], name=f"Raised by {rise}", colour=_RAISED, overlaid=True),
        Bars(down[top], name=f"Lowered by {fall}", colour=_LOWERED, overlaid=True),
    ]
    # Where both move the target the same way, one bar would hide the other.
    if (up[top] * down[top] > 0).any():
        marks = [replace(each, overlaid=False) for each in marks]
    chart = Chart(
        f"Sensitivity of {found.target}",
        Axis(f"Change of {name_with_units(target)}"),
        Axis(categories=names[top], keys=keys[top]),
        marks if moving else [],
        note=note,
        empty="There is nothing to rank." if note else f"No {noun} moves this target.",
        data=table.data,
    )
    pieces = chart_and_table(chart, table, f"The {noun}s that move “{found.target}” most.")
    return ResultContent(
        pieces, f"{message} {note}." if note else message, "warning" if note else None, overlay
    )


def _results(subject: MapInProject, monitor: Monitor) -> Iterator[ResultContent]:
    entry = subject.entry
    target = entry.analysis.examined_concept(entry.map)
    yield replace(concept_sensitivity(entry, target, monitor.part(0, 0.2)), title="To concepts")
    yield replace(link_sensitivity(entry, target, monitor.part(0.2, 1)), title="To links")


def _method(subject: MapInProject) -> str:
    entry = subject.entry
    return (
        f"For sensitivity, each concept was held {entry.analysis.nudge.step:g} above and below its "
        "baseline, and each weight was moved as far, one at a time and within their ranges."
    )


def _is_chosen(subject: MapInProject) -> bool:
    saved = subject.entry.analysis
    return saved.influence == "links" or (
        saved.influence == "concepts" and saved.examined is not None
    )


SECTIONS = (
    Section(
        "sensitivity",
        "Sensitivity",
        _results,
        _method,
        _is_chosen,
        applies=has_links,
        rests_on=(methods.runs, methods.changes),
    ),
    TOTAL_INFLUENCE,
)
