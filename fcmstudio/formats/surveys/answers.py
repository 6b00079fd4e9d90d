"""Answers as files spell them, gathered until it is known which scale they are on."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ...engine import limits
from ...engine.errors import FormatError
from ...engine.experts import Expert, ExpertPanel, Scale
from ...engine.experts.scale import BLANK, NO_CAUSALITY, spelling_key
from ...engine.monitor import Monitor
from ...engine.names import unused_name
from ...engine.phrases import count, listed
from ..names import clean_name
from ..tables import is_missing
from ..tables.sheet import Origin

_ROW = limits.CONCEPTS.most


class Word(NamedTuple):
    """An answer as written, and where it was first seen."""

    text: str
    #: The "+" or "-" of its column in FCMpy's CSV.
    sign: str
    place: str

    def code(self, scale: Scale) -> int | None:
        signed = scale.find(self.sign + self.text) if self.sign else None
        code = scale.find(self.text) if signed is None else signed
        return NO_CAUSALITY if code is None and self.text.casefold() == "none" else code


@dataclass
class Ballot:
    """One expert's answers: the number of a word, by the number of a link."""

    name: str
    file: str
    words: dict[int, int] = field(default_factory=dict)


class Answers:
    def __init__(self, scales: Sequence[Scale], monitor: Monitor, unnamed: str = "Expert") -> None:
        #: The scales that the words may be on, the likeliest first.
        self.scales = list(scales)
        self.monitor = monitor
        self.notes: list[str] = []
        self._unnamed = unnamed
        self._ballots: list[Ballot] = []
        self._names: list[str] = []
        self._place_of_name: dict[str, int] = {}
        self._words: list[Word] = []
        self._number_of_word: dict[tuple[str, str], int] = {}

    def is_term(self, text: str) -> bool:
        return any(scale.find(text) for scale in self.scales)

    def new_ballot(self, name: str, origin: Origin) -> Ballot:
        limits.EXPERTS.check(len(self._ballots) + 1, f"{origin.place()}, so far,")
        self._ballots.append(Ballot(clean_name(name) or self._unnamed, origin.file))
        return self._ballots[-1]

    def concept(self, text: str) -> int:
        if text not in self._place_of_name:
            name = clean_name(text)
            if name not in self._place_of_name:
                limits.CONCEPTS.check(len(self._names) + 1, "The survey, so far,")
                self._place_of_name[name] = len(self._names)
                self._names.append(name)
            self._place_of_name[text] = self._place_of_name[name]
        return self._place_of_name[text]

    def link(self, cause: str, effect: str) -> int:
        return self.concept(cause) * _ROW + self.concept(effect)

    def add(
        self,
        ballot: Ballot,
        link: int,
        text: str,
        origin: Origin,
        row: int,
        column: int,
        sign: str = "",
    ) -> None:
        number = self._number_of_word.get((text, sign))
        if number is None:
            number = self._number_of_word[text, sign] = len(self._words)
            self._words.append(Word(text, sign, origin.place(row, column)))
        earlier = ballot.words.setdefault(link, number)
        if earlier != number:
            word = self._words[earlier]
            if spelling_key(word.sign + word.text) != spelling_key(sign + text):
                cause, effect = (self._names[end] for end in divmod(link, _ROW))
                raise origin.error(
                    f"“{ballot.name}” answers “{cause}” → “{effect}” twice, with "
                    f"“{word.sign}{word.text}” and “{sign}{text}”. Keep one of them.",
                    row,
                    column,
                )

    def panel(self) -> ExpertPanel:
        scale = min(self.scales, key=self._misfit)
        codes = np.array([self._code(word, scale) for word in self._words], dtype=np.uint8)
        names, places = self._merged_names()
        place_of = np.array(places, dtype=np.intp)
        experts, ballots = [], []
        for name, ballot in self._named_ballots().items():
            self.monitor.check()
            causes, effects = np.divmod(np.fromiter(ballot.words, np.intp), _ROW)
            given = codes[np.fromiter(ballot.words.values(), np.intp)]
            experts.append(Expert(name))
            ballots.append((place_of[causes], place_of[effects], given))
        panel = ExpertPanel.from_ballots(names, experts, scale, ballots)
        return replace(panel, notes=tuple(self.notes))

    def _misfit(self, scale: Scale) -> tuple[int, int]:
        unknown = [word.text for word in self._words[:1000] if word.code(scale) is None]
        return sum(not is_missing(text) for text in unknown), len(unknown)

    def _code(self, word: Word, scale: Scale) -> int:
        code = word.code(scale)
        if code is None and is_missing(word.text):
            self.notes.append(f"Read “{word.text}” as unanswered, first at {word.place}.")
            return BLANK
        if code is None:
            raise FormatError(scale.complaint(word.text, word.place, word.sign))
        if word.sign and scale.values[code] * int(word.sign + "1") < 0:
            raise FormatError(
                f"{word.place}: “{word.text}” contradicts the ({word.sign}) in its heading."
            )
        return code

    def _merged_names(self) -> tuple[list[str], list[int]]:
        """The concepts, and each spelling's place among them.

        Names that differ only in case are one concept, unless one expert answers for both.
        """
        spellings: dict[str, list[int]] = {}
        for place, name in enumerate(self._names):
            spellings.setdefault(name.casefold(), []).append(place)
        first = list(range(len(self._names)))
        if alike := [places for places in spellings.values() if len(places) > 1]:
            used = [
                {end for link in ballot.words for end in divmod(link, _ROW)}
                for ballot in self._ballots
            ]
            for kept, *others in alike:
                if all(len(own & {kept, *others}) < 2 for own in used):
                    for other in others:
                        first[other] = kept
                        self.notes.append(f"Read “{self._names[other]}” as “{self._names[kept]}”.")
        new_place = {old: new for new, old in enumerate(sorted(set(first)))}
        return [self._names[old] for old in new_place], [new_place[old] for old in first]

    def _named_ballots(self) -> dict[str, Ballot]:
        """When everyone returns the whole workbook, each expert's sheet is filled in only one."""
        answered = {ballot.name for ballot in self._ballots if ballot.words}
        named: dict[str, Ballot] = {}
        for ballot in self._ballots:
            name = ballot.name
            if not ballot.words and (name in answered or name in named):
                continue
            if name in named:
                elsewhere = named[name].file != ballot.file
                name = unused_name(f"{name} ({ballot.file})" if elsewhere else name, named)
                self.notes.append(f"A second “{ballot.name}” is named “{name}”.")
            named[name] = ballot
        if silent := [name for name, ballot in named.items() if not ballot.words]:
            self.notes.append(f"{count(len(silent), 'expert')} gave no answers: {listed(silent)}.")
        return named
