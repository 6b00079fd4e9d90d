"""One map from many, with the evidence for each of its links."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from .. import limits
from ..analysis.weight_distribution import with_ranges
from ..arguments import checks_methods
from ..arrays import Floats, Ints
from ..errors import InvalidValueError, UnknownNameError
from ..frames import columns_by_name
from ..maps import CognitiveMap, Concept, Link
from ..monitor import UNWATCHED, Monitor
from ..phrases import count
from ..settings import documents
from .dictionary import NameDictionary
from .provenance import Mention, PathSupport, Quote, mentions_of, path_support, quotes_of
from .settings import RULES, Aggregation
from .study import NO_NAMES, Participant, Study, commonest
from .tally import Tally

EVERYONE = "Everyone"
_Outcome = TypeVar("_Outcome")


class Support(NamedTuple):
    """What stands behind one link. ``holders`` is how many maps have both its concepts."""

    source: str
    target: str
    weight: float
    mentions: int
    holders: int
    positive: int
    negative: int

    @property
    def conflict(self) -> bool:
        """Whether it was drawn with both signs."""
        return self.positive > 0 and self.negative > 0


@checks_methods
@dataclass(frozen=True, eq=False)
class Aggregate:
    """``map`` is an ordinary map, whose concept ids are places in ``study.names``."""

    map: CognitiveMap
    study: Study
    group: str | None
    settings: Aggregation
    tally: Tally
    #: One entry for each link of ``tally``.
    weights: Floats

    def __repr__(self) -> str:
        return f"<Aggregate: {self.map.notes}>"

    @cached_property
    def links(self) -> tuple[Support, ...]:
        """Every link with enough mentions, also where the rule gives it a weight of 0."""
        tally, names = self.tally, self.study.names
        kept = tally.kept_links(tally.once, self.settings)[0]
        counts = [tally.mentions, tally.of_holders(tally.once)[0], *_signs(tally)]
        return tuple(
            map(
                Support,
                [names[place] for place in tally.sources[kept].tolist()],
                [names[place] for place in tally.targets[kept].tolist()],
                self.weights[kept].tolist(),
                *(each[kept].astype(int).tolist() for each in counts),
            )
        )

    def mentions(self, source: str, target: str) -> list[Mention]:
        """Who drew a link, with what weight and note."""
        return mentions_of(self.study, self.tally.members, source, target)

    def quotes(self) -> list[Quote]:
        """All that the participants wrote on their links."""
        return quotes_of(self.study, self.tally.members)

    def path(self, concepts: Sequence[str]) -> PathSupport:
        """Who drew every link of a path, which is given as its concepts in order."""
        return path_support(self.study, self.tally.members, concepts)

    def answers(self, links: Iterable[tuple[str, str]]) -> Floats:
        """(participants, links): each one's weight for some of ``links``; NaN if not counted."""
        size, index = len(self.study.names), self.study.index
        codes = [index(source) * size + index(target) for source, target in links]
        return self.tally.answers(self.tally.codes.searchsorted(codes), self.settings.rule)


@documents(Aggregation)
def aggregate(
    maps: Study | Iterable[CognitiveMap | Participant],
    rule: str = "mean",
    *,
    min_mentions: int = 1,
    min_concept_mentions: int = 1,
    by_group: bool = False,
    group: str | None = None,
    weights: Iterable[float] | None = None,
    dictionary: NameDictionary = NO_NAMES,
    monitor: Monitor = UNWATCHED,
) -> Aggregate:
    """Merge maps, or one ``group`` of a study, into one map. Concepts are matched by name.

    Parameters
    ----------
    maps
        A `Study`, or maps or participants to make one of.
    rule
        "mean" is over the maps that hold both ends of a link, "mean_all" over all maps, and
        "mean_drawn" over those who drew it. "median" is over the maps that hold both ends. "share"
        ignores sizes: the share of people who drew it positive, less that who drew it negative.
    group
        Only this group's maps.
    weights
        How much each map counts, in order or by name. Not with a `Study`.
    dictionary
        Which labels are one concept. Not with a `Study`.
    monitor
        Takes progress, and can cancel.

    Returns
    -------
    Aggregate
        ``map`` is an ordinary map. ``links``, ``mentions(cause, effect)`` and ``path(concepts)``
        tell who stands behind it. A link with several answers has the ``range`` that they span,
        for ``uncertainty``.

    References
    ----------
    Özesmi and Özesmi (2004), Ecological Modelling 176, 43-64.

    Examples
    --------
    >>> drew = CognitiveMap.from_matrix(["Rain", "Crops"], [[0, 0.8], [0, 0]])
    >>> silent = CognitiveMap.from_matrix(["crops", "rain"], [[0, 0], [0, 0]])
    >>> aggregate([drew, silent]).map.weight("Rain", "Crops")
    0.4
    """
    settings = Aggregation(rule, min_mentions, min_concept_mentions, by_group)
    if isinstance(maps, Study):
        if weights is not None or dictionary != NO_NAMES:
            raise InvalidValueError("A study already has its own weights and dictionary.")
        return _ranged(aggregate_study(maps, settings, group, monitor))
    people = [each if isinstance(each, Participant) else Participant(each) for each in maps]
    if weights is not None:
        given = list(columns_by_name(weights, [each.map.name for each in people], "Weights"))
        if len(given) != len(people):
            raise InvalidValueError(
                f"There are {count(len(people), 'map')} but {count(len(given), 'weight')}."
            )
        people = [Participant(p.map, p.group, w) for p, w in zip(people, given, strict=True)]
    study = Study(people, dictionary, monitor=monitor)
    return _ranged(aggregate_study(study, settings, group, monitor))


def _ranged(found: Aggregate) -> Aggregate:
    tally, (sources, targets, _) = found.tally, found.map.link_arrays
    places = np.array(found.map.ids, dtype=np.intp)
    at = tally.codes.searchsorted(places[sources] * len(found.study.names) + places[targets])
    low, high = (end[at] for end in tally.ends(found.settings.rule))
    low[[link.unsized for link in found.map.links]] = np.nan
    return replace(found, map=found.map.replace(links=with_ranges(found.map.links, low, high)))


def aggregate_study(
    study: Study, settings: Aggregation, group: str | None = None, monitor: Monitor = UNWATCHED
) -> Aggregate:
    """``aggregate``, with its choices as one value."""
    tally = Tally(study, study.members(group))
    places = np.flatnonzero(tally.kept_concepts(tally.once, settings)[0])
    subject = "The aggregate (merge names, or ask for more mentions)"
    limits.CONCEPTS.check(len(places), subject)
    weights = tally.weights(tally.once, settings, monitor)[0]
    positive, negative = _signs(tally)
    # A link whose signs cancel stays, at 0: it is a disagreement, not an absence.
    disputed = (positive > 0) & (negative > 0) & tally.kept_links(tally.once, settings)[0]
    drawn = (weights != 0) | disputed
    limits.LINKS.check(int(drawn.sum()), subject)
    ends = tally.sources[drawn].tolist(), tally.targets[drawn].tolist()
    importance = tally.importance_under(settings)
    importances = dict(zip(tally.members, importance.tolist(), strict=True))
    links = study.delayed(map(Link, *ends, weights[drawn].tolist()), importances)
    unsized = study.unsized if settings.rule != "share" else ()
    merged = CognitiveMap(
        _concepts(study, tally, importance, places, monitor),
        tuple(
            link.replace(unsized=True) if code in unsized else link
            for link, code in zip(links, tally.codes[drawn].tolist(), strict=True)
        ),
        name=aggregate_name(group),
        notes=_description(settings, tally),
        groups=study.theme_names,
    )
    return Aggregate(merged, study, group, settings, tally, weights)


def aggregate_name(group: str | None) -> str:
    return f"Aggregate of {group or EVERYONE.lower()}"


def group_name(study: Study, group: str | None) -> str:
    """What a result calls a group, or everyone, who may share that name with a group."""
    return group or ("All groups" if EVERYONE in study.groups else EVERYONE)


def outcome_of(group: str, by_name: Mapping[str, _Outcome]) -> _Outcome:
    if group not in by_name:
        raise UnknownNameError.among("group", group, by_name)
    return by_name[group]


def _signs(tally: Tally) -> tuple[Floats, Floats]:
    signs = np.stack([tally.values > 0, tally.values < 0]).astype(float)
    positive, negative = tally.each_link(signs)
    return positive, negative


def _description(settings: Aggregation, tally: Tally) -> str:
    parts = [RULES[settings.rule], count(len(tally.members), "participant")]
    if tally.importance.min() < 1:
        parts[-1] += ", weighted"
    if settings.by_group and len(tally.groups) > 1:
        parts[-1] += f", in {len(tally.groups):,} groups that count equally"
    if settings.min_mentions > 1:
        parts.append(f"links drawn by at least {settings.min_mentions:,}")
    if settings.min_concept_mentions > 1:
        parts.append(f"concepts used by at least {settings.min_concept_mentions:,}")
    return "; ".join(parts)


class _Use(NamedTuple):
    concept: Concept
    sign: float
    importance: float


def _concepts(
    study: Study, tally: Tally, importance: Floats, places: Ints, monitor: Monitor
) -> tuple[Concept, ...]:
    uses: dict[int, list[_Use]] = defaultdict(list)
    for member, share in zip(tally.members, importance.tolist(), strict=True):
        monitor.check()
        own, aligned = study.participants[member].map, study.aligned[member]
        for concept, place, sign in zip(
            own.concepts, aligned.places.tolist(), aligned.signs.tolist(), strict=True
        ):
            uses[place].append(_Use(concept, sign, share))
    concepts = []
    for place in places.tolist():
        monitor.check()
        concept = _concept(place, study.names[place], uses[place], study.themes[place])
        if scaled := study.scaled.get(place):
            concept = concept.replace(scale=scaled.scale, units=scaled.units)
        concepts.append(concept)
    return tuple(concepts)


def _concept(place: int, name: str, uses: list[_Use], theme: str) -> Concept:
    """Start and bias are means; the rest goes by majority. An opposite's level says nothing."""
    alike = [use for use in uses if use.sign > 0]
    slopes: dict[float, float] = defaultdict(float)
    for use in uses:
        slopes[use.concept.slope or 0] += use.importance
    units = Counter(use.concept.units for use in alike if use.concept.units)
    wanted = math.fsum(use.importance * use.sign * use.concept.preferred for use in uses)
    external = math.fsum(use.importance * (1 if use.concept.external else -1) for use in uses)
    return Concept(
        place,
        name,
        _mean([use.concept.initial for use in alike], alike) if alike else 1.0,
        external=external > 0,
        group=theme,
        units=commonest(units) if units else "",
        preferred=(wanted > 0) - (wanted < 0),
        bias=_mean([use.sign * use.concept.bias + 0.0 for use in uses], uses),
        slope=max(sorted(slopes), key=slopes.__getitem__) or None,
    )


def _mean(values: list[float], uses: list[_Use]) -> float:
    """By each use's importance. Rounding does not take it past the values."""
    if (low := min(values)) == (high := max(values)):
        return low
    total = math.fsum(use.importance * value for use, value in zip(uses, values, strict=True))
    return min(max(total / math.fsum(use.importance for use in uses), low), high)
