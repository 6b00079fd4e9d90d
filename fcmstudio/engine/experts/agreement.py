"""How far the experts agree. Credibility plays no part: each answer counts once."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..phrases import count
from .scale import FIRST_TERM, NO_CAUSALITY, Scale
from .terms import DECIMALS

ENTROPY_BINS = 10


class LinkAgreement(NamedTuple):
    """One entry for each rated link of a panel."""

    answers: Ints
    #: The mean over pairs of experts of ``1 - |difference| / 2``; NaN below two answers.
    agreement: Floats
    #: In bits, of the answers' shares; NaN with no answer.
    entropy: Floats
    #: Whether someone says it is positive and someone else negative.
    sign_conflict: Bools
    #: Whether anyone says there is an effect.
    claimed: Bools

    def ranked(self) -> Ints:
        """The places of the links with differing answers, least agreement first."""
        disputed = np.flatnonzero(self.agreement < 1)
        keys = (-self.entropy[disputed], ~self.sign_conflict[disputed], self.agreement[disputed])
        return disputed[np.lexsort(keys)]


class DisputedLink(NamedTuple):
    cause: str
    effect: str
    agreement: float
    entropy: float
    sign_conflict: bool
    #: How many gave each answer, from the most negative to the most positive.
    votes: dict[str, int]


@dataclass(frozen=True)
class AgreementSummary:
    """A panel's agreement in a few figures. ``str`` gives them as a sentence."""

    #: The mean agreement of the ``compared`` links; NaN if there are none.
    average: float
    #: The number of links with two answers or more.
    compared: int
    sign_conflicts: int
    #: By name; NaN for an expert without answers.
    expert_entropy: dict[str, float]
    most_disputed: list[DisputedLink]

    def __str__(self) -> str:
        if not self.compared:
            return "No link has two answers yet, so there is no agreement to measure."
        conflicts = count(self.sign_conflicts, "link") if self.sign_conflicts else "no link"
        return (
            f"Average agreement is {self.average:.2f} over {count(self.compared, 'link')}. "
            f"The experts differ on the sign of {conflicts}."
        )


def _entropy(counts: Floats) -> Floats:
    """Base-2 entropy of each row's shares; NaN for a row of zeros."""
    totals = counts.sum(axis=1, keepdims=True)
    shares = counts / np.where(totals > 0, totals, np.nan)
    bits: Floats = 0.0 - (shares * np.log2(np.where(counts > 0, shares, 1))).sum(axis=1)
    return bits


def link_agreement(tallies: Floats, scale: Scale) -> LinkAgreement:
    counts, values = tallies[:, NO_CAUSALITY:].copy(), scale.values[NO_CAUSALITY:]
    # "No causality" and the term for no effect are one opinion.
    for neutral in np.flatnonzero(scale.centroids == 0)[:1]:
        counts[:, neutral + FIRST_TERM - NO_CAUSALITY] += counts[:, 0]
        counts[:, 0] = 0
    answers = counts.sum(axis=1)
    differences = ((counts @ np.abs(values[:, None] - values)) * counts).sum(axis=1)
    pairs = np.where(answers > 1, answers * (answers - 1), np.nan)
    positive, negative = counts @ (values > 0) > 0, counts @ (values < 0) > 0
    return LinkAgreement(
        answers.astype(np.intp),
        (1 - differences / pairs / 2).round(DECIMALS),
        _entropy(counts),
        positive & negative,
        positive | negative,
    )


def expert_entropy(tallies: Floats, scale: Scale) -> Floats:
    """From 0 to 1, for tallies with a row an expert."""
    positions = (scale.values[NO_CAUSALITY:] + 1) / 2
    bins = np.clip(np.ceil((ENTROPY_BINS * positions).round(9)), 1, ENTROPY_BINS)
    binned = tallies[:, NO_CAUSALITY:] @ (bins[:, None] == np.arange(1, ENTROPY_BINS + 1))
    return np.minimum(_entropy(binned) / float(np.log2(ENTROPY_BINS)), 1)
