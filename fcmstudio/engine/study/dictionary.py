"""The name dictionary: which of the participants' labels mean the same concept."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from ..errors import InvalidValueError
from ..names import name_key, several, tidy
from ..record import Record


class Meaning(NamedTuple):
    """The concept that a label stands for ("" if left out); ``sign`` is -1 for its opposite."""

    concept: str
    sign: int = 1


class Alias(Record, frozen=True):
    """``label`` means ``concept``, or its opposite. With no concept, the label is left out."""

    label: str
    concept: str = ""
    opposite: bool = False


class NameDictionary(Record, frozen=True, dict=True):
    """Immutable. Every alias leads straight to its concept, so there are no chains to follow.

    >>> names = NameDictionary().merged(["Fish decline"], "Fish stock", opposite=True)
    >>> names.meaning("fish  decline")
    Meaning(concept='Fish stock', sign=-1)
    """

    aliases: tuple[Alias, ...] = ()
    #: Pairs of labels that were judged different, and are not suggested again.
    different: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        meanings = self._meanings
        if "" in meanings:
            raise InvalidValueError("A label in the name dictionary is blank.")
        if len(meanings) < len(self.aliases):
            raise InvalidValueError("The name dictionary has a label twice.")
        for alias in self.aliases:
            if alias.concept and meanings.get(name_key(alias.concept)) != (alias.concept, 1):
                raise InvalidValueError(
                    f"In the name dictionary “{alias.label}” leads to “{alias.concept}”, "
                    "which is not listed as a concept of its own."
                )

    @cached_property
    def _meanings(self) -> dict[str, Meaning]:
        return {
            name_key(alias.label): Meaning(alias.concept, -1 if alias.opposite else 1)
            for alias in self.aliases
        }

    def __contains__(self, label: str) -> bool:
        return name_key(label) in self._meanings

    def meaning(self, label: str) -> Meaning:
        """A label that is not listed means itself."""
        return self._meanings.get(name_key(label)) or Meaning(tidy(label))

    def merged(
        self, labels: Iterable[str] | str, into: str, opposite: bool = False
    ) -> "NameDictionary":
        """``labels``, and all that is merged with them, now mean ``into`` or its opposite."""
        return self.extended(Alias(label, _named(into), opposite) for label in several(labels))

    def renamed(self, label: str, name: str) -> "NameDictionary":
        """Give a label's concept another name. Taking another concept's name merges the two."""
        old, new = self.meaning(label), self.meaning(_named(name))
        if not old.concept or name_key(old.concept) != name_key(new.concept):
            return self.merged(old.concept or label, name)
        draft = _Draft(self)
        draft.move(draft.listed(name).concept, tidy(name), new.sign)
        return draft.finished()

    def without_concepts(self, labels: Iterable[str] | str) -> "NameDictionary":
        """Leave labels out of the study, such as cards that are only headings."""
        return self.extended(map(Alias, several(labels)))

    def separated(self, labels: Iterable[str] | str) -> "NameDictionary":
        """These labels mean themselves again. A concept's own label frees all merged into it."""
        keys = set(map(name_key, several(labels)))
        kept = (a for a in self.aliases if keys.isdisjoint(map(name_key, (a.label, a.concept))))
        return NameDictionary(tuple(kept), self.different)

    def kept_apart(self, pairs: Iterable[tuple[str, str]]) -> "NameDictionary":
        """Record that the labels of each pair are different concepts."""
        added = (sorted((tidy(_named(a)), tidy(_named(b)))) for a, b in pairs)
        different = {*self.different, *((first, second) for first, second in added)}
        return NameDictionary(self.aliases, tuple(sorted(different)))

    def extended(self, aliases: Iterable[Alias]) -> "NameDictionary":
        """Apply aliases in turn. Chains (A means B, B means C) are followed in any order."""
        draft = _Draft(self)
        for alias in aliases:
            draft.add(alias)
        return draft.finished()

    def updated(self, other: "NameDictionary") -> "NameDictionary":
        """With another dictionary's decisions too. It wins for the labels that it lists."""
        freed = (
            alias.label
            for alias in other.aliases
            if name_key(self.meaning(alias.label).concept) != name_key(alias.label)
        )
        return self.separated(freed).extended(other.aliases).kept_apart(other.different)


def _named(label: str) -> str:
    if not isinstance(label, str) or not label.strip():
        raise InvalidValueError(f"A concept needs some text as its name, not {label!r}.", "name")
    return label


class _Draft:
    """A dictionary being changed."""

    def __init__(self, dictionary: NameDictionary) -> None:
        self._different = dictionary.different
        self._aliases: dict[str, Alias] = {}
        self._members: dict[str, set[str]] = {}
        for alias in dictionary.aliases:
            self._put(alias)

    def _put(self, alias: Alias) -> None:
        key = name_key(alias.label)
        if key in self._aliases:
            self._members[self._aliases[key].concept].discard(key)
        self._aliases[key] = alias
        self._members.setdefault(alias.concept, set()).add(key)

    def listed(self, label: str) -> Alias:
        """A label's alias. One that is new or was left out becomes a concept of its own."""
        key = name_key(_named(label))
        if key not in self._aliases or not self._aliases[key].concept:
            self._put(Alias(tidy(label), tidy(label)))
        return self._aliases[key]

    def move(self, concept: str, to: str, sign: int) -> None:
        for key in list(self._members[concept]):
            alias = self._aliases[key]
            self._put(Alias(alias.label, to, bool(to) and alias.opposite != (sign < 0)))

    def add(self, alias: Alias) -> None:
        source = self.listed(alias.label)
        is_head = name_key(source.concept) == name_key(source.label)
        if not alias.concept:
            if is_head:
                self.move(source.concept, "", 1)
            else:
                self._put(Alias(source.label))
            return
        target = self.listed(alias.concept)
        flips = source.opposite ^ target.opposite ^ alias.opposite
        if source.concept != target.concept:
            self.move(source.concept, target.concept, -1 if flips else 1)
        elif source is target:
            if flips:
                raise InvalidValueError(f"“{source.label}” cannot be its own opposite.")
            if is_head:
                self.move(source.concept, tidy(alias.concept), 1)
        elif flips:
            turned = target if is_head else source
            self._put(Alias(turned.label, turned.concept, not turned.opposite))

    def finished(self) -> NameDictionary:
        return NameDictionary(
            tuple(self._aliases[key] for key in sorted(self._aliases)), self._different
        )
