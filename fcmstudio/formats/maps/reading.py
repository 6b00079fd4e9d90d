"""From files, folders and pasted text to maps. A file's content decides its format."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from ...engine import limits
from ...engine.errors import FCMError, FormatError, UnknownNameError
from ...engine.maps import CognitiveMap
from ...engine.monitor import UNWATCHED, Monitor
from ...engine.settings import documents
from ...project import MapEntry
from ..files import PathLike, Paths, read_bytes
from ..tables.sheet import Origin, Sheet
from ..tables.sources import WORKBOOK_SIGNATURES, pasted_bytes, sheets_from_bytes
from ..text import decode_text
from .bounds import join_bounds
from .findings import ImportOptions, ImportRemark, Reading, Revision, raise_first_problem
from .link_lines import holds_link_lines, link_lines_table
from .recognising import GENERAL_SUFFIXES, read_text, refuse_other_formats
from .scales import mark_slips
from .several_files import map_files, name_after_files

#: What the user has decided about single sheets, by their place among an import's readings.
Revisions = Mapping[int, Revision]

_NO_MAP = (
    "No map was found. A matrix has the same names along its top and down its side; "
    "a list of links has the columns Source, Target and Weight."
)


@documents(ImportOptions)
def read_entries(paths: Paths, *, monitor: Monitor = UNWATCHED, **options: Any) -> list[MapEntry]:
    """Read maps as `read_maps` does, each with its dynamics and scenarios.

    Parameters
    ----------
    paths, monitor, swap, columns, words
        As for `read_maps`.

    Returns
    -------
    list of MapEntry
        A Mental Modeler map comes with that program's preset.
    """
    return settled(examine_maps(paths, monitor=monitor, **options))


@documents(ImportOptions)
def read_maps(paths: Paths, *, monitor: Monitor = UNWATCHED, **options: Any) -> list[CognitiveMap]:
    """Read the maps in a file, several files or a folder. Each file's content gives its format.

    Matrices, lists of links, and the files of Mental Modeler, Kumu, Vensim, Stella, Loopy, PRSM,
    JFCM and yEd are read. Only ``encoding`` applies to Mental Modeler's own files.

    Parameters
    ----------
    paths
        A file, a folder, or a list of them.
    monitor
        Reports progress, and can cancel.
    swap : bool, optional
        True if a matrix's columns are the causes, or a list's ends are the wrong way round. By
        default the rows are the causes, unless the matrix's corner says otherwise.
    columns : dict, optional
        The roles of a list's columns, by heading or letter: "cause", "effect", "weight", "sign",
        "participant", "notes", "confidence", "direction", "low", "mode", "high", "delay",
        "unsized" or "ignore". The others are found as usual.
    words : dict, optional
        The weight, from -1 to 1, that each word stands for. "" stands for a link with no sign.

    Returns
    -------
    list of CognitiveMap
        In the order of their files, sheets and participants.

    Raises
    ------
    FormatError
        For the first problem, with its cell. `examine_maps` lists them all.
    """
    return [entry.map for entry in read_entries(paths, monitor=monitor, **options)]


@documents(ImportOptions)
def read_map(
    path: PathLike, sheet: str | None = None, *, monitor: Monitor = UNWATCHED, **options: Any
) -> CognitiveMap:
    """Read the one map in a file.

    Parameters
    ----------
    path
        A file in any format that `read_maps` reads.
    sheet
        Where the file holds several maps, the name of a sheet or a participant.
    monitor, swap, columns, words
        As for `read_maps`.

    Returns
    -------
    CognitiveMap
        With the positions that the file gives, if any.
    """
    readings = examine_maps(path, monitor=monitor, **options)
    if sheet is not None and not any(reading.failure for reading in readings):
        readings = _with_a_map([_named(sheet, readings)])
    entries = settled(readings)
    if len(entries) > 1:
        raise FormatError(
            f"“{Path(path).name}” holds {len(entries)} maps. Name one, such as "
            f"sheet={entries[0].map.name!r}, or use read_maps."
        )
    return entries[0].map


def _named(name: str, readings: list[Reading]) -> Reading:
    for reading in readings:
        named = [entry for entry in reading.entries if entry.map.name == name]
        if named or reading.origin.name == name:
            entries = named or reading.entries
            return replace(reading, entries=entries, kind=reading.kind * bool(entries))
    names = [entry.map.name for reading in readings for entry in reading.entries]
    raise UnknownNameError.among("sheet or map", name, names)


@documents(ImportOptions)
def maps_from_text(text: str, **options: Any) -> list[CognitiveMap]:
    """Read maps from cells copied from a spreadsheet, or from links written as lines.

    Parameters
    ----------
    text
        What a file would hold.
    swap, columns, words
        As for `read_maps`.

    Returns
    -------
    list of CognitiveMap

    Examples
    --------
    >>> maps_from_text("Frost -* Blossom\\nBlossom -> Apples")[0].weight("Frost", "Blossom")
    -1.0
    """
    return [entry.map for entry in settled(examine_text(text, **options))]


def settled(readings: list[Reading]) -> list[MapEntry]:
    """The maps that were read, if there is no problem with any."""
    raise_first_problem(readings)
    return [entry for reading in readings for entry in reading.entries]


@documents(ImportOptions)
def examine_maps(
    paths: Paths,
    *,
    revisions: Revisions | None = None,
    monitor: Monitor = UNWATCHED,
    **options: Any,
) -> list[Reading]:
    """Read maps as `read_maps` does, but list the problems and raise none.

    Parameters
    ----------
    paths, monitor, swap, columns, words
        As for `read_maps`.
    revisions
        Corrections to single sheets, by their place among the readings.

    Returns
    -------
    list of Reading
        One for each sheet or file, with its ``entries``, ``problems`` and ``notes``, the
        ``roles`` of its columns and the ``words`` that stood for weights.
    """
    chosen = ImportOptions().replace(**options)
    files = map_files(paths)
    by_file: list[list[Reading]] = []
    for index, (path, asked_for) in enumerate(files):
        share = monitor.stage(index, len(files), f"Reading {path.name}")
        before = sum(map(len, by_file))
        own = {at - before: each for at, each in (revisions or {}).items()}
        try:
            readings = _examine(read_bytes(path), path.name, chosen, own, share)
        except FCMError as error:
            readings = [Reading.failed(Origin(path.name), error)]
            if not asked_for and path.suffix.lower() in GENERAL_SUFFIXES:
                readings = [Reading(Origin(path.name), notes=[ImportRemark(f"Left out. {error}")])]
        by_file.append(_with_a_map(readings) if asked_for else readings)
        limits.MAPS.check(sum(len(each.entries) for each in chain(*by_file)), "The import, so far,")
    readings = list(chain(*by_file))
    sheets = [reading.sheet for reading in readings if reading.sheet]
    if len(by_file) == len(readings) == len(sheets) == 2 and any(
        each.problems or not each.kind for each in readings
    ):
        # A file of concepts beside a file of links is read as two sheets of a workbook are.
        together = _read_sheets(sheets, chosen, revisions or {}, monitor.part(1, 1))
        if any(reading.kind == "Concepts" for reading in together):
            readings, by_file = together, [together]
    if len(by_file) > 1:
        name_after_files(by_file)
        join_bounds(readings)
    mark_slips(readings)
    return _with_a_map(readings)


def examine_text(
    text: str, *, revisions: Revisions | None = None, monitor: Monitor = UNWATCHED, **options: Any
) -> list[Reading]:
    """As ``examine_maps``, for pasted text."""
    chosen = ImportOptions().replace(**options).replace(encoding="utf_8")
    readings = _examine(pasted_bytes(text), "", chosen, revisions or {}, monitor)
    mark_slips(readings)
    return _with_a_map(readings)


def _examine(
    content: bytes, file: str, options: ImportOptions, revisions: Revisions, monitor: Monitor
) -> list[Reading]:
    monitor.progress(0)
    refuse_other_formats(content, file)
    parsing, building = monitor.part(0, 0.5), monitor.part(0.5, 1)
    if content.startswith(WORKBOOK_SIGNATURES):
        sheets = sheets_from_bytes(content, file, monitor=parsing)
        return _read_sheets(sheets, options, revisions, building)
    text = decode_text(content, file, options.encoding)
    found = read_text(text, file, parsing)
    if isinstance(found, Reading):
        return [found]
    if type(found[0]) is Sheet and holds_link_lines(text):
        from .sheets import find_layout

        lines = link_lines_table(text, Origin(file), parsing.part(1, 1))
        # Three numbers between spaces may also be a row of a matrix.
        is_square = found[0].width == 3 == len(lines.rows) - 1
        is_table = is_square or find_layout(found[0], ImportOptions(), parsing.part(1, 1))
        found = found if is_table and text.lstrip()[:1] not in "([" else [lines]
    return _read_sheets(found, options, revisions, building)


def _read_sheets(
    sheets: list[Sheet], options: ImportOptions, revisions: Revisions, monitor: Monitor
) -> list[Reading]:
    from .sheets import read_sheets_of_file

    own = [revisions.get(index, Revision()) for index in range(len(sheets))]
    readings = read_sheets_of_file(
        [sheet.with_cells(each.cells) for sheet, each in zip(sheets, own, strict=True)],
        [options.replace(**each.options) for each in own],
        monitor,
    )
    for reading, sheet, revision in zip(readings, sheets, own, strict=True):
        reading.notes[:0] = revision.remarks(sheet)
    join_bounds(readings)
    return readings


def _with_a_map(readings: list[Reading]) -> list[Reading]:
    """Sheets without a map are passed over beside one that has one, and a problem otherwise."""
    if any(reading.kind or reading.problems for reading in readings):
        return readings
    return [replace(each, problems=[ImportRemark(_NO_MAP)], notes=[]) for each in readings]
