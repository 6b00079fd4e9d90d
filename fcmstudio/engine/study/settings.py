"""The choices of a study."""

from typing import Annotated

from .. import limits
from ..errors import InvalidValueError
from ..maps.elements import LARGEST_VALUE, checked_number
from ..settings import SEED, Setting, Settings

RULES = {
    "mean": "Mean of maps with both concepts",
    "mean_all": "Mean of all maps",
    "mean_drawn": "Mean of those who drew it",
    "median": "Median of maps with both concepts",
    "share": "Share of people who drew it",
}

#: The rules that count everyone, whether or not their map has a link's concepts.
RULES_OVER_ALL = ("mean_all", "share")

THEME_MEASURES = {"mean": "Mean weight", "sum": "Sum of weights", "influence": "Total influence"}

MEASURES = {
    "weights": "Link weights (cosine)",
    "links": "Shared links (Jaccard)",
    "concepts": "Shared concepts (Jaccard)",
}


def checked_weight(weight: object) -> float:
    checked = checked_number(weight, "A participant's weight", LARGEST_VALUE, "weight")
    if checked < 0:
        raise InvalidValueError(f"A participant's weight cannot be negative: {weight}.", "weight")
    return checked


class Aggregation(Settings, frozen=True):
    """How the participants' links become one."""

    rule: Annotated[
        str,
        Setting("Rule", "Whose silence about a link counts as a weight of 0.", choices=RULES),
    ] = "mean"
    min_mentions: Annotated[
        int,
        Setting(
            "Least mentions of a link",
            "Keep the links that this many people drew.",
            1,
            limits.MAPS.most,
            slider=(1, 15),
        ),
    ] = 1
    min_concept_mentions: Annotated[
        int,
        Setting(
            "Least mentions of a concept",
            "Keep the concepts that this many people used.",
            1,
            limits.MAPS.most,
            slider=(1, 15),
        ),
    ] = 1
    by_group: Annotated[
        bool,
        Setting(
            "Groups count equally",
            "Aggregate within each group first, so that a large one does not outvote a small one.",
        ),
    ] = False


class Resampling(Settings, frozen=True):
    """How intervals are drawn from the participants."""

    level: Annotated[
        float,
        Setting("Interval", "How often it holds the true value.", 0.5, 0.999, advanced=True),
    ] = 0.95
    samples: Annotated[
        int,
        Setting("Resamples", "How often participants are drawn anew.", 20, 100_000, advanced=True),
    ] = 1000
    seed: Annotated[int, SEED] = 0


class Shuffling(Settings, frozen=True):
    """How groups are tested."""

    shuffles: Annotated[
        int,
        Setting(
            "Shuffles",
            "How often the groups are dealt anew, if there are more ways.",
            19,
            1_000_000,
        ),
    ] = 4999
    seed: Annotated[int, SEED] = 0


DEFAULT_AGGREGATION, DEFAULT_RESAMPLING = Aggregation(), Resampling()
