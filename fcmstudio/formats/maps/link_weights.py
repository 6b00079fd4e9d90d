"""The weight of each row of a list of links, from all the columns that have a say in it."""

from ...engine.phrases import count
from ..names import bare_key
from ..tables import Sheet, is_missing, parse_number, parse_truth
from .draft import Cell, Draft, StatedWeight, quoted
from .findings import ImportOptions, Reading
from .headings import corner_roles
from .link_roles import ColumnRoles
from .link_table import LinkTable
from .words import Vocabulary, WordMeaning, parse_range

_MAY_BE_KUMU = ("type", "connectiontype")


class LinkWeights:
    def __init__(
        self, reading: Reading, sheet: Sheet, roles: ColumnRoles, options: ImportOptions
    ) -> None:
        self._reading, self._sheet, self._options = reading, sheet, options
        self._kind = sheet.kind if isinstance(sheet, LinkTable) else ""
        self._column, self._cell, self._signs = roles.column, roles.cell, roles.all_with("sign")
        #: Where "less of the cause" and "less of the effect" have a column each, the first.
        self._of_cause = [at for at in self._signs if corner_roles(roles.heading(at)) == ["cause"]]
        self._of_cause *= len(self._signs) == 2 and len(self._of_cause) == 1
        self._has_negatives = roles.has_negative_weights()
        self._words = {}
        for at in [*self._signs, self._column.get("weight")]:
            if at is not None:
                kumu = bare_key(roles.heading(at)) in _MAY_BE_KUMU
                both_ends = True if self._kind == "Kumu" else None if kumu else False
                texts = roles.texts(at)
                self._words[at] = Vocabulary(options.words, texts, at in self._signs, both_ends)
        marked = {
            meaning.sign
            for at in self._signs
            for text in roles.texts(at)
            if text and (meaning := self._words[at].meaning(text))
        }
        #: Where only the negative links are marked, or none, a blank may well mean positive.
        self._blank_is_in_doubt = marked <= {-1} if self._signs else "weight" not in self._column
        self._blanks: list[Cell] = []
        self._sized_blanks: list[Cell] = []

    def read(self, draft: Draft, row: int, ends: tuple[int, int]) -> StatedWeight | None:
        """None if the row is a problem."""
        column = self._column.get("weight")
        text, cell = self._cell(row, "weight"), (row, column)
        number = parse_number(text)
        if number is not None and not self._signs and len(self._column) == 3:
            return StatedWeight(number)
        points = self._points(draft, row, None if number is not None else parse_range(text))
        if points is None:
            return None
        stated = WordMeaning() if number is None else WordMeaning.of_number(number)
        if number is None and points:
            stated = WordMeaning.of_number(points[1] if len(points) == 3 else sum(points) / 2)
        elif number is None and column is not None and self._is_word(column, text):
            if (meaning := draft.word(self._words[column], text)) is None:
                return StatedWeight.of(draft.weight(text, *ends, cell))
            stated = meaning
        said = self._signs_of(draft, row, ends, stated)
        if said is None:
            return None
        sign, size = said
        if sign is None and size is None:
            return self._unsigned(draft, row, ends)
        if sign is None and number is None and not points:
            at = next(at for at in reversed(self._words) if self._sheet.cell(row, at))
            if self._words[at].given(text := self._sheet.cell(row, at)) is None:
                subject = f"The weight of {draft.label(*ends)}"
                draft.unknown_word(text, subject, (row, at), "has no sign")
                return None
        if sign is None and self._signs and not self._has_negatives:
            self._sized_blanks.append((row, self._signs[0]))
        weight = (1 if sign is None else sign) * (self._options.scale if size is None else size)
        if points and weight < 0 <= points[0]:
            points = tuple(-point for point in reversed(points))
        unsized = size is None or bool(parse_truth(self._cell(row, "unsized")))
        return StatedWeight(weight + 0.0, unsized, points)

    def _is_word(self, column: int, text: str) -> bool:
        """A dash or NA stands for nothing, unless it is a sign or the user says otherwise."""
        words = self._words[column]
        known = (
            words.meaning(text) if column in self._signs or words.has_plus else words.given(text)
        )
        return bool(text) and (not is_missing(text) or known is not None)

    def _points(
        self, draft: Draft, row: int, in_one_cell: tuple[float, ...] | None
    ) -> tuple[float, ...] | None:
        """The ends of the row's range, with its peak between them if it is a triangle."""
        texts = [self._cell(row, role) for role in ("low", "mode", "high")]
        if in_one_cell or not any(texts):
            return in_one_cell or ()
        points = parse_range("; ".join(filter(None, texts))) if texts[0] and texts[2] else None
        if points is None:
            text = "A range needs two numbers, the lower first, and any likeliest between them."
            draft.problem(text, (row, self._column.get("low")))
        return points

    def _signs_of(
        self, draft: Draft, row: int, ends: tuple[int, int], stated: WordMeaning
    ) -> WordMeaning | None:
        """What the columns of signs add to the ``stated`` weight."""
        sign, size = stated
        unknown, flip = None, 1
        for column in self._signs:
            text = self._sheet.cell(row, column)
            if not self._is_word(column, text):
                continue
            meaning = draft.word(self._words[column], text)
            if meaning is None:
                unknown = unknown or (text, column)
                continue
            if meaning == WordMeaning() and sign is None:
                return WordMeaning(0, None)
            is_number = self._words[column].given(text) or parse_number(text)
            own = 1 if meaning.sign is None and is_number else meaning.sign
            if column in self._of_cause:
                flip = own or 1
                continue
            if None not in (own, sign) and sign != 0 and own != sign:
                fault = f"{quoted(text)}, contradicts another column"
                draft.problem(f"The sign of {draft.label(*ends)}, {fault}.", (row, column))
                return None
            sign = own if sign is None else sign
            # 1 and -1 are how signs are often written.
            if (
                size is None
                and abs(self._words[column].given(text) or parse_number(text) or 0) != 1
            ):
                size = meaning.size
        if unknown and sign is None and not (self._has_negatives and size):
            subject, cell = f"The sign of {draft.label(*ends)}", (row, unknown[1])
            draft.unknown_word(unknown[0], subject, cell, "we do not know")
            return None
        return WordMeaning(sign and sign * flip, size)

    def _unsigned(self, draft: Draft, row: int, ends: tuple[int, int]) -> StatedWeight | None:
        """A link with neither sign nor size."""
        column = self._column.get("weight", self._column.get("sign"))
        given = self._options.words.get("")
        if given is None and self._kind == "GraphML" and not self._signs:
            given = 1.0  # as networkx and igraph take it
        if given is None and "weight" in self._column and not self._signs and not self._kind:
            weight = draft.weight(self._cell(row, "weight"), *ends, (row, column))
            return None if weight is None else StatedWeight(weight, True)
        self._blanks.append((row, column))
        self._reading.use_word(
            "", None if given is None and self._blank_is_in_doubt else given or 0
        )
        return StatedWeight((given or 0) * self._options.scale, abs(given or 0) in (0, 1))

    def finish(self) -> None:
        """Say what became of the links without a sign."""
        if sized := self._sized_blanks:
            text = f"{count(len(sized), 'link')} with a weight but no sign got a positive one."
            self._reading.note(text, *sized[0])
        if not self._blanks:
            return
        links, weight = count(len(self._blanks), "link"), self._reading.words[""].weight
        if weight is None:
            found = (
                "No link is marked as positive" if self._signs else "No column holds the weights"
            )
            text = f"{found}, so {links} may or may not be positive."
            self._reading.problem(text, *self._blanks[0], "unsigned")
        else:
            outcome = (
                f"got the weight {weight:g}" if weight else "will have no effect until given one"
            )
            self._reading.note(f"{links} had no sign, and {outcome}.", *self._blanks[0])
