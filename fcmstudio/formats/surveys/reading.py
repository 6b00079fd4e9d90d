"""Reading surveys in any of the layouts."""

from pathlib import Path

from ...engine.errors import FormatError, InvalidValueError
from ...engine.experts import SCALES, ExpertPanel, Scale, Term
from ...engine.monitor import UNWATCHED, Monitor
from .. import tables
from ..files import Paths, read_bytes, several_paths
from ..tables import Sheet, parse_number, sheet_from_text, sheets_from_bytes
from .answers import Answers
from .blank import SCALE_HEADER
from .fcmpy import json_sheets, read_link_columns
from .lists import read_list
from .matrices import read_matrix

SUFFIXES = (*tables.SUFFIXES, ".json")

_LAYOUTS = (
    "A survey has columns headed Cause, Effect and Answer; or concept names across the top and "
    "down the side; or a column for each link, headed like “cause -> effect (+)”."
)


def read_survey(
    path: Paths,
    scale: Scale | None = None,
    *,
    prefer: Scale | None = None,
    encoding: str | None = None,
    monitor: Monitor = UNWATCHED,
) -> ExpertPanel:
    """The answers in one file or several. The panel's ``notes`` say what was left out.

    Without a ``scale``, it is the first that knows all the terms: ``prefer``, the workbook's own,
    the standard one, or FCMpy's.
    """
    paths = several_paths(path)
    if not paths:
        raise InvalidValueError("Name at least one file to read.")
    files = [
        _sheets(each, encoding, monitor.part(0.6 * at / len(paths), 0.6 * (at + 1) / len(paths)))
        for at, each in enumerate(paths)
    ]
    own = [_scale_of(sheet) for sheets in files for sheet in sheets if _holds_scale(sheet)]
    likely = [each for each in (prefer, *own, *SCALES.values()) if each]
    answers = Answers([scale] if scale else list(dict.fromkeys(likely)), monitor)
    for at, sheets in enumerate(files):
        monitor.progress(0.6 + 0.4 * at / len(files))
        was_read = [_read_sheet(sheet, answers) for sheet in sheets if not _holds_scale(sheet)]
        if not any(was_read):
            raise FormatError(f"“{sheets[0].file}” holds no survey. {_LAYOUTS}")
    return answers.panel()


def survey_from_text(text: str, expert: str, prefer: Scale) -> ExpertPanel:
    """The answers in cells copied from a spreadsheet. They are ``expert``'s unless they say."""
    answers = Answers([prefer, *SCALES.values()], UNWATCHED, expert)
    if not _read_sheet(sheet_from_text(text), answers):
        raise FormatError(f"The pasted text holds neither terms alone nor a survey. {_LAYOUTS}")
    return answers.panel()


def _sheets(path: Path, encoding: str | None, monitor: Monitor) -> list[Sheet]:
    content, file = read_bytes(path), path.name
    if file.lower().endswith(".json") or content[:200].lstrip().startswith(b"{"):
        return json_sheets(content, file)
    return sheets_from_bytes(content, file, encoding=encoding, monitor=monitor)


def _read_sheet(sheet: Sheet, answers: Answers) -> bool:
    if not any(map(any, sheet.rows)):
        return False
    if sheet.hidden:
        answers.notes.append(f"Left out {sheet.place()}, which is hidden.")
        return False
    if any(read(sheet, answers) for read in (read_list, read_link_columns, read_matrix)):
        return True
    # A key to the terms lists them in one column. More than that is someone's answers.
    cells = {(column, cell) for row in sheet.rows[:100] for column, cell in enumerate(row[:100])}
    if len({column for column, cell in cells if answers.is_term(cell)}) > 1:
        raise sheet.error(f"it holds terms, but not which links they are for. {_LAYOUTS}")
    answers.notes.append(f"Left out {sheet.place()}, which holds no survey.")
    return False


def _holds_scale(sheet: Sheet) -> bool:
    return all(sheet.cell(0, column) == title for column, title in enumerate(SCALE_HEADER))


def _scale_of(sheet: Sheet) -> Scale:
    terms = []
    for index, row in sheet.filled_rows(1):
        if not any(row[1:]):
            continue
        corners = []
        for column in range(2, len(SCALE_HEADER)):
            corner = parse_number(sheet.cell(index, column))
            if corner is None:
                raise sheet.error("a term's corner must be a number.", index, column)
            corners.append(corner)
        terms.append((row[0], corners))
    try:
        return Scale(tuple(Term(name, *corners) for name, corners in terms))
    except InvalidValueError as error:
        raise sheet.error(str(error)) from error
