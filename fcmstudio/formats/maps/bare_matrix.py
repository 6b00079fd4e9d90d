"""A square of numbers without any names, as MATLAB and NumPy save a matrix."""

from itertools import islice

from ...engine import limits
from ...engine.monitor import Monitor
from ...project import MapEntry
from ..tables import Sheet, parse_number
from ..tables.sheet import filled_cells
from .draft import NO_LINK, Draft
from .findings import Area, ImportOptions, Reading


def read_bare_matrix(
    sheet: Sheet, options: ImportOptions, name: str, monitor: Monitor
) -> Reading | None:
    """None if the sheet holds anything else."""
    rows = dict(islice(sheet.filled_rows(), limits.CONCEPTS.most + 1))
    first = next(iter(rows.values()), ())
    columns = [at for at, cell in enumerate(first) if cell]
    if (
        len(rows) < 2
        or len(columns) != len(rows)
        or any(filled_cells(row) != len(columns) for row in rows.values())
        or any(parse_number(first[at]) is None for at in columns)
    ):
        return None
    area = Area(rows=frozenset(rows), value_columns=frozenset(columns))
    reading = Reading(sheet, "Matrix", area=area)
    draft = Draft(reading, options, [f"C{number + 1}" for number in range(len(rows))])
    draft.note(f"The concepts have no names, and were called C1 to C{len(rows)}.")
    for source, row in enumerate(rows):
        monitor.progress(source / len(rows))
        for target, column in enumerate(columns):
            if (text := sheet.cell(row, column)) not in NO_LINK:
                weight = draft.weight(text, source, target, (row, column))
                draft.link(source, target, weight or None, (row, column))
    reading.entries.append(MapEntry(draft.finish(name)))
    return reading
