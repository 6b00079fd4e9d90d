"""Surveys with a row a link: one answer, experts side by side, or FCMpy's ticks."""

from collections.abc import Iterator
from itertools import islice

from ..names import bare_key, clean_name
from ..tables import Sheet, is_missing, parse_number, parse_truth
from ..tables.sheet import Row
from .answers import Answers, Ballot
from .headings import EXPERT, HEAD_ROWS, REMARKS, expert_of

_CAUSE = {"cause", "from", "source", "antecedent"}
_EFFECT = {"effect", "to", "target", "consequent"}
_ANSWER = {"answer", "term", "opinion", "rating", "vote", "strength", "influence", "weight"}


def read_list(sheet: Sheet, answers: Answers) -> bool:
    """Add the sheet's answers and return True, if it has columns for cause and effect."""
    for top, header in islice(sheet.filled_rows(), HEAD_ROWS):
        keys = [bare_key(cell) for cell in header]
        cause, effect = _column(keys, _CAUSE), _column(keys, _EFFECT)
        if cause is None or effect is None:
            continue
        # A matrix may have concepts with these very names.
        left = min(cause, effect)
        if {header[cause], header[effect]} <= {c for row in sheet.rows[top:] for c in row[:left]}:
            return False
        _List(sheet, answers, top, cause, effect).read(keys)
        return True
    return False


def _column(keys: list[str], names: set[str]) -> int | None:
    return next((column for column, key in enumerate(keys) if key in names), None)


def _is_tick(cell: str) -> bool | None:
    if is_missing(cell):
        return False
    if cell in ("✓", "✔"):
        return True
    truth = parse_truth(cell)
    return {0.0: False, 1.0: True, None: None}.get(parse_number(cell)) if truth is None else truth


class _List:
    def __init__(self, sheet: Sheet, answers: Answers, top: int, cause: int, effect: int) -> None:
        self._sheet, self._answers, self._top = sheet, answers, top
        self._header = sheet.rows[top]
        self._cause, self._effect = cause, effect
        self._ballots: dict[str, Ballot] = {}

    def read(self, keys: list[str]) -> None:
        expert, answer = _column(keys, EXPERT), _column(keys, _ANSWER)
        columns = [
            column
            for column, key in enumerate(keys)
            if key and key not in REMARKS and column not in (self._cause, self._effect, expert)
        ]
        if answer is not None:
            for column in columns:
                if column != answer:
                    self._note(f"left out the column “{self._header[column]}”")
            columns = [answer]
        elif not columns:
            raise self._sheet.error("there is no column for the answers.", self._top)
        ticks = answer is None and self._holds_ticks(columns)
        if answer is None and not ticks:
            self._read_side_by_side(columns)
            return
        only = self._ballot(expert_of(self._sheet, self._top)) if expert is None else None
        for index, row, link in self._links(columns):
            given = [column for column in columns if row[column]]
            if ticks:
                given = self._ticked(given, index, row)
            name = "" if expert is None else clean_name(row[expert])
            if given and not (only or name):
                raise self._sheet.error("the expert's name is missing.", index, expert)
            for column in given:
                text = self._header[column] if ticks else row[column]
                ballot = only or self._ballot(name)
                self._answers.add(ballot, link, text, self._sheet, index, column)

    def _read_side_by_side(self, columns: list[int]) -> None:
        ballots = [self._answers.new_ballot(self._header[each], self._sheet) for each in columns]
        for index, row, link in self._links(columns):
            for column, ballot in zip(columns, ballots, strict=True):
                if row[column]:
                    self._answers.add(ballot, link, row[column], self._sheet, index, column)

    def _note(self, text: str) -> None:
        self._answers.notes.append(f"{self._sheet.place()}: {text}.")

    def _ballot(self, name: str) -> Ballot:
        if name not in self._ballots:
            self._ballots[name] = self._answers.new_ballot(name, self._sheet)
        return self._ballots[name]

    def _holds_ticks(self, columns: list[int]) -> bool:
        """Whether the headings are terms rather than the names of experts."""
        rows = islice(self._sheet.filled_rows(self._top + 1), 1000)
        cells = {self._sheet.cell(index, column) for index, _ in rows for column in columns}
        if any(_is_tick(cell) and not self._answers.is_term(cell) for cell in cells):
            return not any(self._answers.is_term(cell) for cell in cells if _is_tick(cell) is None)
        return 2 * sum(self._answers.is_term(self._header[each]) for each in columns) > len(columns)

    def _ticked(self, columns: list[int], index: int, row: Row) -> list[int]:
        ticks = {column: _is_tick(row[column]) for column in columns}
        for column in (column for column, tick in ticks.items() if tick is None):
            problem = f"“{row[column]}” should be 1 for the chosen term, or else blank."
            raise self._sheet.error(problem, index, column)
        return [column for column, tick in ticks.items() if tick]

    def _links(self, columns: list[int]) -> Iterator[tuple[int, Row, int]]:
        """Each row that names a link: its index, its cells and the link's number."""
        width = len(self._header)
        for index, row in self._sheet.filled_rows(self._top + 1):
            self._answers.monitor.check()
            if row == self._header:
                continue
            for column in range(width, len(row)):
                if self._answers.is_term(row[column]):
                    raise self._sheet.error("this answer has no heading.", index, column)
            row += ("",) * (width - len(row))
            cause, effect = row[self._cause], row[self._effect]
            if cause and effect:
                yield index, row, self._answers.link(cause, effect)
            elif any(row[column] for column in columns):
                missing = ("effect", self._effect) if cause else ("cause", self._cause)
                raise self._sheet.error(f"the {missing[0]} is missing.", index, missing[1])
            else:
                self._note(f"left out row {index + 1}, which names no link")
