"""Seeded inputs that several benchmarks use."""

import numpy as np

import fcmstudio as fs


def random_map(concepts, links_each=5, seed=0):
    """Each concept affects ``links_each`` others, anywhere in the map."""
    rng = np.random.default_rng(seed)
    weights = np.zeros((concepts, concepts))
    for row in weights:
        row[rng.choice(concepts, links_each, replace=False)] = rng.uniform(-1, 1, links_each)
    return fs.CognitiveMap.from_matrix([f"Concept {i}" for i in range(concepts)], weights)
