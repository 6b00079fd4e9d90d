"""The settings that suit the data, and about how long learning will take."""

import numpy as np

from ..arrays import Bools, Floats
from ..maps import Dynamics
from .hebbian import Hebbian
from .steps import INVERTIBLE, in_real_units

_UPDATES_WANTED = 3000
_SECONDS_AN_UPDATE = 2e-5
_SECONDS_A_WEIGHT = 6e-9
_SECONDS_A_MULTIPLICATION = 6e-11


def suggested_hebbian(patterns: int, has_links: bool) -> Hebbian:
    """One pattern holds no associations, but it can tune links that are drawn."""
    rule = "nonlinear" if patterns == 1 and has_links else "oja"
    epochs = min(300 if patterns > 1 else 100, max(3, _UPDATES_WANTED // max(patterns, 1)))
    return Hebbian(rule, epochs=epochs, centre=patterns > 1, scale=True)


def hebbian_seconds(patterns: int, epochs: int, links: int) -> float:
    return patterns * epochs * (_SECONDS_AN_UPDATE + _SECONDS_A_WEIGHT * links)


def suggested_dynamics(measured: Floats, own: Dynamics) -> tuple[Dynamics, str]:
    """The map's own dynamics if the data could have come from them; else others, and why."""
    if own.activation in INVERTIBLE and not in_real_units(measured, own):
        return own, ""
    # At slope 1, a strong link between scaled columns often needs a weight beyond 1.
    return Dynamics(activation="tanh", slope=1.5), (
        "The map's own activation cannot give these values, so tanh is suggested. "
        "Columns in real units are scaled around their means to fit it."
    )


def series_seconds(rows: int, free: Bools) -> float:
    """``free`` marks the links to learn, with causes as rows."""
    causes = free.sum(axis=0).astype(np.float64)
    multiplications = rows * (causes**2 + 100 * causes) + 40 * causes**3
    return float(_SECONDS_A_MULTIPLICATION * multiplications.sum())
