"""A diagram from another program, set out as a list of links.

Every such format is then read as lists are, so the user can choose its columns' roles, give its
words numbers and correct its cells.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...engine import limits
from ...engine.maps import TextNote
from ...engine.phrases import count
from ..names import clean_name, distinct_names
from ..tables.sheet import Origin, Sheet
from .draft import position, quoted, renaming_note


class ListedConcept(NamedTuple):
    #: What the links call it.
    key: str
    name: str
    #: Texts by field: "group", "notes", "x" and so on.
    details: Mapping[str, str]


@dataclass(frozen=True)
class LinkTable(Sheet):
    """The first row holds the headings."""

    kind: str = ""
    concepts: Sequence[ListedConcept] = ()
    #: Fields of the map itself.
    about: Mapping[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()
    problems: Sequence[str] = ()

    def place(self, row: int | None = None, column: int | None = None) -> str:
        whole = f"“{self.file}”" if self.file else "The pasted text"
        return (
            whole
            + f", map “{self.name}”" * bool(self.name)
            + f", row {(row or 0) + 1} of its links" * bool(row)
        )


class LinkTableBuilder:
    """Concepts and links are added under the ids that the file gives them, in any order."""

    def __init__(self, kind: str, origin: Origin) -> None:
        self._kind, self._origin = kind, origin
        self._concepts: dict[str, tuple[str, dict[str, str]]] = {}
        self._links: list[tuple[str, str, Mapping[str, str]]] = []
        self._texts: list[TextNote] = []
        self.notes: list[str] = []
        self.problems: list[str] = []

    @classmethod
    def for_maps(cls, kind: str, file: str, names: Sequence[str]) -> list["LinkTableBuilder"]:
        """One for each map of a file. A lone map goes by the file's name."""
        if not names:
            raise Origin(file).error(f"this {kind} file holds no map.")
        limits.MAPS.check(len(names), f"“{file}”")
        names = distinct_names(names, "Map") if len(names) > 1 else [""]
        return [cls(kind, Origin(file, name)) for name in names]

    def __contains__(self, id: str) -> bool:
        return id in self._concepts

    def concept(self, id: str, name: str, **details: str) -> None:
        if id in self:
            self.problems.append(f"Two concepts have the id {quoted(id)}.")
            return
        limits.CONCEPTS.check(len(self._concepts) + 1, f"{self._origin.place()}, so far,")
        self._concepts[id] = name, details

    def details(self, id: str) -> dict[str, str]:
        return self._concepts[id][1]

    def link(self, cause: str, effect: str, cells: Mapping[str, str]) -> None:
        """``cells`` are by heading."""
        limits.LINKS.check(len(self._links) + 1, f"{self._origin.place()}, so far,")
        self._links.append((cause, effect, cells))

    def text(self, text: str, x: str, y: str) -> None:
        if text.strip() and (at := position(x, y)) and len(self._texts) < limits.CONCEPTS.most:
            self._texts.append(TextNote(len(self._texts), text.strip(), *at))

    def finish(self, **about: Any) -> LinkTable:
        texts = [name for name, _ in self._concepts.values()]
        names = dict(zip(self._concepts, distinct_names(texts, "Unnamed"), strict=True))
        for text, name in zip(texts, names.values(), strict=True):
            if clean_name(text) != name:
                self.notes.append(renaming_note(text, name))
        links = [each for each in self._links if each[0] in names and each[1] in names]
        if loose := len(self._links) - len(links):
            self.notes.append(f"Left out {count(loose, 'arrow')} with an end that is no concept.")
        headings = dict.fromkeys(key for _, _, cells in links for key in cells if cells[key])
        limits.CELLS.check(len(headings) * len(links), self._origin.place())
        rows = [("Cause", "Effect", *headings)]
        rows += [
            (names[cause], names[effect], *(cells.get(key, "").strip() for key in headings))
            for cause, effect, cells in links
        ]
        return LinkTable(
            self._origin.file,
            self._origin.name,
            rows,
            kind=self._kind,
            concepts=[ListedConcept(name, name, self.details(id)) for id, name in names.items()],
            about={"text_notes": tuple(self._texts), **about},
            notes=self.notes,
            problems=self.problems,
        )
