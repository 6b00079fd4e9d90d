"""An overview of a map, with one concept for each of its groups."""

import math
from collections import defaultdict

from ..maps import CognitiveMap, Concept, Link, LinkKey
from ..names import unused_name
from ..phrases import count


def condense(cognitive_map: CognitiveMap) -> CognitiveMap:
    """Each group becomes one concept; concepts without a group stay.

    A link is the mean of the links that it stands for, and its note counts them by sign. Links
    within a group become a self-loop.
    """
    groups: dict[str, list[Concept]] = defaultdict(list)
    for concept in cognitive_map.concepts:
        groups[concept.group].append(concept)
    concepts = [each.replace(x=None, y=None) for each in groups.pop("", [])]
    new_id = {concept.id: concept.id for concept in concepts}
    names = {concept.name for concept in concepts}
    for group, members in groups.items():
        name = unused_name(group, names)
        names.add(name)
        new_id.update(dict.fromkeys((each.id for each in members), members[0].id))
        concepts.append(
            Concept(
                members[0].id,
                name,
                math.fsum(each.initial for each in members) / len(members),
                all(each.external for each in members),
                group,
                notes=", ".join(each.name for each in members),
            )
        )
    parts: dict[LinkKey, list[float]] = defaultdict(list)
    for link in cognitive_map.links:
        if link.weight:
            parts[new_id[link.source], new_id[link.target]].append(link.weight)
    return CognitiveMap(
        tuple(concepts),
        tuple(_link(key, weights) for key, weights in parts.items()),
        name=f"Overview of {cognitive_map.name}",
        groups=cognitive_map.groups,
    )


def _link(key: LinkKey, weights: list[float]) -> Link:
    positive = sum(weight > 0 for weight in weights)
    signs = f"{positive:,} positive, {len(weights) - positive:,} negative"
    note = f"Mean of {count(len(weights), 'link')}: {signs}"
    return Link(*key, math.fsum(weights) / len(weights), notes=note)
