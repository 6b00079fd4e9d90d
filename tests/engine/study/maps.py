"""Small maps written as text, and seeded studies."""

import numpy as np

from fcmstudio.engine.maps import CognitiveMap, Concept, Link
from fcmstudio.engine.study import Participant


def drawn(text, name="Map"):
    """``"A > B 0.5, C"`` has a link from A to B, and C without links."""
    ids, links = {}, []
    for part in text.split(", "):
        if " > " in part:
            ends, weight = part.rsplit(" ", 1)
            source, target = (ids.setdefault(end, len(ids)) for end in ends.split(" > "))
            links.append(Link(source, target, float(weight)))
        else:
            ids.setdefault(part, len(ids))
    return CognitiveMap(tuple(Concept(i, label) for label, i in ids.items()), tuple(links), name)


def random_people(seed, people=7, pool=6):
    rng = np.random.default_rng(seed)
    made = []
    for number in range(people):
        size = rng.integers(2, pool + 1)
        names = [f"C{place}" for place in rng.permutation(pool)[:size]]
        weights = rng.uniform(-1, 1, (size, size)).round(1) * (rng.random((size, size)) < 0.5)
        own = CognitiveMap.from_matrix(names, weights, rng.random(size), name=f"P{number}")
        made.append(Participant(own, "ab"[number % 2], float(rng.integers(1, 4))))
    return made
