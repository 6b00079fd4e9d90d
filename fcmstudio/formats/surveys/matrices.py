"""One expert's matrix of terms, whose rows are causes unless its corner says otherwise."""

from collections import Counter
from itertools import islice

from ...engine.errors import nearest_name
from ..maps.findings import Area
from ..maps.headings import corner_roles
from ..names import bare_key, clean_name
from ..tables import Sheet
from ..tables.sheet import Row
from .answers import Answers
from .headings import HEAD_ROWS, expert_of, survey_role

_Rows = list[tuple[int, Row]]


def read_matrix(sheet: Sheet, answers: Answers) -> bool:
    """Add the sheet's answers and return True, if it is a matrix with names across the top."""
    filled = list(sheet.filled_rows())
    for at, (top, header) in enumerate(islice(filled[:-1], HEAD_ROWS)):
        below = filled[at + 1 :]
        # A row of answers resembles the column of answers below it, as names would.
        names = [cell for cell in header if cell]
        signs = ("", "+") if at else ("",)
        if 2 * sum(any(answers.is_term(s + name) for s in signs) for name in names) > len(names):
            continue
        side = _side(header, below)
        label_keys = {bare_key(sheet.cell(index, side)) for index, _ in below} - {""}
        # R's write.table leaves out the corner above its row names.
        if side == 0 and bare_key(header[0]) in label_keys and len(below[0][1]) == len(header) + 1:
            header = ("", *header)
        effects = {
            column: cell
            for column, cell in enumerate(header)
            if cell and (column > side or (column < side and bare_key(cell) in label_keys))
        }
        keys = [bare_key(cell) for cell in effects.values() if not _is_remark(cell)] or [""]
        shared = label_keys.intersection(map(bare_key, effects.values()))
        if 2 * len(shared) >= len(keys):
            _add(sheet, answers, top, *_matched(sheet, answers, effects, below, side), side)
            return True
        effects = {column: cell for column, cell in enumerate(header) if cell}
        if _lacks_labels(answers, effects, below):
            rows = range(top + 1, top + 1 + len(effects))
            _add(sheet, answers, top, dict(zip(rows, effects.values(), strict=True)), effects, -1)
            answers.reading.note("The rows have no names, and were read in the columns' order.")
            return True
    return False


def _is_remark(heading: str) -> bool:
    return survey_role(heading) in ("comment", "confidence")


def _side(header: Row, below: _Rows) -> int:
    """The column that most often repeats the names of the header."""
    keys = set(map(bare_key, header)) - {""}
    found = Counter(
        column
        for _, row in below[:20]
        for column, cell in enumerate(row)
        if cell and bare_key(cell) in keys
    )
    return found.most_common(1)[0][0] if found else 0


def _lacks_labels(answers: Answers, effects: dict[int, str], below: _Rows) -> bool:
    """Whether the names stand over a square of terms with nothing down the side."""
    if not len(below) == below[-1][0] - below[0][0] + 1 == len(effects) > 1:
        return False
    first = min(effects)
    starts = [row[first] for _, row in below if len(row) > first and row[first]]
    return not any(any(row[:first]) for _, row in below) and 2 * sum(
        map(answers.is_term, starts)
    ) > len(starts)


def _matched(
    sheet: Sheet, answers: Answers, effects: dict[int, str], below: _Rows, side: int
) -> tuple[dict[int, str], dict[int, str]]:
    """The concept of each row and of each column, spelt as the rows have it."""
    headings = set(map(clean_name, effects.values()))
    heading_keys = Counter(map(bare_key, headings))
    causes = {}
    for index, row in below:
        label = clean_name(sheet.cell(index, side))
        answered = any(row[column] for column in effects if column < len(row))
        if answered and not label:
            answers.reading.problem("The cause is missing.", index, side)
        elif label and (bare_key(label) in heading_keys or answered):
            causes[index] = label
        else:
            answers.reading.note("Left out this row, a remark.", index)
    labels = set(causes.values())
    spelling = {bare_key(label): label for label in sorted(labels - headings)}
    named: dict[int, str] = {}
    for column, cell in effects.items():
        name, key = clean_name(cell), bare_key(cell)
        if name not in labels and heading_keys[key] == 1:
            name = spelling.get(key, name)
        if not _is_remark(cell) or (name in labels and name not in named.values()):
            named[column] = name
    columns = set(map(answers.meant, named.values()))
    without_row = columns - set(map(answers.meant, labels))
    for index, label in list(causes.items()):
        if without_row and answers.meant(label) not in columns:
            del causes[index]
            advice = f"Did you mean “{nearest_name(label, sorted(without_row), cutoff=0)}”?"
            answers.reading.problem(f"No column is headed “{label}”. {advice}", index, side)
    return causes, named | {column: "" for column in effects if column not in named}


def _add(
    sheet: Sheet,
    answers: Answers,
    top: int,
    causes: dict[int, str],
    effects: dict[int, str],
    side: int,
) -> None:
    """``effects`` has an empty name for a column of remarks."""
    ballot, corner = answers.new_ballot(expert_of(sheet, top)), sheet.cell(top, side)
    if swapped := corner_roles(corner) == ["effect", "cause"]:
        text = f"The columns were read as the causes, since the matrix is headed “{corner}”."
        answers.reading.note(text, top, side)

    def link(of_row: str, of_column: str) -> int:
        return answers.link(of_column, of_row) if swapped else answers.link(of_row, of_column)

    for name in filter(None, [*effects.values(), *causes.values()]):
        answers.concept(name)
    for index, cause in causes.items():
        answers.monitor.check()
        for column, cell in enumerate(sheet.rows[index]):
            if cell and (effect := effects.get(column)):
                answers.add(ballot, link(cause, effect), cell, index, column)
            elif column > side and column not in effects and cell and answers.is_term(cell):
                answers.reading.problem("This answer has no heading.", index, column)
        # A remark beside a row is on each of its answers.
        answered = [name for at, name in effects.items() if name and sheet.cell(index, at)]
        for column in (at for at, name in effects.items() if not name and sheet.cell(index, at)):
            kind, text = survey_role(sheet.cell(top, column)), sheet.cell(index, column)
            for effect in answered if kind in ("comment", "confidence") else ():
                ballot.remark(link(cause, effect), kind, text)
            if not answered:
                answers.reading.note(
                    f"Left out “{text}”, which is beside no answer.", index, column
                )
    answers.reading.area = Area(top, frozenset(causes), frozenset([side]), frozenset(effects))
