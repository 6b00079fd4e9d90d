"""Single and batched runs beside FCMpy."""

import contextlib
import io
import warnings

import numpy as np

import fcmstudio as fs

from .inputs import random_map
from .measure import Row, best_time


def fcmpy_time(cognitive_map, steps=20, threshold=0.0):
    """Seconds for one Kosko sigmoid run in FCMpy."""
    import pandas as pd
    from fcmpy.simulator.simulator import FcmSimulator

    names = list(cognitive_map.names)
    arguments = {
        "initial_state": dict(zip(names, cognitive_map.initial.tolist(), strict=True)),
        "weight_matrix": pd.DataFrame(cognitive_map.weights, index=names, columns=names),
        "transfer": "sigmoid",
        "inference": "kosko",
        "thresh": threshold,
        "iterations": steps,
        "l": 1,
    }
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        return best_time(lambda: FcmSimulator.simulate(**arguments), 15)


def rows():
    dynamics = fs.Dynamics(max_steps=20, tolerance=0)
    small = random_map(20)
    ours = best_time(lambda: fs.simulate(small, dynamics), 200)
    yield Row("One run, 20 steps, 20 concepts", ours, fcmpy_time(small), speedup=50)
    for size, runs, speedup in ((20, 10_000, 1000), (100, 5_000, 300), (1_000, 1_000, 60)):
        m, starts = random_map(size), np.random.default_rng(1).random((runs, size))
        ours = best_time(lambda m=m, starts=starts: fs.simulate_many(m, dynamics, starts)) / runs
        yield Row(f"Batch, per run, {size:,} concepts", ours, fcmpy_time(m), speedup=speedup)
