"""Which concepts can affect which.

Two runs may stop at different steps, so a concept that nothing touched can differ between them by
the tolerance. The analyses use the links to tell such a residue from an effect.
"""

import numpy as np

from ..arrays import Bools, Ints
from ..maps import CognitiveMap, Dynamics, Scenario
from ..maps.simulation import held_concepts


def reachable(first: Bools, sources: Ints, targets: Ints) -> Bools:
    """The concepts in ``first``, and all to which these links lead from them."""
    reached = first.copy()
    while (leaving := reached[sources]).any():
        reached[targets[leaving]] = True
        sources, targets = sources[~leaving], targets[~leaving]
    return reached


def causes_of(
    cognitive_map: CognitiveMap, dynamics: Dynamics, places: list[int], any_weights: bool = False
) -> Bools:
    """The concepts at these places, and those whose value can affect any of them."""
    sources, targets, _ = cognitive_map.link_arrays
    live = (cognitive_map.live_links | any_weights) & ~held_concepts(cognitive_map, dynamics)[
        targets
    ]
    first = np.isin(np.arange(len(cognitive_map.concepts)), places)
    return reachable(first, targets[live], sources[live])


def touched_by(
    cognitive_map: CognitiveMap, dynamics: Dynamics, scenario: Scenario, any_weights: bool = False
) -> Bools:
    """The concepts whose value a scenario can change; with ``any_weights``, via links of 0 too."""
    changed = scenario.changed_map(cognitive_map)
    held = held_concepts(changed, dynamics)
    first = held != held_concepts(cognitive_map, dynamics)
    first[[changed.index(name) for name in scenario.concepts]] = True
    for (source, target), weight in scenario.links.items():
        place = changed.index(target)
        first[place] |= weight != cognitive_map.weight(source, target) and not held[place]
    sources, targets, _ = changed.link_arrays
    live = changed.live_links | any_weights
    live[: len(cognitive_map.links)] |= cognitive_map.live_links  # a cut link carries a change too
    live &= ~held[targets]
    return reachable(first, sources[live], targets[live])


def links_between(cognitive_map: CognitiveMap, causes: Bools, effect: int) -> int | None:
    """The fewest links from any of ``causes`` to the concept at a place; None if none lead."""
    sources, targets, _ = cognitive_map.link_arrays
    live, reached, links = cognitive_map.live_links, causes.copy(), 0
    while not reached[effect]:
        if not (onward := live & reached[sources] & ~reached[targets]).any():
            return None
        reached[targets[onward]], links = True, links + 1
    return links
