"""MP-FCM as the wizard sees it: its size, its time and its sample."""

import numpy as np

from ... import limits
from ...arrays import Floats
from ...phrases import count
from ..contract import Cost, ModelKind, Sample
from ..rows import TrainingRows
from .inner import given_weights
from .network import Network
from .settings import SEARCH_PHIS, SEARCH_SLOPES, MPFCMSettings, curve_rows
from .training import train


def cost(settings: MPFCMSettings, rows: TrainingRows) -> Cost:
    (n_rows, inputs), outputs = rows.X.shape, rows.Y.shape[1]
    limits.CONCEPTS.check(inputs + outputs, "The network")
    match = given_weights(settings, inputs, rows.names)
    inner = int(np.count_nonzero(match.weights)) if match else inputs * (inputs - 1)
    row_step = inputs * (4e-9 + 3e-11 * inputs)
    curve_step = 4e-4 + 3 * min(n_rows, 2 * curve_rows(inputs)) * row_step + 1e-10 * inputs**3
    curves = len(SEARCH_PHIS) * len(SEARCH_SLOPES) if settings.search else 1
    seconds = (settings.T + 2) * (n_rows * row_step + curves * curve_step)
    notes = [match.note] if match and match.note else []
    if n_rows <= inputs:
        notes.append("With no more rows than inputs, the model will only memorise them.")
    size = f"{count(inner, 'inner link')}, {count(inputs * outputs, 'outer link')}"
    return Cost(size, seconds, tuple(notes))


def _lake() -> dict[str, Floats]:
    rng = np.random.default_rng(0)
    rain, warmth, farming, wind = rng.uniform(size=(4, 600))

    def blur(size: float) -> Floats:
        return rng.normal(0, size, len(rain))

    runoff = 0.55 * rain + 0.45 * farming + blur(0.06)
    algae = 1 / (1 + np.exp(3.4 - 4.5 * runoff - 2.5 * warmth)) + blur(0.03)
    columns = {
        "Rainfall": 20 + 160 * rain,
        "Temperature": 6 + 20 * warmth,
        "Farmland": 5 + 70 * farming,
        "Phosphorus": 25 + 90 * runoff,
        "Wind": 1 + 9 * wind,
        "Algae": 8 + 60 * algae,
        "Oxygen": 11.5 - 3.5 * warmth - 3 * algae + 1.2 * wind + blur(0.2),
    }
    return {name: values.round(2) for name, values in columns.items()}


SAMPLES = (
    Sample(
        "Lake water",
        "600 made-up months of weather and land use, with the algae and oxygen that follow.",
        _lake,
        ("Algae", "Oxygen"),
    ),
)

KIND = ModelKind("mpfcm", MPFCMSettings, Network, cost, train, SAMPLES)
