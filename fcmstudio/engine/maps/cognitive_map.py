"""The immutable map."""

import copy
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from .. import limits
from ..arguments import check_kind
from ..arrays import Bools, Floats, Ints, finite_array, read_only
from ..errors import InvalidValueError, UnknownNameError
from ..frames import columns_by_name, name_list, square_by_name
from ..names import check_distinct, several
from ..phrases import count
from ..record import Record
from .elements import Concept, Link, LinkKey, TextNote, checked_number, delay_shares


class LinkArrays(NamedTuple):
    """One entry for each of a map's links. The ends are places in the concept order."""

    sources: Ints
    targets: Ints
    weights: Floats


class DelayedParts(NamedTuple):
    """One entry for each part of a link that acts after a delay of its own, which may be 0."""

    #: Places in the map's links.
    links: Ints
    delays: Ints
    weights: Floats
    #: Its share of a change in the link's weight.
    shares: Floats


class CognitiveMap(Record, frozen=True, dict=True):
    """Concepts joined by signed, weighted links. Every edit returns a new map.

    Arrays are in concept order, and ``weights[i, j]`` is the effect of concept i on concept j.

    Parameters
    ----------
    concepts, links
        Links name their ends by the concepts' ids. ``from_matrix`` is often handier.
    name, author, notes
        Free text.
    groups
        Group names in the order that gives them their colours. Those in use are added.
    group_colours
        Pairs of a group and ``"#rrggbb"``, for groups whose colour was chosen.
    text_notes
        Text placed on the canvas.

    Examples
    --------
    >>> m = CognitiveMap.from_matrix(["A", "B"], [[0, -0.3], [0.5, 0]])
    >>> m.with_weight("A", "B", 0.7).weight("A", "B")
    0.7
    """

    concepts: tuple[Concept, ...] = ()
    links: tuple[Link, ...] = ()
    name: str = "Map"
    author: str = ""
    notes: str = ""
    groups: tuple[str, ...] = ()
    group_colours: tuple[tuple[str, str], ...] = ()
    text_notes: tuple[TextNote, ...] = ()

    def __post_init__(self) -> None:
        for parts, kind in ((self.concepts, Concept), (self.links, Link)):
            if not isinstance(parts, Collection) or not all(
                isinstance(each, kind) for each in islice(parts, 1)
            ):
                raise InvalidValueError(
                    "A map is made of Concept and Link objects. For names and a matrix of "
                    "weights, use CognitiveMap.from_matrix."
                )
        limits.CONCEPTS.check(len(self.concepts), "The map")
        limits.LINKS.check(len(self.links), "The map")
        groups = dict.fromkeys([*self.groups, *(concept.group for concept in self.concepts)])
        msgspec.structs.force_setattr(self, "groups", tuple(filter(None, groups)))
        msgspec.structs.force_setattr(self, "concepts", tuple(self.concepts))
        msgspec.structs.force_setattr(self, "links", tuple(self.links))
        colours = {group: colour for group, colour in self.group_colours if group in groups}
        for colour in colours.values():
            if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
                raise InvalidValueError(f"A group's colour is written #rrggbb, not {colour!r}.")
        msgspec.structs.force_setattr(self, "group_colours", tuple(colours.items()))
        msgspec.structs.force_setattr(self, "text_notes", tuple(self.text_notes))
        self._check_identities()

    def _check_identities(self) -> None:
        check_distinct(self.names, "a concept")
        ids = self.index_of_id
        if len(ids) < len(self.concepts):
            raise InvalidValueError("Two concepts have the same id.")
        if "link_arrays" not in vars(self):  # which an edit hands on only if the ends stand
            ends = {link.source for link in self.links} | {link.target for link in self.links}
            if missing := ends - ids.keys():
                raise InvalidValueError(
                    f"A link ends at concept id {min(missing)}, which is missing."
                )
        if len(self.index_of_link) < len(self.links):
            key = Counter(link.key for link in self.links).most_common(1)[0][0]
            raise InvalidValueError(f"The link {self.link_label(key)} is there twice.")

    def __repr__(self) -> str:
        sizes = f"{count(len(self.concepts), 'concept')}, {count(len(self.links), 'link')}"
        return f"<CognitiveMap {self.name!r}: {sizes}>"

    @classmethod
    def from_matrix(
        cls,
        names: Iterable[str],
        weights: ArrayLike,
        initial: ArrayLike | None = None,
        external: Iterable[str] = (),
        name: str = "Map",
    ) -> "CognitiveMap":
        """A map from a square matrix whose rows are causes.

        Parameters
        ----------
        names
            One for each concept, all different.
        weights
            From -1 to 1; 0 draws no link. A labelled frame is matched by the names.
        initial
            The start values; 1 by default.
        external
            The names of concepts that keep their start values.
        name
            Of the map.
        """
        names = [str(each) if isinstance(each, str) else each for each in name_list(names)]
        size = len(names)
        limits.CONCEPTS.check(size, "The map")
        weights = square_by_name(weights, names, "Weights")
        initial = columns_by_name(initial, names, "Starts")
        matrix = finite_array(weights if size else np.zeros((0, 0)), "Weights", (size, size))
        starts = np.ones(size) if initial is None else finite_array(initial, "Starts", (size,))
        check_kind(external, Iterable, "external")
        held = set(several(external))
        for unknown in held.difference(names):
            raise UnknownNameError.among("concept", unknown, names)
        limits.LINKS.check(int(np.count_nonzero(matrix)), "The map")
        sources, targets = matrix.nonzero()
        sizes = matrix[sources, targets]
        for link in np.flatnonzero(np.abs(sizes) > 1)[:1]:
            ends = f"“{names[sources[link]]}” → “{names[targets[link]]}”"
            checked_number(sizes[link], f"The weight of {ends}", 1)
        return cls(
            tuple(
                Concept(index, label, start, label in held)
                for index, (label, start) in enumerate(zip(names, starts.tolist(), strict=True))
            ),
            tuple(map(Link, sources.tolist(), targets.tolist(), sizes.tolist())),
            name,
        )

    # Arrays

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(concept.name for concept in self.concepts)

    @cached_property
    def ids(self) -> tuple[int, ...]:
        return tuple(concept.id for concept in self.concepts)

    @cached_property
    def initial(self) -> Floats:
        return read_only(np.array([concept.initial for concept in self.concepts], dtype=float))

    @cached_property
    def external(self) -> Bools:
        return read_only(np.array([concept.external for concept in self.concepts], dtype=bool))

    @cached_property
    def biases(self) -> Floats:
        return read_only(np.array([concept.bias for concept in self.concepts], dtype=float))

    @cached_property
    def has_biases(self) -> bool:
        return bool(self.biases.any())

    @cached_property
    def _own_slopes(self) -> Floats:
        return np.array([concept.slope or 0 for concept in self.concepts], dtype=float)

    def slopes(self, default: float) -> Floats:
        """Each concept's own slope, or ``default`` where it has none."""
        return np.where(self._own_slopes, self._own_slopes, default)

    @cached_property
    def longest_delay(self) -> int:
        return max((len(link.delays) - 1 for link in self.links if link.delays), default=0)

    @cached_property
    def link_arrays(self) -> LinkArrays:
        place = self.index_of_id
        return LinkArrays(
            read_only(np.array([place[link.source] for link in self.links], dtype=np.intp)),
            read_only(np.array([place[link.target] for link in self.links], dtype=np.intp)),
            read_only(np.array([link.weight for link in self.links], dtype=float)),
        )

    @cached_property
    def delayed_parts(self) -> DelayedParts:
        entries = []
        for place, link in enumerate(self.links):
            parts = link.delays or (link.weight,)
            for delay, (part, share) in enumerate(zip(parts, delay_shares(parts), strict=True)):
                if share:
                    entries.append((place, delay, part, share))
        links, delays, weights, shares = np.reshape(entries, (-1, 4)).T
        return DelayedParts(links.astype(np.intp), delays.astype(np.intp), weights, shares)

    @property
    def link_sizes(self) -> Floats:
        """Each link's absolute weight, with its delays counted apart so that none cancel."""
        if not self.longest_delay:
            return np.abs(self.link_arrays.weights)
        parts = self.delayed_parts
        return np.asarray(np.bincount(parts.links, np.abs(parts.weights)), dtype=float)

    @property
    def live_links(self) -> Bools:
        """The links that carry anything. One whose delays add up to 0 still does."""
        return self.link_sizes > 0

    @property
    def weights(self) -> Floats:
        """A new dense matrix. It is not kept, because the undo history holds many maps."""
        sources, targets, weights = self.link_arrays
        matrix = np.zeros((len(self.concepts), len(self.concepts)))
        matrix[sources, targets] = weights
        return matrix

    # Real units

    @cached_property
    def has_scales(self) -> bool:
        return any(concept.scale for concept in self.concepts)

    @cached_property
    def scale_factors(self) -> Floats:
        """What a change of one level is in each concept's real units; 1 without a scale."""
        factors = [each.scale.factor if each.scale else 1.0 for each in self.concepts]
        return read_only(np.array(factors))

    @cached_property
    def _real_zeros(self) -> Floats:
        return np.array([concept.to_real(0.0) for concept in self.concepts])

    def to_real(self, levels: ArrayLike) -> Floats:
        """Levels, with concepts along the last axis, in each concept's real units."""
        ordered = np.asarray(columns_by_name(levels, self.names, "Levels"), dtype=float)
        return np.asarray(self._real_zeros + self.scale_factors * ordered)

    def from_real(self, values: ArrayLike) -> Floats:
        """The levels that stand for values in real units."""
        ordered = np.asarray(columns_by_name(values, self.names, "Values"), dtype=float)
        return np.asarray((ordered - self._real_zeros) / self.scale_factors)

    # Look-ups

    @cached_property
    def _index_of_name(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.names)}

    @cached_property
    def index_of_id(self) -> dict[int, int]:
        return {concept_id: index for index, concept_id in enumerate(self.ids)}

    @cached_property
    def index_of_link(self) -> dict[LinkKey, int]:
        return {(link.source, link.target): index for index, link in enumerate(self.links)}

    def forget_look_ups(self) -> None:
        """Free the cached indexes and arrays of a map that only the undo history still holds."""
        vars(self).clear()

    def index(self, name: str) -> int:
        """The place of a concept in the arrays. Spaces around the name do not matter."""
        for spelling in (name, " ".join(str(name).split())):
            if isinstance(spelling, str) and spelling in self._index_of_name:
                return self._index_of_name[spelling]
        raise UnknownNameError.among("concept", name, self.names)

    def id_of(self, name: str) -> int:
        return self.concepts[self.index(name)].id

    def concept(self, concept_id: int) -> Concept:
        return self.concepts[self.index_of_id[concept_id]]

    def link(self, key: LinkKey) -> Link | None:
        index = self.index_of_link.get(key)
        return None if index is None else self.links[index]

    def link_label(self, key: LinkKey) -> str:
        return f"{self.concept(key[0]).name} → {self.concept(key[1]).name}"

    def weight(self, source: str, target: str) -> float:
        """The effect of ``source`` on ``target``; 0 where there is no link."""
        link = self.link((self.id_of(source), self.id_of(target)))
        return link.weight if link else 0.0

    @property
    def next_id(self) -> int:
        return max(self.ids, default=-1) + 1

    # Edits by name

    def with_weight(self, source: str, target: str, weight: float) -> "CognitiveMap":
        weight = checked_number(weight, f"The weight of “{source}” → “{target}”", 1, "weight")
        return self.with_link_weights({(self.id_of(source), self.id_of(target)): weight})

    def with_weights(self, weights: ArrayLike) -> "CognitiveMap":
        """The same concepts with a new matrix. Links that stay keep their notes."""
        ids = self.ids
        changed = dict.fromkeys(self.index_of_link, 0.0)
        for link in CognitiveMap.from_matrix(self.names, weights).links:
            changed[ids[link.source], ids[link.target]] = link.weight
        return self.with_link_weights(changed)

    def with_initial(self, values: Mapping[str, float]) -> "CognitiveMap":
        check_kind(values, Mapping, "values")
        return self.with_concepts(
            self.concepts[self.index(name)].replace(initial=value) for name, value in values.items()
        )

    def with_external(self, names: Sequence[str]) -> "CognitiveMap":
        """The same map with exactly these concepts external."""
        held = set(map(self.id_of, several(names)))
        return self.with_concepts(each.replace(external=each.id in held) for each in self.concepts)

    # Edits by id

    def _with_same_ends(self, weights: Floats, **changes: Any) -> "CognitiveMap":
        """``replace`` where every link keeps its place and ends, so none need be walked."""
        edited = copy.copy(self)
        for field, value in changes.items():
            msgspec.structs.force_setattr(edited, field, value)
        edited.forget_look_ups()
        arrays = self.link_arrays._replace(weights=read_only(weights))
        vars(edited).update(index_of_link=self.index_of_link, link_arrays=arrays)
        if "links" not in changes:
            vars(edited).update(longest_delay=self.longest_delay)
        edited.__post_init__()
        return edited

    def with_concepts(self, concepts: Iterable[Concept]) -> "CognitiveMap":
        """Replace the concepts with these ids, and append those that are new."""
        by_id = dict(zip(self.ids, self.concepts, strict=True))
        by_id.update((concept.id, concept) for concept in concepts)
        return self._with_same_ends(self.link_arrays.weights, concepts=tuple(by_id.values()))

    def with_links(self, links: Iterable[Link]) -> "CognitiveMap":
        """Replace the links with these ends, and append those that are new."""
        kept, weights, added = list(self.links), self.link_arrays.weights.copy(), {}
        for link in links:
            if (place := self.index_of_link.get(link.key)) is None:
                added[link.key] = link
            else:
                kept[place], weights[place] = link, link.weight
        if added:
            return self.replace(links=(*kept, *added.values()))
        return self._with_same_ends(weights, links=tuple(kept))

    def with_link_weights(self, weights: Mapping[LinkKey, float]) -> "CognitiveMap":
        """Set weights. A weight of 0 keeps a link that is drawn, and draws no new one."""
        links = []
        for key, weight in weights.items():
            if link := self.link(key):
                links.append(link.with_weight(weight))
            elif weight != 0:
                links.append(Link(*key, weight))
        return self.with_links(links)

    def with_positions(self, positions: Mapping[int, tuple[float, float]]) -> "CognitiveMap":
        return self.with_concepts(
            self.concept(concept_id).replace(x=x, y=y) for concept_id, (x, y) in positions.items()
        )

    def without(
        self, concepts: Iterable[int] = (), links: Iterable[LinkKey] = ()
    ) -> "CognitiveMap":
        """Remove links, and concepts with all their links."""
        gone, gone_links = set(concepts), set(links)
        return self.replace(
            concepts=tuple(concept for concept in self.concepts if concept.id not in gone),
            links=tuple(
                link
                for link in self.links
                if link.source not in gone
                and link.target not in gone
                and link.key not in gone_links
            ),
        )
