"""Turning the votes on each link into one weight.

All of it works on tallies: an array with a row a link and a column for each answer's code.
"""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from ..arrays import Floats
from ..monitor import UNWATCHED, Monitor
from ..settings import Setting, Settings
from . import fuzzy
from .scale import FIRST_TERM, NO_CAUSALITY, Codes, Scale
from .terms import DECIMALS, Outline

_CHUNK_VALUES = 60_000


def _is_fuzzy(settings: Any) -> bool:
    return bool(settings.method == "fuzzy")


class Combination(Settings, frozen=True):
    """How votes become weights."""

    method: Annotated[
        str,
        Setting(
            "Method",
            "The mean counts every answer. The fuzzy method nearly ignores votes for no link.",
            choices={"mean": "Mean of centroids", "fuzzy": "Fuzzy (FCMpy)"},
        ),
    ] = "mean"
    weighting: Annotated[
        str,
        Setting(
            "Weigh experts",
            "By entropy favours experts whose answers vary little, even if all are “none”.",
            choices={"credibility": "By credibility", "equal": "Equally", "entropy": "By entropy"},
        ),
    ] = "credibility"
    implication: Annotated[
        str,
        Setting(
            "Each term is",
            "How a term's shape is lowered to its share of the votes.",
            choices={"mamdani": "Cut (Mamdani)", "larsen": "Scaled (Larsen)"},
            applies=_is_fuzzy,
        ),
    ] = "mamdani"
    aggregation: Annotated[
        str,
        Setting(
            "Joined by",
            "How the lowered shapes become one.",
            choices={
                "maximum": "Maximum",
                "algebraic": "Algebraic sum",
                "einstein": "Einstein sum",
                "hamacher": "Hamacher sum",
            },
            applies=_is_fuzzy,
        ),
    ] = "maximum"
    defuzzification: Annotated[
        str,
        Setting(
            "Weight is the",
            "Which point of the joined shape becomes the weight.",
            choices={
                "centroid": "Centroid",
                "bisector": "Bisector",
                "mean_of_maxima": "Mean maximum",
                "smallest_maximum": "Smallest maximum",
                "largest_maximum": "Largest maximum",
            },
            applies=_is_fuzzy,
        ),
    ] = "centroid"
    grid_step: Annotated[
        float,
        Setting(
            "Grid step",
            "The distance between the points at which shapes are read. FCMpy's examples use 0.05.",
            low=0.001,
            high=0.25,
            applies=_is_fuzzy,
        ),
    ] = 0.01


@dataclass(frozen=True, eq=False)
class LinkExplanation:
    """How one link got its weight, which is NaN if nobody who counts answered."""

    #: The experts who gave each answer, "unsure" included.
    voters: dict[str, list[str]]
    #: Each chosen term's shape, lowered to its share of the votes.
    shapes: dict[str, Outline]
    combined: Outline
    weight: float


def tally(codes: Codes, scale: Scale, influence: Floats | None = None) -> Floats:
    """How often each code is in each row. With ``influence``, each column counts that much."""
    kinds = len(scale.labels)
    totals = np.empty((len(codes), kinds))
    for rows in UNWATCHED.chunks(len(codes), _CHUNK_VALUES // max(1, codes.shape[1])):
        part = codes[rows]
        bins = part + kinds * np.arange(len(part))[:, None]
        weights = None if influence is None else np.tile(influence, len(part))
        totals[rows] = np.bincount(bins.ravel(), weights, kinds * len(part)).reshape(-1, kinds)
    return totals


def combine_tallies(
    tallies: Floats, scale: Scale, how: Combination, monitor: Monitor = UNWATCHED
) -> Floats:
    """A weight for each link; NaN where nobody who counts answered."""
    answers = tallies[:, NO_CAUSALITY:]
    answered = answers.sum(axis=1)
    answered[answered == 0] = np.nan
    if how.method == "mean":
        weights = answers @ scale.values[NO_CAUSALITY:] / answered
    else:
        grid = fuzzy.Grid(scale, how.grid_step)
        shares = _shares(tallies)
        weights = np.empty(len(tallies))
        for rows in monitor.chunks(len(tallies), _CHUNK_VALUES // len(grid.x)):
            shapes = grid.joined(shares[rows], how.implication, how.aggregation)
            weights[rows] = fuzzy.defuzzify(grid.x, shapes, how.defuzzification)
        weights[np.isnan(answered)] = np.nan
    rounded: Floats = np.clip(weights.round(DECIMALS), -1, 1) + 0.0
    return rounded


def _shares(tallies: Floats) -> Floats:
    """Each term's share of all the experts, whether they answered or not."""
    everyone = tallies.sum(axis=1, keepdims=True)
    shares: Floats = tallies[:, FIRST_TERM:] / np.where(everyone > 0, everyone, 1)
    return shares


def explain_tally(
    votes: Floats, scale: Scale, how: Combination, voters: dict[str, list[str]]
) -> LinkExplanation:
    """The shapes behind one row of tallies."""
    weight = float(combine_tallies(votes[None], scale, how)[0])
    if how.method == "fuzzy":
        grid, shares = fuzzy.Grid(scale, how.grid_step), _shares(votes[None])[0]
        x, memberships, lower = grid.x, grid.memberships, fuzzy.IMPLICATIONS[how.implication]
        combined = grid.joined(shares[None], how.implication, how.aggregation)[:, 0]
    else:
        corners = np.array([term.corners for term in scale.terms]).ravel()
        x = np.unique([corners - 1e-9, corners, corners + 1e-9])
        memberships, lower = np.array([term.membership(x) for term in scale.terms]), np.multiply
        shares = votes[FIRST_TERM:] / (votes[NO_CAUSALITY:].sum() or 1)
        combined = shares @ memberships
    shapes = {
        name: (x, lower(membership, share))
        for name, membership, share in zip(scale.names, memberships, shares, strict=True)
        if share > 0
    }
    return LinkExplanation(voters, shapes, (x, combined), weight)
