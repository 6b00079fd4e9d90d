"""Many participants' maps, read through one name dictionary."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from typing import NamedTuple, TypeVar

import numpy as np

from .. import limits
from ..arguments import check_fields, checks_methods
from ..errors import UnknownNameError
from ..maps import CognitiveMap, Concept, Link
from ..monitor import UNWATCHED, Monitor
from ..names import concept_key, name_key, name_order, tidy
from .alignment import TranslatedMap, impute_sizes, mean_delays, translated, with_merged_links
from .dictionary import NameDictionary
from .settings import checked_weight

_Word = TypeVar("_Word", bound=str)
NO_NAMES = NameDictionary()
# What a blank card is called on import. Two people's blank cards are not one concept.
BLANK_CARD = re.compile(r"Unnamed \d+")
# What one of Mental Modeler's unnamed colours is called on import. It means nothing across maps.
_COLOUR_SLOT = re.compile(r"Group \d+")


def commonest(counts: Mapping[_Word, int]) -> _Word:
    """The most used; among equals the first in code-point order, so that order cannot matter."""
    return min(counts, key=lambda word: (-counts[word], word))


@dataclass(frozen=True)
class Participant:
    """One person's map in a study.

    Parameters
    ----------
    map
        As it was drawn. Its name is the participant's.
    group
        Such as "Fishers"; "" for none.
    weight
        A weight of 2 counts as much as two maps of weight 1, and 0 leaves the map out.
    """

    map: CognitiveMap
    group: str = ""
    weight: float = 1.0

    def __post_init__(self) -> None:
        if self.group is None:  # as from a look-up that lacks this person
            object.__setattr__(self, "group", "")
        check_fields(self)
        object.__setattr__(self, "weight", checked_weight(self.weight))

    @property
    def name(self) -> str:
        return self.map.name


class UsedLabel(NamedTuple):
    """A label as participants wrote it, case and spacing aside."""

    text: str
    spellings: tuple[str, ...]
    #: The places in ``Study.participants`` of those who used it.
    users: tuple[int, ...]
    #: What it counts as; "" if it is left out.
    concept: str
    opposite: bool


@checks_methods
class Study:
    """Participants whose concepts are matched by name. Their maps are never changed.

    Parameters
    ----------
    participants
        Maps, or `Participant` objects that give each a group and a weight.
    dictionary
        Which labels are one concept, and the concepts' themes.
    linked_only
        Ignore concepts that have no link in a map, for studies in which everyone was handed the
        same list.
    monitor
        Takes progress, and can cancel.

    Attributes
    ----------
    names, themes
        The concepts in alphabetical order, and the theme of each.
    labels
        Each label as written: its ``text``, ``users``, ``concept`` and whether it is ``opposite``.
    participants, groups
        Without those of weight 0.
    """

    def __init__(
        self,
        participants: Iterable[Participant | CognitiveMap],
        dictionary: NameDictionary = NO_NAMES,
        *,
        linked_only: bool = False,
        monitor: Monitor = UNWATCHED,
    ) -> None:
        given = [p if isinstance(p, Participant) else Participant(p) for p in participants]
        limits.MAPS.check(len(given), "The study")
        self.participants = tuple(each for each in given if each.weight > 0)
        self.dictionary = dictionary
        apart = labels_told_apart(each.map for each in self.participants)
        wordings, used = [], []
        for participant in self.participants:
            monitor.check()
            wordings.append(_wording(participant.map, apart))
            used.append(used_names(participant.map, wordings[-1], linked_only))
        self.labels = self._labels(used, monitor)
        #: The concepts' names in alphabetical order.
        self.names = tuple(sorted({label.concept for label in self.labels} - {""}, key=name_order))
        self._place = {name_key(name): place for place, name in enumerate(self.names)}
        meanings = {
            spelling: (self._place.get(name_key(label.concept), -1), -1 if label.opposite else 1)
            for label in self.labels
            for spelling in label.spellings
        }
        aligned: list[TranslatedMap] = []
        for participant, wording, names in zip(self.participants, wordings, used, strict=True):
            monitor.progress(len(aligned) / len(used))
            own = [meanings[name] if name in names else (-1, 1) for name in wording]
            aligned.append(translated(participant.map, own, len(self.names)))
        #: The codes of the links for which nobody gave a size.
        self.unsized = impute_sizes(aligned)
        self.aligned = tuple(map(with_merged_links, aligned))

    def __repr__(self) -> str:
        return f"<Study: {len(self.participants):,} maps, {len(self.names):,} concepts>"

    def _labels(self, used: list[set[str]], monitor: Monitor) -> tuple[UsedLabel, ...]:
        users: dict[str, list[int]] = defaultdict(list)
        for place, names in enumerate(used):
            monitor.check()
            for name in names:
                users[name].append(place)
        spellings = defaultdict(list)
        for name in users:
            spellings[name_key(name)].append(name)
        labels = []
        for key in sorted(spellings, key=name_order):
            monitor.check()
            counts: Counter[str] = Counter()
            for name in spellings[key]:
                counts[tidy(name)] += len(users[name])
            text = commonest(counts)
            who = sorted({place for name in spellings[key] for place in users[name]})
            concept, sign = self.dictionary.meaning(text)
            labels.append(
                UsedLabel(text, tuple(sorted(spellings[key])), tuple(who), concept, sign < 0)
            )
        return tuple(labels)

    @cached_property
    def groups(self) -> tuple[str, ...]:
        return tuple(sorted({each.group for each in self.participants} - {""}, key=name_order))

    @cached_property
    def own_groups(self) -> tuple[list[tuple[int, str]], ...]:
        """For each concept, the participants who put it in a group of their map, and its name."""
        found: tuple[list[tuple[int, str]], ...] = tuple([] for _ in self.names)
        for member, aligned in enumerate(self.aligned):
            concepts = self.participants[member].map.concepts
            for concept, place in zip(concepts, aligned.places.tolist(), strict=True):
                if concept.group and place >= 0:
                    found[place].append((member, tidy(concept.group)))
        return found

    @cached_property
    def themes(self) -> tuple[str, ...]:
        """The dictionary's, or else the named group in which most people put the concept."""
        written = Counter(group for uses in self.own_groups for _, group in uses)
        commonest_last = sorted(written, key=lambda group: (-written[group], group), reverse=True)
        chosen = (theme for _, theme in self.dictionary.themes)
        spelling = {name_key(group): group for group in (*commonest_last, *chosen)}
        usual = {g: spelling[name_key(g)] for g in written if not _COLOUR_SLOT.fullmatch(g)}
        themes = []
        for name, uses in zip(self.names, self.own_groups, strict=True):
            if (theme := self.dictionary.theme(name)) is None:
                theme = commonest(Counter(usual[g] for _, g in uses if g in usual) or {"": 1})
            themes.append(theme)
        return tuple(themes)

    @cached_property
    def theme_names(self) -> tuple[str, ...]:
        """In the order that gives them their colours."""
        return tuple(sorted(set(self.themes) - {""}, key=name_order))

    @cached_property
    def scaled(self) -> dict[int, Concept]:
        """By place, a concept with the scale and units that all who gave it a scale agree on."""
        given = defaultdict(list)
        for participant, aligned in zip(self.participants, self.aligned, strict=True):
            if participant.map.has_scales:
                for at in np.flatnonzero((aligned.places >= 0) & (aligned.signs > 0)):
                    if (concept := participant.map.concepts[at]).scale:
                        given[int(aligned.places[at])].append(concept)
        return {
            place: concepts[0]
            for place, concepts in given.items()
            if len({(each.scale, each.units) for each in concepts}) == 1
        }

    def delayed(self, links: Iterable[Link], importances: Mapping[int, float]) -> tuple[Link, ...]:
        """Links between places, with the weighted mean of these members' delays."""
        if not any(self.participants[member].map.longest_delay for member in importances):
            return tuple(links)
        drawn: dict[int, list[tuple[Link, float]]] = defaultdict(list)
        for member, importance in importances.items():
            own, aligned = self.participants[member].map, self.aligned[member]
            for link, code, weight in zip(
                own.links, aligned.own_codes.tolist(), aligned.own_weights.tolist(), strict=True
            ):
                drawn[code].append((link.with_weight(weight), importance))

        def timed(link: Link) -> Link:
            theirs, shares = zip(*drawn[link.source * len(self.names) + link.target], strict=True)
            return link.replace(delays=mean_delays(theirs, shares, link.weight))

        return tuple(map(timed, links))

    def standardised(self, member: int) -> CognitiveMap:
        """One participant's map under the study's names and themes. Ids are places in ``names``."""
        own, aligned = self.participants[member].map, self.aligned[member]
        concepts: dict[int, Concept] = {}
        for at in np.argsort(-aligned.signs, kind="stable").tolist():
            if (place := int(aligned.places[at])) >= 0 and place not in concepts:
                named = {"id": place, "name": self.names[place], "group": self.themes[place]}
                concepts[place] = own.concepts[at].replace(**named, scale=None)
        sources, targets = np.divmod(aligned.codes, len(self.names) or 1)
        links = map(Link, sources.tolist(), targets.tolist(), aligned.weights.tolist())
        ordered = tuple(concepts[place] for place in sorted(concepts))
        return CognitiveMap(ordered, self.delayed(links, {member: 1}), own.name)

    def users(self, label: UsedLabel) -> list[str]:
        return [self.participants[place].name for place in label.users]

    def has_group(self, group: str | None) -> bool:
        """Whether anyone is in a group, or with None in the study."""
        return bool(self.participants) and group in (None, *self.groups)

    def find(self, label: str) -> int | None:
        """The place in ``names`` of the concept that a label counts as."""
        return self._place.get(name_key(self.dictionary.meaning(label).concept))

    def index(self, label: str) -> int:
        place = self.find(label)
        if place is None:
            raise UnknownNameError.among("concept", label, self.names)
        return place

    def members(self, group: str | None = None) -> list[int]:
        """The places of a group's participants, or of all, in an order fixed by their content.

        Sums and random draws follow this order, so not even a last digit depends on the order
        in which the maps were given.
        """
        if group is not None and group not in self.groups:
            raise UnknownNameError.among("group", group, self.groups)
        return [
            place for place in self._by_content if group in (None, self.participants[place].group)
        ]

    @cached_property
    def _by_content(self) -> list[int]:
        # Blank cards' codes follow people's names, which pseudonyms change, so sizes lead there.
        by_sizes = any(map(BLANK_CARD.match, self.names))

        def content(place: int) -> tuple[object, ...]:
            participant, aligned = self.participants[place], self.aligned[place]
            arrays = (
                np.sort(aligned.weights if by_sizes else []),
                aligned.held,
                aligned.codes,
                aligned.weights,
            )
            return participant.weight, *(each.tobytes() for each in arrays), participant.name

        return sorted(range(len(self.participants)), key=content)


def labels_told_apart(maps: Iterable[CognitiveMap]) -> dict[str, str]:
    """Someone who has both CO and Co means two things, so one of them needs another label."""
    key, apart = cache(name_key), dict[str, str]()
    for each in maps:
        if len(set(map(key, each.names))) < len(each.names):
            for _, alike in groupby(sorted(map(tidy, each.names), key=lambda n: (key(n), n)), key):
                first, *others = alike
                apart |= {
                    n: f"{n} (not {first})" for n in others if concept_key(n) != concept_key(first)
                }
    return apart


def _wording(own: CognitiveMap, apart: dict[str, str]) -> list[str]:
    """A map's labels, with a word more on those that would be matched and must not be."""
    return [f"{n} ({own.name})" if BLANK_CARD.fullmatch(n) else apart.get(n, n) for n in own.names]


def used_names(cognitive_map: CognitiveMap, names: Sequence[str], linked_only: bool) -> set[str]:
    """Those of a map's labels that count as mentioned."""
    if not linked_only:
        return set(names)
    sources, targets, weights = cognitive_map.link_arrays
    linked = np.union1d(sources[weights != 0], targets[weights != 0])
    return {names[place] for place in linked.tolist()}
