"""Which membership functions each rule joins, and how strongly it fires.

Premises are (3, functions): centres, widths and exponents, input after input. Rows lie on the
last axis throughout, so that every step runs over long, contiguous stretches.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints
from .layout import rule_count

Reals = NDArray[np.floating[Any]]

#: Values in the largest array of one chunk of work, so that a chunk stays in the cache.
CHUNK_VALUES = 150_000


def even_slices(total: int, most: int) -> list[slice]:
    """Nearly equal slices of at most ``most`` that cover ``total``."""
    size = math.ceil(total / math.ceil(total / max(1, most))) if total else 1
    return [slice(start, min(total, start + size)) for start in range(0, total, size)]


def design_of(standardised: Floats) -> Floats:
    """(1 + inputs, rows): a line of ones above the inputs."""
    design = np.ones((1 + standardised.shape[1], len(standardised)))
    design[1:] = standardised.T
    return design


def _slices(n_mf: Sequence[int]) -> list[slice]:
    """Where each input's membership functions lie among all of them."""
    ends = np.cumsum(n_mf).tolist()
    return [slice(end - count, end) for end, count in zip(ends, n_mf, strict=True)]


def combinations(factors: Sequence[Reals]) -> Reals:
    """Every product of one line from each factor; the last factor varies fastest."""
    result = factors[-1]
    for factor in reversed(factors[:-1]):
        grown = factor[:, None] * result
        result = grown.reshape(-1, *grown.shape[2:])
    return result


def normalised(logarithms: Floats) -> Floats:
    """Shares of the first axis. They remain where the values themselves all round to 0."""
    values: Floats = np.exp(logarithms - logarithms.max(axis=0))
    values /= values.sum(axis=0)
    return values


class RuleBase:
    """A grid has a rule for each combination of membership functions, the last varying fastest.

    A ``clustered`` base has as many rules as an input has functions: rule r joins the r-th of each.
    """

    def __init__(self, n_mf: Sequence[int], clustered: bool = False) -> None:
        self.n_mf, self.clustered = tuple(n_mf), clustered
        self.count = rule_count(n_mf, clustered)
        #: The inputs that set conditions. A lone function cancels out of the normalised firing.
        self.split = [index for index, count in enumerate(n_mf) if count > 1]
        #: Which of all the functions those inputs own, and the input of each that they do.
        self.in_use = np.repeat(n_mf, n_mf) > 1
        self.owners = np.repeat(np.arange(len(n_mf)), n_mf)[self.in_use]
        self.slices = _slices(n_mf)
        self._counts = [n_mf[index] for index in self.split]
        self.places = _slices(self._counts)

    @cached_property
    def conditions(self) -> Ints:
        """(rules, split inputs): which of each input's functions a rule uses."""
        if self.clustered or not self.split:
            return np.repeat(np.arange(self.count)[:, None], len(self.split), axis=1)
        return np.indices(self._counts).reshape(len(self.split), -1).T

    @cached_property
    def incidence(self) -> Reals:
        """(functions in use, rules): 1 where a rule uses a function."""
        matrix = np.zeros((len(self.owners), self.count), np.float32)
        firsts = [place.start for place in self.places]
        matrix[self.conditions + firsts, np.arange(self.count)[:, None]] = 1
        return matrix

    def joined(self, degrees: Reals) -> Reals:
        """(rules, rows): each rule's product of ``degrees`` (functions in use, rows)."""
        if self.clustered:
            product: Reals = degrees.reshape(len(self.split), self.count, -1).prod(axis=0)
            return product
        return combinations([degrees[place] for place in self.places])

    def _log_degrees(self, premises: Floats, design: Floats) -> Floats:
        centre, width, exponent = premises[:, self.in_use, None]
        with np.errstate(divide="ignore"):
            power = np.log(np.abs(design[1 + self.owners] - centre))
        power -= np.log(width)
        power *= 2 * exponent
        # Past 40, adding 1 changes nothing.
        degrees: Floats = -np.maximum(power, np.log(1 + np.exp(np.minimum(power, 40))))
        return degrees

    def shares(self, premises: Floats, design: Floats) -> list[Floats]:
        """For each split input, memberships (functions, rows) that add up to 1."""
        logarithms = self._log_degrees(premises, design)
        return [normalised(logarithms[place]) for place in self.places]

    def firing(self, premises: Floats, design: Floats) -> Reals:
        """(rules, rows), adding up to 1 over the rules."""
        if not self.split:
            return np.ones((1, design.shape[1]))
        if not self.clustered:
            return combinations(self.shares(premises, design))
        by_input = self._log_degrees(premises, design).reshape(len(self.split), self.count, -1)
        return normalised(by_input.sum(axis=0))
