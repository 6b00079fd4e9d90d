"""What each column of a list of links holds: by the user's choice, its heading or its cells."""

from collections import Counter
from collections.abc import Mapping
from itertools import islice

from ..names import bare_key
from ..tables import Sheet, column_letters, is_missing, parse_number, parse_truth
from .draft import quoted
from .findings import Reading
from .headings import link_role, may_hold_signs
from .link_columns import WIDEST, LinkColumns, chosen_roles
from .link_table import LinkTable
from .words import directions, is_marks, parse_range, strength, usual_meaning

#: The role of what a diagram shows on its links, where that gives no sign.
_DRAWN = {"Label": "notes", "Line": "ignore"}
#: The roles that several columns may have.
SHARED_ROLES = ("sign", "notes", "ignore")
_MOST_KINDS, _WORDS_JUDGED = 12, 200


class ColumnRoles:
    """Gives every column below the header a role, and says where it had to judge."""

    def __init__(
        self, reading: Reading, sheet: Sheet, columns: LinkColumns, chosen: Mapping[str, str]
    ) -> None:
        self._reading, self._sheet, self._header = reading, sheet, columns.header
        self._headings = () if columns.header is None else sheet.rows[columns.header][:WIDEST]
        self._chosen = chosen_roles(self._headings, chosen)
        self._columns, self._is_diagram = columns, isinstance(sheet, LinkTable)
        self._texts: dict[int, Counter[str]] = {}
        self.roles = self._chosen | {columns.cause: "cause", columns.effect: "effect"}
        self._find()
        #: The column that has each role.
        self.column = {role: at for at, role in self.roles.items()}

    def cell(self, row: int, role: str) -> str:
        return self._sheet.cell(row, self.column.get(role, -1))

    def all_with(self, role: str) -> list[int]:
        return [at for at, each in self.roles.items() if each == role]

    def texts(self, column: int) -> Counter[str]:
        """How often each text stands in a column, on the rows that are links."""
        if column not in self._texts:
            last = max(self._columns.cause, self._columns.effect)
            self._texts[column] = Counter(
                row[column] if column < len(row) else ""
                for row in self._sheet.rows[self._columns.first_row :]
                if len(row) > last and row[self._columns.cause] and row[self._columns.effect]
                if row != self._headings
            )
        return self._texts[column]

    def heading(self, column: int) -> str:
        return self._headings[column] if column < len(self._headings) else ""

    def _label(self, column: int) -> str:
        return quoted(self.heading(column)) if self.heading(column) else column_letters(column)

    def _give(self, column: int, role: str, what: str) -> None:
        self.roles[column] = role
        if link_role(self.heading(column)) != role and not self._is_diagram:
            text = f"The column {self._label(column)} was read as {what}."
            self._reading.note(text, self._header, column)

    def _has(self, *roles: str) -> bool:
        return not set(roles).isdisjoint(self.roles.values())

    def _find(self) -> None:
        width = self._end_of_list(len(self._headings) or min(self._sheet.width, WIDEST))
        if self._columns.guessed:
            cause, effect = map(self._label, self._columns[1:3])
            text = f"The column {cause} was read as the causes, and {effect} as the effects."
            self._reading.note(text, self._header, self._columns.cause)
        self._by_headings(width)
        free = [at for at in range(width) if at not in self.roles and any(self.texts(at))]
        for column in free:
            self._by_words(column)
        self._by_numbers([at for at in free if at not in self.roles])
        self._ask_about_kinds([at for at in free if at not in self.roles])
        for column in (at for at in range(width) if at not in self.roles):
            if self._is_diagram and (heading := self.heading(column)) in _DRAWN:
                self.roles[column] = _DRAWN[heading]
            elif column in free:
                self._leave_out(column)

    def _leave_out(self, column: int) -> None:
        """Where no link is negative, negative numbers or two recurring words may be the signs."""
        self.roles[column], label, texts = "ignore", self._label(column), self.texts(column)
        numbers = self._numbers(column)
        words = [each for each in texts if parse_truth(each) is None]
        may_be_signs = min(numbers) < 0 if numbers else len(words) == 2 < self._filled(column)
        if may_be_signs and not self._is_signed():
            text = f"The column {label} may hold the signs. Say what it holds."
            self._reading.problem(text, self._header, column, "column")
        else:
            self._reading.note(f"Left out the column {label}.", self._header, column)

    def _end_of_list(self, width: int) -> int:
        """Where the headings of cause and effect come again, another list stands beside it."""
        left, right = sorted(self._columns[1:3])
        for column in range(right + 1, width):
            pairs = (left, column), (right, column + right - left)
            if all(self.heading(own) == self.heading(again) != "" for own, again in pairs):
                if column in self._chosen:
                    self._reading.note("Left out the second list.", self._header, column)
                else:
                    text = "A second list starts here. Move it below the first, or to a new sheet."
                    self._reading.problem(text, self._header, column, "list")
                return column
        return width

    def _by_headings(self, width: int) -> None:
        # "Weight" beats "Value", wherever it stands.
        for column in sorted(range(width), key=lambda at: bare_key(self.heading(at)) != "weight"):
            role = link_role(self.heading(column))
            is_blank = role in ("weight", "sign") and width > 3 and not any(self.texts(column))
            if not role or column in self.roles or is_blank:
                continue
            if (
                role in ("weight", "notes")
                and self._holds_signs(column)
                and not self._sizes(column)
            ):
                self.roles[column] = "sign"
            elif role in SHARED_ROLES or not self._has(role):
                self.roles[column] = role
        if not (self._has("low") and self._has("high")):
            for column, role in list(self.roles.items()):
                if role in ("low", "mode", "high") and column not in self._chosen:
                    del self.roles[column]

    def _filled(self, column: int) -> int:
        return self.texts(column).total() - self.texts(column)[""]

    def _holds_signs(self, column: int) -> bool:
        """Dashes alone may only stand for blanks, and N for "no"."""
        signs = {
            text: times
            for text, times in self.texts(column).most_common(_WORDS_JUDGED)
            if parse_number(text) is None
            and (is_marks(text) or ((found := usual_meaning(text)) and found.sign))
        }
        likely = may_hold_signs(self.heading(column))
        if all(is_missing(text) or text.casefold() in ("n", "s") for text in signs):
            numbers = any(parse_number(text) is not None for text in self.texts(column))
            return bool(signs) and likely and not numbers and len(self.texts(column)) < 3
        if likely and link_role(self.heading(column)) != "weight":
            return True
        return 2 * sum(signs.values()) > self._filled(column)

    def _sizes(self, column: int) -> int:
        """How many cells give a size."""
        return sum(
            times
            for text, times in self.texts(column).most_common(_WORDS_JUDGED)
            if ((found := usual_meaning(text)) and found.size) or parse_range(text)
        )

    def _by_words(self, column: int) -> None:
        words = filter(None, islice(self.texts(column), 20))
        if all(map(directions, words)) and not self._has("direction"):
            self.roles[column] = "direction"
        elif self._holds_signs(column):
            self._give(column, "sign", "the signs")
        elif not self._numbers(column) and 2 * self._sizes(column) > self._filled(column):
            # "High" under another heading may rate the evidence instead.
            ranges = any(map(parse_range, self.texts(column)))
            likely = may_hold_signs(self.heading(column)) or not self.heading(column)
            if not self._has("weight") and (ranges or likely):
                self._give(column, "weight", "the weights")

    def _numbers(self, column: int) -> set[float]:
        """A column's numbers, if it holds little else."""
        texts = self.texts(column)
        numbers = {text: number for text in texts if (number := strength(text)) is not None}
        mostly = 2 * sum(texts[text] for text in numbers) > self._filled(column)
        return set(numbers.values()) if mostly else set()

    def _is_signed(self) -> bool:
        return self._has("sign") or self.has_negative_weights()

    def has_negative_weights(self) -> bool:
        weights = [at for at, role in self.roles.items() if role in ("weight", "low")]
        return any(
            text.startswith(("-", "−", "("))
            or ((found := usual_meaning(text)) and found.sign == -1)
            for at in weights
            for text in self.texts(at)
            if not text[:1].isdecimal() and not is_missing(text)
        )

    def _by_numbers(self, free: list[int]) -> None:
        numeric = {at: numbers for at in free if (numbers := self._numbers(at))}
        signed = [at for at, numbers in numeric.items() if -1 in numbers]
        signs = [at for at in signed if numeric[at] <= {-1, 0, 1}]
        # Where several columns could be the signs, they are asked about.
        if len(signed) == len(signs) == 1 and not self._is_signed():
            self._give(signs[0], "sign", "the signs")
        after = max(self._columns.cause, self._columns.effect)
        likely = [
            at
            for at, numbers in numeric.items()
            if at not in self.roles and not bare_key(self.heading(at)).endswith("id")
            if (max(map(abs, numbers)) <= 1 and not all(each.is_integer() for each in numbers))
            or (not self._has("sign") and not self._is_diagram and (at > after or min(numbers) < 0))
        ]
        if len(likely) == 1 and not self._has("weight", "low"):
            self._give(likely[0], "weight", "the weights")

    def _ask_about_kinds(self, free: list[int]) -> None:
        """Where nothing else gives a sign, words that we do not know may. They are asked about."""
        for column in sorted(free, key=lambda at: bare_key(self.heading(at)) == "line"):
            kinds = len(self.texts(column))
            fits = 1 < kinds <= _MOST_KINDS or (kinds > 1 and not self._has("weight"))
            likely = may_hold_signs(self.heading(column)) or self._header is None
            coded = kinds < 4 or not self._numbers(column)
            if fits and likely and coded and not self._is_signed():
                self.roles[column] = "sign"
