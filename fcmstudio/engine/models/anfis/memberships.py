"""Membership functions in their inputs' own units, with the words that name them."""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from .rule_base import RuleBase

ANY = "any"
_WORDS = {
    1: (ANY,),
    2: ("low", "high"),
    3: ("low", "medium", "high"),
    4: ("very low", "low", "high", "very high"),
    5: ("very low", "low", "medium", "high", "very high"),
    6: ("very low", "low", "fairly low", "fairly high", "high", "very high"),
    7: ("very low", "low", "fairly low", "medium", "fairly high", "high", "very high"),
}
#: In standard deviations from the mean: where clusters are compared, and where their words change.
_PROBES, _EDGES = np.array([-1.2, 0, 1.2]), (0.3, 1.2)
#: A rule asks for a value, or a category, if it fires this many times more strongly there.
PREFERENCE = 1.5


class MembershipFunctions(NamedTuple):
    """The generalised bell functions of one input."""

    centre: Floats
    width: Floats
    exponent: Floats
    words: list[str]

    def memberships(self, x: Floats) -> Floats:
        """(functions, values): ``1 / (1 + abs((x - centre) / width) ** (2 exponent))``."""
        centre, width, exponent = np.array(self[:3])[..., None]
        with np.errstate(over="ignore"):
            degrees: Floats = 1 / (1 + np.abs((x - centre) / width) ** (2 * exponent))
        return degrees


def in_own_units(
    rules: RuleBase, premises: Floats, scaling: Floats, at: int
) -> MembershipFunctions:
    """One input's functions, from the standardised premises and the inputs' origins and units."""
    centre, width, exponent = own = premises[:, rules.slices[at]]
    origin, unit = scaling[:, at]
    words = words_by_preference(own) if rules.clustered else _words_by_rank(centre)
    return MembershipFunctions(origin + unit * centre, unit * width, exponent.copy(), words)


def _words_by_rank(centre: Floats) -> list[str]:
    """By the order of the centres: training can make functions swap places."""
    ranked = _WORDS.get(len(centre)) or [f"level {rank + 1}" for rank in range(len(centre))]
    return [ranked[rank] for rank in centre.argsort(kind="stable").argsort()]


def words_by_preference(premises: Floats) -> list[str]:
    """What clusters have in common cancels out, so each is named by how it differs."""
    functions = MembershipFunctions(premises[0], premises[1], premises[2], [])
    strength = np.log(functions.memberships(_PROBES) + 1e-300)
    strength -= strength.mean(axis=0)
    words, least = [], math.log(PREFERENCE)
    for centre, (low, middle, high) in zip(functions.centre, strength, strict=True):
        if abs(centre) < _EDGES[0] and middle - max(low, high) > least / 2:
            words.append("medium")
        elif abs(high - low) > least:
            side, word = (1, "high") if high > low else (-1, "low")
            words.append(("fairly ", "", "very ")[np.digitize(side * centre, _EDGES)] + word)
        else:
            words.append(ANY)
    return words
