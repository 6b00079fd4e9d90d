"""Made-up data for trying the learning wizards."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..maps import CognitiveMap, Dynamics
from ..models.contract import Sample

_LAKE = CognitiveMap.from_matrix(
    ["Rain", "Nutrients", "Algae", "Oxygen", "Fish"],
    [
        [0, 0.7, 0, 0, 0],
        [0, 0.4, 0.8, 0, 0],
        [0, -0.3, 0, -0.9, 0],
        [0, 0, 0, 0, 0.6],
        [0, 0, -0.5, 0, 0.5],
    ],
)


def _weather() -> dict[str, NDArray[Any]]:
    random = np.random.default_rng(3)
    muggy = random.uniform(size=24)
    responses = {"Temperature": 0.5, "Humidity": 0.7, "Clouds": 0.8, "Rain": 0.9, "Sunshine": -0.8}
    return {
        name: np.clip(0.5 + response * (muggy - 0.5) + random.normal(0, 0.07, 24), 0, 1).round(2)
        for name, response in responses.items()
    }


def _short_runs() -> dict[str, NDArray[Any]]:
    random, runs, steps = np.random.default_rng(4), 60, 5
    states = [random.uniform(size=(runs, len(_LAKE.names)))]
    for _ in range(steps - 1):
        states.append(Dynamics().activate(states[-1] @ _LAKE.weights))
    rows = np.hstack(states).reshape(runs * steps, -1)
    rows = (rows + random.normal(0, 0.01, rows.shape)).round(3)
    run, step = np.divmod(np.arange(len(rows)), steps)
    return {"Run": run + 1, "Step": step, **dict(zip(_LAKE.names, rows.T, strict=True))}


def _monthly() -> dict[str, NDArray[Any]]:
    random, months = np.random.default_rng(5), 180
    rows = np.zeros((months, len(_LAKE.names)))
    for month in range(1, months):
        rows[month] = np.tanh(rows[month - 1] @ _LAKE.weights) + random.normal(0, 0.02, 5)
        rows[month, 0] = 0.3 * np.sin(month * np.pi / 6) + random.normal(0, 0.15)
    rows = (rows * [90, 40, 30, 5, 400] + [70, 45, 25, 9, 600]).round(1)
    rows[random.uniform(size=rows.shape) < 0.01] = np.nan
    dates = (np.datetime64("2010-01") + np.arange(months)).astype("datetime64[D]")
    return {"Month": dates, **dict(zip(_LAKE.names, rows.T, strict=True))}


PATTERN_SAMPLES = (
    Sample("Weather", "24 made-up days, from clear and dry to muggy and wet.", _weather, ()),
)
SERIES_SAMPLES = (
    Sample(
        "Short runs", "60 made-up experiments on a lake, each from another start.", _short_runs, ()
    ),
    Sample(
        "Monthly record",
        "15 made-up years of a lake, in real units and with gaps. Rain is external.",
        _monthly,
        (),
    ),
)
