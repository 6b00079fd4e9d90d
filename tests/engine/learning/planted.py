"""A random map, and noisy runs of it."""

import numpy as np

import fcmstudio as fs


def planted_map(random, size=10, density=0.3):
    weights = random.uniform(-1, 1, (size, size)) * (random.random((size, size)) < density)
    np.fill_diagonal(weights, 0)
    return fs.CognitiveMap.from_matrix([f"C{i}" for i in range(size)], weights)


def noisy_runs(random, planted, dynamics, runs, steps, noise=0.01):
    every_step = dynamics.replace(max_steps=steps, tolerance=0)
    found = []
    for start in random.uniform(max(dynamics.value_range[0], -1), 1, (runs, len(planted.names))):
        started = planted.with_initial(dict(zip(planted.names, start, strict=True)))
        states = fs.simulate(started, every_step).states
        found.append(states + random.normal(0, noise, states.shape))
    return found
