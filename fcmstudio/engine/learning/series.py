"""A map from time series."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats
from ..errors import InvalidValueError
from ..frames import name_list
from ..maps import CognitiveMap, Concept, Dynamics, Scenario
from ..monitor import UNWATCHED, Monitor
from ..names import several
from ..phrases import count, listed
from ..settings import documents
from ..threads import one_blas_thread
from .back_testing import BackTest, tested
from .bounds import LinkRules, drawn_links, link_bounds, prior_places
from .calendar import Calendar
from .choosing import SeriesProgress, best_fit, forms_to_try
from .fitting import MapFit
from .forecasting import Forecast, forecast
from .history import History
from .intervals import Intervals, link_intervals
from .lasting import lasting_shares, weaken
from .learned import kept_history, learned_map
from .noise import measurement_noise, undo_dilution
from .scaling import Scaling, stray_cells
from .settings import SeriesSettings
from .steps import Steps, check_invertible
from .support import link_support


@dataclass(frozen=True, eq=False, repr=False)
class LearnedMap:
    """What ``learn_map`` found. Matrices are (causes, effects).

    Attributes
    ----------
    map, dynamics
        Its concepts start at the last row, and carry their bias, slope and scale to real units.
    support
        The evidence for each possible link, from 0 to 1.
    low, high, determined
        Each weight's 95% interval, and whether it excludes 0 or is narrow; None without intervals.
    free
        The links that the data were free to set.
    forecast
        The back-test on the held-back rows; None if there are none.
    history
        What to save with the map, so that it can forecast later.
    scaling
        ``to_values`` and ``to_units`` convert rows between the data's units and levels.
    progress
        The activations and delays that were tried.
    notes
        What was done about the data's gaps and oddities. The map's notes keep them.
    """

    map: CognitiveMap
    dynamics: Dynamics
    support: Floats
    low: Floats | None
    high: Floats | None
    determined: Bools | None
    free: Bools
    forecast: BackTest | None
    history: History
    scaling: Scaling
    progress: SeriesProgress
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<LearnedMap: {self.summary}>"

    def predict(
        self, steps: int, scenario: Scenario | None = None, *, monitor: Monitor = UNWATCHED
    ) -> Forecast:
        """The steps after the last row, in the data's units. See ``forecast``."""
        return forecast(self.map, self.dynamics, self.history, steps, scenario, monitor=monitor)

    @property
    def undetermined(self) -> list[tuple[str, str]]:
        """The causes and effects of the map's links that the data cannot determine."""
        names = self.map.names
        doubted = (
            link for link in self.map.links if link.estimate and not link.estimate.determined
        )
        return [(names[link.source], names[link.target]) for link in doubted]

    @property
    def summary(self) -> str:
        links = count(len(self.map.links), "link")
        if not self.map.links:
            return "No link stands out from chance"
        if self.determined is None:
            return f"{links}, without intervals"
        if unsure := len(self.undetermined):
            return f"{links}; the data cannot determine {unsure:,} of them"
        return f"{links}, {'all ' * (len(self.map.links) > 1)}determined"


@documents(SeriesSettings)
def learn_map(
    names: Iterable[str],
    runs: Iterable[ArrayLike],
    dynamics: Dynamics | None = None,
    *,
    prior: CognitiveMap | None = None,
    links: LinkRules | None = None,
    external: Sequence[str] = (),
    calendar: Calendar | None = None,
    monitor: Monitor = UNWATCHED,
    **settings: Any,
) -> LearnedMap:
    """Find the links, delays, biases and slopes that best lead from each row to the next.

    ``a_j(t+1) = f(slope_j * sum_i sum_d W_d[i, j] * a_i(t - d) + bias_j)`` is fitted by least
    squares, a concept at a time, on all but the last ``test_share`` of the steps.

    Parameters
    ----------
    names
        The concepts, one for each column.
    runs
        (steps, concepts) arrays or data frames, oldest row first and in any units, with NaN for
        gaps; or one of them. ``timeline`` makes them from a table.
    dynamics
        By default the columns are scaled and the activation is chosen. With given dynamics, data
        that plainly lie in the activation's range are taken as levels.
    prior
        A map whose concepts are matched by name. Its locked links keep their weight.
    links
        For ``(cause, effect)``: a weight to fix, "positive", "negative", "forbidden" or "free".
    external
        Concepts whose causes are not learned.
    calendar
        The rows' dates, from ``timeline``, to label forecasts with.
    monitor
        Receives progress, and may cancel. Stopping keeps the best of the forms tried so far.

    Returns
    -------
    LearnedMap

    Examples
    --------
    >>> rain = np.random.default_rng(0).uniform(0, 50, 100)
    >>> fit = learn_map(["Rain", "Flow"], np.column_stack([rain, 3 * np.roll(rain, 2)]))
    >>> [(fit.map.link_label(link.key), len(link.delays) - 1) for link in fit.map.links]
    [('Rain → Flow', 1)]
    """
    chosen = SeriesSettings().replace(**settings)
    if dynamics is not None:
        check_invertible(dynamics)
    blank = _blank_map(list(map(str, name_list(names))), prior, external)
    steps = Steps.of_runs(runs, blank.names, monitor)
    training = steps.first(max(1, round((1 - chosen.test_share) * len(steps.arrivals))))
    for name in np.array(blank.names)[np.isnan(training.values).all(axis=0)]:
        raise InvalidValueError(f"“{name}” has no values in the rows to learn from.")
    strays = stray_cells(training.values)
    training.values[strays] = np.nan
    still = _never_move(training, monitor) & ~blank.external
    held = blank.external | still
    bounds = link_bounds(blank.names, prior, links or {}, chosen, np.flatnonzero(held).tolist())

    with one_blas_thread():
        forms = forms_to_try(training, dynamics, blank, chosen.scale)
        fit, progress = best_fit(
            training, forms, chosen.longest_delay, bounds, ~held, monitor.part(0, 0.6)
        )
        support = link_support(fit, monitor.part(0.6, 0.7))
        shares = None
        if dynamics is None and chosen.cautious and not training.firsts[-1]:
            shares = lasting_shares(fit, monitor.part(0.7, 0.75))
        noise = measurement_noise(fit, chosen.noise, monitor.part(0.75, 0.8))
        if dynamics is not None and noise.least:
            undo_dilution(fit, noise)
        ends = link_intervals(fit, noise, monitor.part(0.8, 0.9)) if chosen.intervals else None
        if shares is not None:
            weaken(fit, shares)
        intervals = None if ends is None else Intervals.around(fit, ends)

        monitor.progress(0.9, "Forecasting the later rows")
        scaling, dynamics = fit.form.scaling, fit.form.dynamics
        levels = steps._replace(values=scaling.to_values(steps.values))
        learned = learned_map(
            blank, drawn_links(blank.names, prior), fit, levels, support, intervals
        )
        history = kept_history(fit, levels, intervals, calendar or Calendar(), chosen)
        later = len(training.values)
        test = tested(learned, dynamics, levels, fit.usual, later, monitor.part(0.9, 1))
    low, high, determined = intervals or (None, None, None)
    notes = _notes(blank, prior, fit, still, strays, determined, shares, monitor.stopping)
    return LearnedMap(
        learned.replace(notes="\n".join(notes)),
        dynamics,
        support,
        low,
        high,
        determined,
        bounds.free,
        test,
        history,
        scaling,
        progress._replace(weights=learned.weights),
        notes,
    )


def _blank_map(
    names: list[str], prior: CognitiveMap | None, external: Sequence[str]
) -> CognitiveMap:
    """The concepts, with the places, groups and notes that they have in the prior map."""
    if not names:
        raise InvalidValueError("Choose at least one column as a concept.")
    concepts = [Concept(place, name) for place, name in enumerate(names)]
    if prior:
        for concept_id, place in prior_places(names, prior).items():
            concepts[place] = prior.concept(concept_id).replace(id=place, name=names[place])
    blank = CognitiveMap(tuple(concepts), name="Learned map", groups=prior.groups if prior else ())
    return blank.with_external(
        [*several(external), *(each.name for each in concepts if each.external)]
    )


def _never_move(steps: Steps, monitor: Monitor) -> Bools:
    """The concepts that keep their value in every step for which it is known."""
    still = []
    for values in steps.values.T:
        monitor.check()
        moves = np.abs(values[steps.arrivals] - values[steps.arrivals - 1])
        still.append(np.fmax.reduce(moves) == 0)
    return np.array(still, dtype=bool)


def _notes(
    blank: CognitiveMap,
    prior: CognitiveMap | None,
    fit: MapFit,
    still: Bools,
    strays: Bools,
    determined: Bools | None,
    shares: Floats | None,
    stopped: bool,
) -> tuple[str, ...]:
    notes = []
    if stopped:
        notes.append("Stopped early, with the best of the activations and delays tried by then.")
    between = (fit.weights != 0) & fit.bounds.free & ~np.eye(len(still), dtype=bool)
    if shares is not None and len(kept := shares[between.any(axis=0)]):
        span = " to ".join(dict.fromkeys([f"{kept.min():.0%}", f"{kept.max():.0%}"]))
        notes.append(
            "The links between concepts fitted earlier rows better than they forecast later "
            f"ones, so they keep {span} of their fitted strength."
        )
    if determined is not None and 2 * np.count_nonzero(~determined) > fit.bounds.free.sum():
        notes.append(
            "Most possible links are undetermined: these rows neither show them nor rule them "
            "out. Longer series, or short runs from different starts, would tell."
        )
    if still.any():
        names = listed([name for name, fixed in zip(blank.names, still, strict=True) if fixed])
        notes.append(f"Made external, since they never change within a run: {names}.")
    if strays.any():
        names = listed([blank.names[place] for place in np.flatnonzero(strays.any(axis=0))])
        values = count(int(strays.sum()), "lone value")
        notes.append(f"Taken as gaps: {values} far from all others in {names}.")
    if gaps := int(np.isnan(fit.design.steps.values).sum()):
        notes.append(f"Gaps: {count(gaps, 'value')} missing in the rows learned from.")
    if prior:
        matched = prior_places(blank.names, prior)
        if absent := [each.name for each in prior.concepts if each.id not in matched]:
            notes.append(f"Left out, since no column has their name: {listed(absent)}.")
    return tuple(notes)
