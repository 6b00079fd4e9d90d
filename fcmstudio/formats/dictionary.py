"""The name dictionary as a table: Label, Concept, Relation."""

from collections.abc import Iterable
from typing import NamedTuple

from ..engine.errors import InvalidValueError
from ..engine.monitor import UNWATCHED, Monitor
from ..engine.names import name_key
from ..engine.study.dictionary import Alias, NameDictionary
from .files import PathLike
from .names import bare_key, clean_name
from .table_export import write_table
from .tables import Sheet, read_sheets

SAME, OPPOSITE, LEFT_OUT, DIFFERENT = "same", "opposite", "left out", "different"

_HEADINGS = (
    {"label", "original", "originalname", "old", "oldname", "from", "variant", "alias"},
    {"concept", "countsas", "new", "newname", "to", "standard", "standardname", "mergeinto"},
    {"relation", "sign"},
)
_RELATIONS = {
    **dict.fromkeys(["", SAME, "+", "1", "+1", "1.0"], SAME),
    **dict.fromkeys([OPPOSITE, "-", "-1", "-1.0", "−", "−1"], OPPOSITE),
    **dict.fromkeys(["leftout", "leaveout"], LEFT_OUT),
    DIFFERENT: DIFFERENT,
}
_ROWS_SEARCHED = 40


class _Row(NamedTuple):
    at: int
    label: str
    concept: str
    relation: str


def write_dictionary(
    dictionary: NameDictionary, path: PathLike, labels: Iterable[str] = ()
) -> None:
    """Write CSV or XLSX. ``labels`` adds a row to fill in for each that is not decided yet."""
    rows = [
        (
            each.label,
            each.concept,
            OPPOSITE if each.opposite else SAME if each.concept else LEFT_OUT,
        )
        for each in dictionary.aliases
    ]
    rows += [(label, "", "") for label in labels if label not in dictionary]
    rows.sort(key=lambda row: (name_key(row[1] or row[0]), name_key(row[0])))
    rows += [(*pair, DIFFERENT) for pair in dictionary.different]
    write_table(path, ("Label", "Concept", "Relation"), rows)


def read_dictionary(path: PathLike, *, monitor: Monitor = UNWATCHED) -> NameDictionary:
    """Read the first sheet that has the columns Label and Concept."""
    sheets = read_sheets(path, monitor=monitor)
    for sheet in sorted(sheets, key=lambda sheet: sheet.hidden):
        for index, cells in enumerate(sheet.rows[:_ROWS_SEARCHED]):
            keys = [bare_key(cell) for cell in cells]
            columns = [
                next((at for at, key in enumerate(keys) if key in headings), -1)
                for headings in _HEADINGS
            ]
            if min(columns[:2]) >= 0:
                return _dictionary(sheet, _rows(sheet, index, columns, monitor))
    raise sheets[0].error("a name dictionary needs the column headings Label and Concept.")


def _rows(sheet: Sheet, header: int, columns: list[int], monitor: Monitor) -> list[_Row]:
    rows = []
    for index, cells in sheet.filled_rows(header + 1):
        monitor.check()
        label, concept, word = (clean_name(sheet.cell(index, column)) for column in columns)
        if cells == sheet.rows[header] or not (concept or word):
            continue
        relation = _RELATIONS.get(bare_key(word) if word[:1].isalpha() else word)
        if relation is None:
            options = f"{SAME}, {OPPOSITE}, {LEFT_OUT} or {DIFFERENT}"
            raise sheet.error(f"the relation must be {options}, not “{word}”.", index, columns[2])
        if not label:
            raise sheet.error("the label is missing.", index, columns[0])
        if not concept and relation != LEFT_OUT:
            raise sheet.error(f"the concept for “{label}” is missing.", index, columns[1])
        rows.append(_Row(index, label, "" if relation == LEFT_OUT else concept, relation))
    return rows


def _dictionary(sheet: Sheet, rows: list[_Row]) -> NameDictionary:
    by_label: dict[str, _Row] = {}
    for row in rows:
        if row.relation == DIFFERENT:
            continue
        first = by_label.setdefault(name_key(row.label), row)
        if name_key(first.concept) != name_key(row.concept) or (first.relation != row.relation):
            problem = f"“{row.label}” already has another meaning, in row {first.at + 1}."
            raise sheet.error(problem, row.at)
    # Leaving a concept out comes last, so that it takes along whatever is merged into it.
    ordered = sorted(by_label.values(), key=lambda row: row.relation == LEFT_OUT)
    try:
        dictionary = NameDictionary().extended(
            Alias(row.label, row.concept, row.relation == OPPOSITE) for row in ordered
        )
    except InvalidValueError as error:
        raise sheet.error(str(error)) from error
    for row in ordered:
        label, concept = dictionary.meaning(row.label), dictionary.meaning(row.concept)
        if label.concept and (label.sign != concept.sign) != (row.relation == OPPOSITE):
            problem = f"other rows give “{row.label}” and “{row.concept}” the other relation."
            raise sheet.error(problem, row.at)
    return dictionary.kept_apart((r.label, r.concept) for r in rows if r.relation == DIFFERENT)
