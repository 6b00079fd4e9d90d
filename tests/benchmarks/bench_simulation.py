"""Single and batched runs beside FCMpy and beside a plain NumPy loop."""

import contextlib
import io
import warnings
from functools import partial

import numpy as np
from scipy.sparse import csr_array

import fcmstudio as fs
from fcmstudio.engine.maps.stability import stable_runs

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


def plain_loop_time(cognitive_map, starts, repeats=5):
    """Seconds for 20 steps of the loop that a user would write: dense or sparse, the quicker."""
    dense, columns = np.ascontiguousarray(cognitive_map.weights.T), np.ascontiguousarray(starts.T)

    def loop(weights):
        states = columns
        for _ in range(20):
            states = 1 / (1 + np.exp(-(weights @ states)))

    sparse = csr_array(dense)
    return min(best_time(lambda: loop(sparse), repeats), best_time(lambda: loop(dense), repeats))


def bare_arithmetic_time(cognitive_map, starts):
    """The loop's four operations in place, on half the runs: what two perfect cores would take."""
    weights, half = csr_array(-cognitive_map.weights.T), starts[: len(starts) // 2]

    def loop():
        for rows in np.array_split(half, 1 + half.size // 100_000):
            states = rows.T.copy()
            for _ in range(20):
                states = weights @ states
                np.divide(1, np.add(np.exp(states, states), 1, states), states)

    return best_time(loop, 15)


def rows():
    # Until it has freed a large block, glibc gives each of the plain loop's arrays back to the
    # system, which makes that loop up to three times slower.
    np.ones(4_000_000)
    dynamics = fs.Dynamics(max_steps=20, tolerance=0)
    small = random_map(20)
    ours = best_time(lambda: fs.simulate(small, dynamics), 200)
    yield Row("One run, 20 steps, 20 concepts: FCMpy", ours, fcmpy_time(small), speedup=50)
    yield Row("The same: a NumPy loop", ours, plain_loop_time(small, small.initial, 200))
    sizes = (20, 10_000, 1000), (70, 5_000, 300), (150, 5_000, 300), (1_000, 1_000, 60)
    for size, runs, speedup in sizes:
        m, starts = random_map(size), np.random.default_rng(1).random((runs, size))
        fcmpy = fcmpy_time(m)
        ours = best_time(partial(fs.simulate_many, m, dynamics, starts), 15) / runs
        loop = plain_loop_time(m, starts) / runs
        yield Row(f"Batch, per run, {size:,} concepts: FCMpy", ours, fcmpy, speedup=speedup)
        yield Row("The same: a NumPy loop", ours, loop, speedup=2)
        yield Row("… its arithmetic alone", bare_arithmetic_time(m, starts) / runs, loop)
    steep = fs.Dynamics(slope=3)
    run = fs.simulate(m, steep)
    judging = best_time(lambda: stable_runs(run.experiment, run.final[None], np.array([True])))
    yield Row("Stability of one run, 1,000 concepts", judging, within=0.05)
