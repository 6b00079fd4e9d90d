"""Removing the conditions and rules that a clustered model can do without."""

import numpy as np

from ...arrays import Floats, Ints
from .memberships import words_by_preference
from .placement import Start
from .premises import Evaluation, PremiseCost
from .rule_base import RuleBase

#: All removals together may change the fitted values by this share of their errors.
_SLIGHT = 0.07
_NO_WIDTH = 1e-6
#: Cosines between two rules' firing over the rows.
_OVERLAPPING, _SAME_ROWS = 0.7, 0.98


def simplified(
    start: Start, premises: Floats, cost: PremiseCost, fewer_rules: bool
) -> tuple[Start, Floats]:
    rules = start.rules
    best = whole = cost(premises)

    def alike(tried: Evaluation) -> bool:
        change = np.linalg.norm(tried.errors - whole.errors)
        return bool(change < _SLIGHT * np.linalg.norm(whole.errors))

    owners, ranks = _places(rules)
    inputs, kept = list(rules.split), list(range(rules.count))
    for index in rules.split:
        # The prior's functions are all alike, so they cancel out.
        levelled = np.where(owners == index, start.prior, best.premises)
        if (fewer_rules or len(inputs) > 1) and alike(tried := cost(levelled)):
            best = tried
            inputs.remove(index)
    weakest_first = best.forward.firing.sum(axis=1).argsort().tolist()
    for rule in weakest_first if fewer_rules and inputs else ():
        silenced = best.premises.copy()
        silenced[1, (ranks == rule) & np.isin(owners, inputs)] = _NO_WIDTH
        if len(kept) > 2 and alike(tried := cost(silenced)):
            best = tried
            kept.remove(rule)
    return _reduced(start, best.premises, inputs, kept)


def distinct(start: Start, premises: Floats, design: Floats) -> tuple[Start, Floats]:
    """Of rules that a reader could not tell apart, only the strongest.

    Together they outweighed their neighbours, so what is left needs training again.
    """
    rules, firing = start.rules, start.rules.firing(premises, design)
    directions = firing / (np.linalg.norm(firing, axis=1, keepdims=True) + 1e-300)
    cosines = directions @ directions.T
    sides = np.array(
        [
            [word.split()[-1] for word in words_by_preference(premises[:, rules.slices[at]])]
            for at in rules.split
        ]
    )
    worded_alike = (sides[:, None] == sides[..., None]).all(axis=0)
    twins, kept = cosines > np.where(worded_alike, _OVERLAPPING, _SAME_ROWS), list[int]()
    for rule in np.argsort(-firing.sum(axis=1), kind="stable").tolist():
        if not twins[rule, kept].any():
            kept.append(rule)
    if len(kept) == 1:
        kept += [rule for rule in cosines[kept[0]].argsort().tolist() if rule not in kept][:1]
    return _reduced(start, premises, rules.split, kept)


def _places(rules: RuleBase) -> tuple[Ints, Ints]:
    """Each function's input and rule."""
    owners = np.repeat(np.arange(len(rules.n_mf)), rules.n_mf)
    return owners, np.arange(len(owners)) - owners.searchsorted(owners)


def _reduced(
    start: Start, premises: Floats, inputs: list[int], rules: list[int]
) -> tuple[Start, Floats]:
    owners, ranks = _places(start.rules)
    left = np.where(np.isin(owners, inputs), np.isin(ranks, rules), ranks == 0)
    fewer = RuleBase(np.bincount(owners[left]).tolist(), clustered=True)
    smaller = Start(fewer, start.initial[:, left], start.prior[:, left], start.sloped)
    return smaller, premises[:, left]
