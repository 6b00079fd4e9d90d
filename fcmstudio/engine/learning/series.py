"""A map's weights from time series."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, cast

import numpy as np
from numpy.typing import ArrayLike

from .. import limits
from ..arrays import Bools, Floats
from ..errors import InvalidValueError
from ..frames import name_list
from ..maps import DEFAULT_DYNAMICS, CognitiveMap, Concept, Dynamics, Estimate, Link
from ..maps.elements import LARGEST_VALUE
from ..monitor import UNWATCHED, Monitor
from ..names import several
from ..phrases import count, listed
from ..settings import Setting, Settings
from .bounds import LinkRules, drawn_links, link_bounds, prior_places
from .fitting import SeriesProgress, WeightFit
from .scaling import Scaling, rows_with_gaps
from .steps import Forecast, Steps, centred_scaling, check_invertible, forecast, in_real_units


class SeriesSettings(Settings, frozen=True):
    drawn: Annotated[
        str,
        Setting(
            "Drawn links",
            "What the data may change about the links in the current map.",
            choices={
                "sign": "Keep their sign",
                "fixed": "Keep their weight",
                "free": "Learn afresh",
            },
        ),
    ] = "sign"
    new_links: Annotated[
        bool, Setting("Allow new links", "Otherwise links that the map lacks are forbidden.")
    ] = True
    self_loops: Annotated[
        bool, Setting("Allow self-loops", "A concept's own past can explain its next value.")
    ] = True
    sparse: Annotated[
        bool,
        Setting(
            "Leave out links near 0",
            "Drops a new link whose interval is narrow and includes 0.",
            applies=lambda settings: settings.intervals,
        ),
    ] = False
    test_share: Annotated[
        float,
        Setting(
            "Later rows kept back", "This share only scores the forecasts.", 0, 0.9, advanced=True
        ),
    ] = 0.2
    intervals: Annotated[
        bool, Setting("Intervals", "Say how well the data determine each link.", advanced=True)
    ] = True
    noise: Annotated[
        str,
        Setting(
            "Scatter comes from",
            "Measurement error hides links; real shocks reveal them.",
            choices={"measurement": "Possibly measurement error", "shocks": "Real shocks only"},
            advanced=True,
            applies=lambda settings: settings.intervals,
        ),
    ] = "measurement"
    scale: Annotated[
        str,
        Setting(
            "Scale the columns",
            "Brings real units into the activation's range.",
            choices={"auto": "If they are outside it", "always": "Always", "never": "Never"},
            advanced=True,
        ),
    ] = "auto"


@dataclass(frozen=True, eq=False, repr=False)
class LearnedMap:
    """Matrices are (causes, effects). Without intervals, those three are None."""

    map: CognitiveMap
    dynamics: Dynamics
    scaling: Scaling
    #: The links that the data were free to set.
    free: Bools
    low: Floats | None
    high: Floats | None
    determined: Bools | None
    #: Each concept's penalty; NaN where it has no free link.
    penalties: Floats
    progress: SeriesProgress
    #: None when no rows were kept back.
    forecast: Forecast | None
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<LearnedMap: {self.summary}>"

    @property
    def undetermined(self) -> list[tuple[str, str]]:
        """The causes and effects of the links that the data cannot determine."""
        names = self.map.names
        places = [] if self.determined is None else np.argwhere(~self.determined).tolist()
        return [(names[source], names[target]) for source, target in places]

    @property
    def summary(self) -> str:
        links = count(len(self.map.links), "link")
        if self.determined is None:
            return f"{links}, without intervals"
        unsure = np.count_nonzero(~self.determined)
        if unsure == len(self.map.links) > 1:
            return f"{links}, none of which the data can determine"
        if unsure:
            return f"{links}; the data cannot determine {unsure:,} of them"
        return f"{links}, all determined"


def learn_map(
    names: Iterable[str],
    runs: Iterable[ArrayLike],
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    *,
    prior: CognitiveMap | None = None,
    links: LinkRules | None = None,
    external: Sequence[str] = (),
    monitor: Monitor = UNWATCHED,
    **settings: Any,
) -> LearnedMap:
    """Find the weights under which ``dynamics`` best leads from each row to the next.

    ``runs`` are (steps, concepts) arrays with NaN for gaps. ``prior`` bounds the links between
    concepts of the same names, and ``links`` single ones: a weight to fix, or "positive",
    "negative", "forbidden" or "free". ``settings`` are those of ``SeriesSettings``.
    """
    chosen = SeriesSettings().replace(**settings)
    check_invertible(dynamics)
    blank = _blank_map(name_list(names), prior, external)
    steps = _steps(runs, blank.names, monitor)
    fitted = max(1, round((1 - chosen.test_share) * len(steps.arrivals)))
    monitor.check()
    scaling = _scaling(steps, fitted, blank.names, dynamics, chosen.scale)
    still = _never_move(steps, fitted, monitor) & ~blank.external
    if scaling.changes_values:
        steps = steps._replace(values=scaling.to_values(steps.values))

    held = blank.external | still
    low, high = link_bounds(
        blank.names,
        prior,
        links or {},
        chosen.drawn,
        chosen.new_links,
        chosen.self_loops,
        np.flatnonzero(held).tolist(),
    )
    fit = WeightFit(steps, fitted, dynamics, low, high, monitor)
    share = 0.65 if chosen.intervals else 0.9
    fit.straighten(monitor.part(0, share / 2))
    progress = fit.fit(monitor.part(share / 2, share))
    if fit.free.any() and not fit.rows.any():
        raise InvalidValueError(
            "No step has values for a concept and all its possible causes. "
            "Leave out the columns with the most gaps."
        )
    drawn = drawn_links(blank.names, prior)
    least = most = determined = None
    if chosen.intervals:
        droppable = np.full(low.shape, chosen.sparse) & (low < 0) & (high > 0)
        for ends in drawn:
            droppable[ends] = False
        least, most, determined = fit.intervals(
            chosen.noise == "measurement", droppable, monitor.part(share, 0.9)
        )

    monitor.progress(0.9, "Forecasting")
    learned = []
    shown = (fit.weights != 0) if determined is None else (fit.weights != 0) | ~determined
    for source, target in np.argwhere(shown).tolist():
        ends, estimate = (source, target), None
        if least is not None and most is not None and determined is not None and fit.free[ends]:
            estimate = Estimate(float(least[ends]), float(most[ends]), bool(determined[ends]))
        notes = drawn[ends].notes if ends in drawn else ""
        learned.append(
            Link(source, target, float(fit.weights[ends]), notes=notes, estimate=estimate)
        )
    concepts = _described(blank.concepts, held, steps.filled()[-1], scaling)
    result = blank.replace(concepts=concepts, links=tuple(learned))
    later = steps.arrivals[fitted:]
    forecasts = forecast(result, dynamics, steps, later, scaling, monitor) if len(later) else None
    monitor.check()
    remarks = _notes(blank, prior, fit, fitted, still, scaling, determined, forecasts)
    return LearnedMap(
        result,
        dynamics,
        scaling,
        fit.free,
        least,
        most,
        determined,
        fit.penalties,
        progress,
        forecasts,
        remarks,
    )


def _blank_map(
    names: list[str], prior: CognitiveMap | None, external: Sequence[str]
) -> CognitiveMap:
    """The concepts, with the places, groups and notes that they have in the prior map."""
    if not names:
        raise InvalidValueError("Choose at least one column as a concept.")
    concepts = [Concept(place, str(name)) for place, name in enumerate(names)]
    if prior:
        for concept_id, place in prior_places(names, prior).items():
            concepts[place] = prior.concept(concept_id).replace(id=place, name=names[place])
    blank = CognitiveMap(tuple(concepts), name="Learned map", groups=prior.groups if prior else ())
    return blank.with_external(
        [*several(external), *(each.name for each in concepts if each.external)]
    )


def _steps(runs: Iterable[ArrayLike], names: Sequence[str], monitor: Monitor) -> Steps:
    if getattr(runs, "ndim", None) == 2:
        runs = [cast(ArrayLike, runs)]
    arrays = []
    for number, run in enumerate(runs, 1):
        monitor.check()
        arrays.append(rows_with_gaps(run, f"Run {number:,}", names))
    lengths = np.array([len(run) for run in arrays], dtype=np.intp)
    if not (lengths > 1).any():
        raise InvalidValueError(
            "Learning needs a run with at least two rows: a state and the next."
        )
    limits.CELLS.check(int(lengths.sum()) * len(names), "The series")
    firsts = np.repeat(np.cumsum(lengths) - lengths, lengths)
    return Steps(np.vstack(arrays), firsts, np.flatnonzero(firsts != np.arange(len(firsts))))


def _scaling(
    steps: Steps, fitted: int, names: Sequence[str], dynamics: Dynamics, scale: str
) -> Scaling:
    known = steps.values[: steps.arrivals[fitted - 1] + 1]
    for name in np.array(names)[np.isnan(known).all(axis=0)]:
        raise InvalidValueError(f"“{name}” has no values in the rows to learn from.")
    if scale == "always" or (scale == "auto" and in_real_units(steps.values, dynamics)):
        return centred_scaling(known, dynamics)
    return Scaling.none(len(names))


def _never_move(steps: Steps, fitted: int, monitor: Monitor) -> Bools:
    """The concepts that keep their value in every step for which it is known."""
    arrivals, still = steps.arrivals[:fitted], []
    for values in steps.values.T:
        monitor.check()
        moves = np.abs(values[arrivals] - values[arrivals - 1])
        still.append(np.fmax.reduce(moves) == 0)
    return np.array(still, dtype=bool)


def _described(
    concepts: Sequence[Concept], held: Bools, latest: Floats, scaling: Scaling
) -> tuple[Concept, ...]:
    """Concepts that start at the last row, and say in their notes how they were scaled."""
    described = []
    for concept, external, start, origin, unit in zip(
        concepts, held, latest, *scaling, strict=True
    ):
        notes = concept.notes
        if scaling.changes_values:
            notes = f"{notes}\nMeasured value = {origin:.6g} + {unit:.6g} × concept value.".strip()
        start = float(np.clip(start, -LARGEST_VALUE, LARGEST_VALUE))
        described.append(concept.replace(initial=start, external=bool(external), notes=notes))
    return tuple(described)


def _notes(
    blank: CognitiveMap,
    prior: CognitiveMap | None,
    fit: WeightFit,
    steps: int,
    still: Bools,
    scaling: Scaling,
    determined: Bools | None,
    forecasts: Forecast | None,
) -> tuple[str, ...]:
    notes = []
    if determined is not None and 2 * np.count_nonzero(~determined) > fit.free.sum():
        notes.append(
            "Most links are undetermined: very different weights would fit these rows as well. "
            "Add short runs from different starts, make outside drivers external, or fix or "
            "forbid some links."
        )
    if forecasts and (errors := forecasts.errors()).one_step >= errors.same_as_last:
        notes.append("On the later rows the map forecasts no better than “same as last step”.")
    if 4 * np.count_nonzero(np.abs(fit.weights[fit.free]) == 1) > fit.free.any(axis=0).sum():
        notes.append("Some weights stopped at ±1. A steeper slope or another rule may fit better.")
    if scaling.changes_values:
        notes.append(
            "The columns were scaled into the activation's range; each concept's notes say how."
        )
    if still.any():
        names = listed([name for name, fixed in zip(blank.names, still, strict=True) if fixed])
        notes.append(f"Made external, since they never change within a run: {names}.")
    if lost := steps - int(fit.rows[fit.free.any(axis=0)].min(initial=steps)):
        notes.append(f"Gaps ruled out up to {lost:,} of the {count(steps, 'step')} for a concept.")
    if prior:
        matched = prior_places(blank.names, prior)
        if absent := [each.name for each in prior.concepts if each.id not in matched]:
            notes.append(f"Left out, since no column has their name: {listed(absent)}.")
    return tuple(notes)
