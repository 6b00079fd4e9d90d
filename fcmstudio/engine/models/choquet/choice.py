"""Choosing the family of measures that should do best on new rows."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...monitor import Monitor
from ..rows import TrainingRows
from ..validating import CLEAR_LEAD, lead
from .families import FAMILIES, Family
from .model import ChoquetModel, coefficient_count, worth_trying
from .scales import NEGLIGIBLE, Optimum, ScaleSearch
from .settings import ChoquetSettings

_FEW_INPUTS, _FOLDS, _AMPLE_ROWS = 6, 5, 10
#: Past these sizes, one fold has to do.
_MOST_FOLDED_VALUES, _MOST_FOLDED_ROWS = 130, 10_000
#: Overfitting that costs this much of R² is not worth validating.
_HARMLESS = 0.005


def chosen_fit(
    rows: TrainingRows, settings: ChoquetSettings, monitor: Monitor
) -> tuple[ScaleSearch, list[Optimum]]:
    """The exact fit of the family that should do best on new rows."""
    n_rows, n_inputs = rows.X.shape
    families = worth_trying(settings.families(n_inputs), n_inputs, n_rows)
    size = coefficient_count(n_inputs, families[-1])

    @cache
    def solved(family: str) -> tuple[ScaleSearch, list[Optimum]]:
        stage = monitor.stage(1 + families.index(family), 1 + len(families))
        return _solved(family, rows.X, rows.Y, settings.scale, stage)

    def akaike(family: str) -> float:
        scales, optima = solved(family)
        errors = [
            each.error + NEGLIGIBLE * scales.variance[each.output] + 1e-300 for each in optima
        ]
        return float(np.log(errors).mean() + 2 * coefficient_count(n_inputs, family) / n_rows)

    small = size <= _MOST_FOLDED_VALUES
    # A full measure would use a constant input as a threshold, and err when it comes to vary.
    few_and_varied = n_inputs <= _FEW_INPUTS and np.ptp(rows.X, axis=0).all()
    if len(families) == 1 or (few_and_varied and _hardly_overfits(*solved(families[-1]), n_rows)):
        return solved(families[-1])
    if not small and n_rows >= _AMPLE_ROWS * size:
        # With ample rows this ranks as validation would, without a second slow solve.
        return solved(min(families, key=akaike))
    folds = rows.folds(_FOLDS, monitor)[0 if small and n_rows <= _MOST_FOLDED_ROWS else -1 :]
    first = monitor.stage(0, 1 + len(families), "Validating")
    return solved(_validated_family(families, rows, folds, settings.scale, first))


def _solved(
    family: str, X: Floats, Y: Floats, scale: str, monitor: Monitor
) -> tuple[ScaleSearch, list[Optimum]]:
    scales, outputs = (
        ScaleSearch(FAMILIES[family](X.shape[1]), X, Y, monitor.part(0, 0)),
        Y.shape[1],
    )
    return scales, [
        scales.solve(scale, k, monitor.stage(k, outputs, "Solving")) for k in range(outputs)
    ]


def _hardly_overfits(scales: ScaleSearch, optima: Sequence[Optimum], rows: int) -> bool:
    """Whether new rows should fit nearly as well: each value flatters the error by 2 / rows."""
    flattery = 2 * len(scales.family.total) / rows * np.array([each.error for each in optima])
    return bool((flattery <= _HARMLESS * scales.variance).all())


def _validated_family(
    families: Sequence[str],
    rows: TrainingRows,
    folds: Sequence[tuple[Ints, Ints]],
    scale: str,
    monitor: Monitor,
) -> str:
    """The plainest that no richer one clearly beats, on rows that neither has seen."""
    scale = "all" if scale == "auto" else scale
    spread = np.where(rows.Y.std(axis=0) > 0, rows.Y.std(axis=0), 1)
    best, least = families[0], None
    for place, family in enumerate(families if folds else ()):
        misses, stage = [], monitor.stage(place, len(families))
        for turn, (fit, held) in enumerate(folds):
            scales, optima = _solved(
                family, rows.X[fit], rows.Y[fit], scale, stage.stage(turn, len(folds))
            )
            model = model_of(
                scales.family, optima, np.array([each.coefficients for each in optima])
            )
            misses.append((model.predict(rows.X[held]) - rows.Y[held]) / spread)
        losses = (np.vstack(misses) ** 2).mean(axis=1)
        if least is None or lead(losses, least) > CLEAR_LEAD:
            best, least = family, losses
    return best


def model_of(family: Family, optima: Sequence[Optimum], coefficients: Floats) -> ChoquetModel:
    n, parts = family.n_inputs, []
    for k, (optimum, row) in enumerate(zip(optima, coefficients, strict=True)):
        frame, problem = optimum.frame, optimum.problem
        values = family.measure(row, problem.unseen).coefficients
        unit = frame.target_unit[k] * optimum.gain
        middle = frame.target_origin[k]
        middle += frame.target_unit[k] * problem.shift(optimum.gain * values, k)
        origins, units = np.zeros(n), np.ones(n)
        if frame.scaling == "all":  # shown from 0 to 1, which reads better than −1 to 1
            origins, units = frame.input_origin - frame.input_unit, 2 * frame.input_unit
            target = middle - unit, 2 * unit
        elif frame.scaling == "target":
            unit /= frame.input_unit[0]
            target = middle - unit * frame.input_origin[0], unit
        else:
            target = 0.0, 1.0
        undetermined = problem.undetermined | (optimum.gain == 0)
        if family.name == "full":
            undetermined[-1] = False
        parts.append((values, undetermined, origins, units, *target))
    arrays: list[Any] = [*map(np.array, zip(*parts, strict=True)), family.name == "additive"]
    return ChoquetModel(family.name != "full", *arrays)
