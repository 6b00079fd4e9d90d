"""The name dictionary: which of the participants' labels mean the same concept."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from ..arguments import check_fields, check_kind, checks_methods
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


@checks_methods
class NameDictionary(Record, frozen=True, dict=True):
    """Which labels mean the same concept, and the theme of each concept.

    Each method returns a new dictionary. Case and spacing never matter in a label.

    Parameters
    ----------
    aliases
        What each listed label means. Every alias leads straight to its concept.
    different
        Pairs of labels that were judged different, and are not suggested again.
    themes
        Pairs of a concept and its theme. A theme of "" overrides the groups in people's maps.

    Examples
    --------
    >>> names = NameDictionary().merged(["Fish decline"], "Fish stock", opposite=True)
    >>> names.meaning("fish  decline")
    Meaning(concept='Fish stock', sign=-1)
    """

    aliases: tuple[Alias, ...] = ()
    different: tuple[tuple[str, str], ...] = ()
    themes: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        check_fields(self)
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

    @cached_property
    def _themes(self) -> dict[str, str]:
        return {name_key(concept): theme for concept, theme in self.themes}

    def theme(self, label: str) -> str | None:
        """The theme of a label's concept; None if it has not been decided."""
        return self._themes.get(name_key(self.meaning(label).concept or label))

    def with_theme(self, labels: Iterable[str] | str, theme: str) -> "NameDictionary":
        """Put these labels' concepts in a theme, or with "" in none."""
        return self.with_themes((label, theme) for label in several(labels))

    def with_themes(self, pairs: Iterable[tuple[str, str]]) -> "NameDictionary":
        """Give each label's concept a theme. Of two for one concept, the later wins."""
        spellings: dict[str, str] = {}
        by_concept: dict[str, tuple[str, str]] = {}
        for label, theme in pairs:
            concept = self.meaning(_named(label)).concept or tidy(label)
            by_concept[name_key(concept)] = concept, theme
        kept = {
            name_key(pair[0]): pair for pair in self.themes if name_key(pair[0]) not in by_concept
        }
        themes = {
            key: (concept, spellings.setdefault(name_key(theme), tidy(theme)))
            for key, (concept, theme) in (kept | by_concept).items()
        }
        return self.replace(themes=tuple(themes[key] for key in sorted(themes)))

    def _with_aliases(self, aliases: Iterable[Alias]) -> "NameDictionary":
        """Themes follow their concepts. In a merge, that of the concept that remains wins."""
        new = self.replace(aliases=tuple(aliases), themes=())
        freed = (each.label for each in self.aliases if each.label not in new)
        inherited = [(label, theme) for label in freed if (theme := self.theme(label))]
        remains = sorted(self.themes, key=lambda pair: new.meaning(pair[0]).concept == pair[0])
        return new.with_themes([*inherited, *remains])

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
        draft = _AliasDraft(self)
        draft.move(draft.listed(name).concept, tidy(name), new.sign)
        return self._with_aliases(draft.aliases)

    def without_concepts(self, labels: Iterable[str] | str) -> "NameDictionary":
        """Leave labels out of the study, such as cards that are only headings."""
        return self.extended(map(Alias, several(labels)))

    def separated(self, labels: Iterable[str] | str) -> "NameDictionary":
        """These labels mean themselves again. A concept's own label frees all merged into it."""
        keys = {name_key(_named(label)) for label in several(labels)}
        kept = (a for a in self.aliases if keys.isdisjoint(map(name_key, (a.label, a.concept))))
        return self._with_aliases(kept)

    def kept_apart(self, pairs: Iterable[tuple[str, str]]) -> "NameDictionary":
        """Record that the labels of each pair are different concepts."""
        added = (sorted((tidy(_named(a)), tidy(_named(b)))) for a, b in pairs)
        different = {*self.different, *((first, second) for first, second in added)}
        return self.replace(different=tuple(sorted(different)))

    def extended(self, aliases: Iterable[Alias]) -> "NameDictionary":
        """Apply aliases in turn. Chains (A means B, B means C) are followed in any order."""
        draft = _AliasDraft(self)
        for alias in aliases:
            draft.add(alias)
        return self._with_aliases(draft.aliases)

    def updated(self, other: "NameDictionary") -> "NameDictionary":
        """With another dictionary's decisions too. It wins for the labels that it lists."""
        check_kind(other, NameDictionary, "other")
        freed = (
            alias.label
            for alias in other.aliases
            if name_key(self.meaning(alias.label).concept) != name_key(alias.label)
        )
        merged = self.separated(freed).extended(other.aliases)
        return merged.kept_apart(other.different).with_themes(other.themes)


def _named(label: str) -> str:
    if not isinstance(label, str) or not label.strip():
        raise InvalidValueError(f"A concept needs some text as its name, not {label!r}.", "name")
    return label


class _AliasDraft:
    """A dictionary being changed."""

    def __init__(self, dictionary: NameDictionary) -> None:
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

    @property
    def aliases(self) -> list[Alias]:
        return [self._aliases[key] for key in sorted(self._aliases)]
