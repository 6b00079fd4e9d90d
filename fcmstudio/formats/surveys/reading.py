"""Reading surveys in any of the layouts."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...engine.errors import FCMError, FormatError, InvalidValueError, UnknownNameError
from ...engine.experts import SCALES, ExpertPanel, Scale, Term
from ...engine.monitor import UNWATCHED, Monitor
from .. import tables
from ..files import Paths, read_bytes, several_paths
from ..maps.findings import Reading, Revision, raise_first_problem
from ..maps.link_columns import chosen_roles
from ..tables import Sheet, parse_number, sheet_from_text, sheets_from_bytes
from ..tables.sheet import Origin
from .answers import Answers
from .blank import CONCEPTS_HEADER, SCALE_HEADER
from .fcmpy import json_sheets, read_link_columns
from .headings import SURVEY_ROLES
from .lists import read_list
from .matrices import read_matrix
from .near_names import ConceptMatcher

SUFFIXES = (*tables.SUFFIXES, ".json")

_LAYOUTS = (
    "A survey has columns headed Cause, Effect and Answer; or concept names across the top and "
    "down the side; or a column for each link, headed like “cause -> effect (+)”."
)


@dataclass(frozen=True)
class SurveyFindings:
    """What some files gave. While there are problems, the panel lacks what they concern."""

    panel: ExpertPanel
    #: One for each sheet.
    readings: list[Reading] = field(default_factory=list)
    #: Each answer that is not a term as written, and the term that it was taken for, if any.
    words: Mapping[str, str | None] = field(default_factory=dict)
    #: Each name that is not a concept's own, and the concept that it was taken for.
    names: Mapping[str, str] = field(default_factory=dict)


def read_survey(
    path: Paths,
    scale: Scale | None = None,
    *,
    prefer: Scale | None = None,
    concepts: Sequence[str] = (),
    names: Mapping[str, str] | None = None,
    words: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    monitor: Monitor = UNWATCHED,
) -> ExpertPanel:
    """Read experts' answers, with their comments and confidence, from one file or several.

    Parameters
    ----------
    path
        A table, a workbook or FCMpy's JSON; or a list of them.
    scale
        The only scale to try. By default it is the first that knows all the terms: ``prefer``,
        the workbook's own, the standard one, or FCMpy's.
    prefer
        The scale to try first.
    concepts
        The names of the map's concepts. A name that differs from just one of them by
        punctuation, a plural or a typing slip is read as that one.
    names
        The concept that each of these names means.
    words
        The term that each of these answers means; "" for no answer.
    columns
        The roles of a list's columns, by heading or letter: "cause", "effect", "answer",
        "expert", "comment", "confidence" or "ignore".
    encoding
        For text that is not Unicode or Western European.
    monitor
        Reports progress, and can cancel.

    Returns
    -------
    ExpertPanel
        Its ``notes`` say what was changed or left out.

    Raises
    ------
    FormatError
        For the first problem, with its cell. ``examine_survey`` lists them all.
    """
    found = examine_survey(
        path,
        scale,
        prefer=prefer,
        concepts=concepts,
        names=names,
        words=words,
        columns=columns,
        encoding=encoding,
        monitor=monitor,
    )
    raise_first_problem(found.readings)
    return found.panel


def examine_survey(
    path: Paths,
    scale: Scale | None = None,
    *,
    prefer: Scale | None = None,
    concepts: Sequence[str] = (),
    names: Mapping[str, str] | None = None,
    words: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    revisions: Mapping[int, Revision] | None = None,
    skipped: Collection[int] = (),
    monitor: Monitor = UNWATCHED,
) -> SurveyFindings:
    """Read surveys as `read_survey` does, but list the problems and raise none.

    Parameters
    ----------
    path, scale, prefer, concepts, names, words, columns, encoding, monitor
        As for `read_survey`.
    revisions
        Corrections to single sheets, by their place among the readings.
    skipped
        The places of sheets to leave out.

    Returns
    -------
    SurveyFindings
        The ``panel``, and for each sheet a reading with its ``problems`` and ``notes``.
    """
    paths = several_paths(path)
    for role in (role for role in (columns or {}).values() if role not in SURVEY_ROLES):
        raise UnknownNameError.among("role", role, SURVEY_ROLES)
    files = [
        _open(each, encoding, monitor.part(0, 0.6).stage(at, len(paths)))
        for at, each in enumerate(paths)
    ]
    readings = [reading for file in files for reading in file]
    own = {at: each for at, each in (revisions or {}).items() if at < len(readings)}
    for at, revision in own.items():
        if sheet := readings[at].sheet:
            readings[at].notes += revision.remarks(sheet)
            readings[at].origin = sheet.with_cells(revision.cells)
    likely = [each for each in (prefer, *map(_scale_of, readings), *SCALES.values()) if each]
    matcher = ConceptMatcher(concepts, names or {})
    answers = Answers(
        [scale] if scale else list(dict.fromkeys(likely)), matcher, words or {}, monitor
    )
    for at, reading in enumerate(readings):
        monitor.progress(0.6 + 0.4 * at / len(readings))
        answers.columns = own.get(at, Revision()).options.get("columns", columns or {})
        if at in skipped:
            reading.kind = "Survey"
            reading.note("Left out, as you chose.")
        elif reading.sheet and not reading.kind:
            _read_sheet(reading, reading.sheet, answers)
    for file in files:
        if not any(reading.kind == "Survey" or reading.problems for reading in file):
            file[0].notes.clear()
            file[0].problem(f"It holds no survey. {_LAYOUTS}")
    panel = _with_notes(answers.panel(), readings)
    return SurveyFindings(panel, readings, answers.translations, matcher.meanings)


def survey_from_text(text: str, expert: str, prefer: Scale) -> ExpertPanel:
    """The answers in cells copied from a spreadsheet. They are ``expert``'s unless they say."""
    answers = Answers([prefer, *SCALES.values()], ConceptMatcher((), {}), {}, UNWATCHED, expert)
    sheet = sheet_from_text(text)
    _read_sheet(reading := Reading(sheet), sheet, answers)
    panel = _with_notes(answers.panel(), [reading])
    raise_first_problem([reading])
    if not reading.kind:
        raise FormatError(f"The pasted text holds neither terms alone nor a survey. {_LAYOUTS}")
    return panel


def _with_notes(panel: ExpertPanel, readings: list[Reading]) -> ExpertPanel:
    for reading in readings:
        reading.problems.sort(key=lambda each: (each.row or 0, each.column or 0))
    notes = (reading.sentence(note) for reading in readings for note in reading.notes)
    return replace(panel, notes=tuple(notes))


def _open(path: Path, encoding: str | None, monitor: Monitor) -> list[Reading]:
    file = path.name
    try:
        content = read_bytes(path)
        if file.lower().endswith(".json") or content[:200].lstrip().startswith(b"{"):
            return list(map(Reading, json_sheets(content, file, encoding)))
        return list(
            map(Reading, sheets_from_bytes(content, file, encoding=encoding, monitor=monitor))
        )
    except FCMError as error:
        return [Reading.failed(Origin(file), error)]


def _read_sheet(reading: Reading, sheet: Sheet, answers: Answers) -> None:
    answers.reading = reading
    if not any(map(any, sheet.rows)):
        return
    if sheet.hidden:
        reading.note("Left out, since it is hidden.")
    elif sheet.rows[0][:2] == CONCEPTS_HEADER[:2]:
        reading.kind = "Concepts"
        for index, _ in sheet.filled_rows(1):
            answers.define(sheet.cell(index, 0), sheet.cell(index, 1))
    elif any(read(sheet, answers) for read in (read_list, read_link_columns, read_matrix)):
        reading.kind = "Survey"
    else:
        reading.roles = chosen_roles((), answers.columns)
        # A key to the terms lists them in one column. More than that is someone's answers.
        cells = {(at, cell) for row in sheet.rows[:100] for at, cell in enumerate(row[:100])}
        if len({column for column, cell in cells if answers.is_term(cell)}) > 1:
            reading.problem(f"It holds terms, but not which links they are for. {_LAYOUTS}")
        else:
            reading.note("Left out, since it holds no survey.")


def _scale_of(reading: Reading) -> Scale | None:
    """The terms of the sheet that a blank survey carries them in."""
    sheet = reading.sheet
    if not sheet or not sheet.rows or sheet.rows[0][: len(SCALE_HEADER)] != SCALE_HEADER:
        return None
    reading.kind, terms = "Scale", []
    for index, row in sheet.filled_rows(1):
        if any(row[1:]):
            found = {at: parse_number(sheet.cell(index, at)) for at in range(2, len(SCALE_HEADER))}
            for column in (at for at, corner in found.items() if corner is None):
                reading.problem("A term's corner must be a number.", index, column)
            terms.append((row[0], [corner or 0.0 for corner in found.values()]))
    try:
        return None if reading.problems else Scale(tuple(Term(name, *ends) for name, ends in terms))
    except InvalidValueError as error:
        reading.problem(str(error))
        return None
