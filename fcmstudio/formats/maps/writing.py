"""Writing a map in each format, and saying what that format cannot hold."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ...engine.errors import FileError, InvalidValueError, UnknownNameError
from ...engine.maps import CognitiveMap, Dynamics
from ...engine.monitor import UNWATCHED, Monitor
from ...engine.names import unused_name
from ...project import MapEntry
from ..files import PathLike, write_bytes
from ..table_export import write_table, write_workbook
from .graphml import graphml_bytes
from .map_tables import edge_table, matrix_table
from .mental_modeler import mmp_bytes, mmp_losses
from .plantuml import plantuml_bytes


class Format(NamedTuple):
    label: str
    suffixes: tuple[str, ...]
    #: The kinds of detail that it keeps, as ``_details`` names them.
    keeps: frozenset[str]


_ON_LINKS = frozenset(["links of weight 0", "confidence", "notes on links"])
_ON_CONCEPTS = frozenset(["groups", "notes and units of concepts", "wanted directions"])
_DRAWN = _ON_LINKS | _ON_CONCEPTS | {"positions", "the map's author and notes"}
_STARTS = frozenset(["external concepts", "start values"])
_DOUBTS = frozenset(["ranges of weights", "the marks on links whose size nobody gave"])
_TABLES = (".csv", ".xlsx", ".tsv")

FORMATS = {
    "matrix": Format("Matrix", _TABLES, _ON_CONCEPTS | _STARTS),
    "edges": Format("Edge list", _TABLES, _ON_LINKS | _DOUBTS),
    "mmp": Format("Mental Modeler", (".mmp",), _DRAWN | {"scenarios"}),
    "graphml": Format("GraphML", (".graphml",), _DRAWN | _STARTS | _DOUBTS),
    "plantuml": Format(
        "PlantUML",
        (".puml", ".plantuml", ".pu"),
        frozenset(["external concepts", "links of weight 0"]),
    ),
}


def _details(entry: MapEntry) -> dict[str, bool]:
    concepts, links = entry.map.concepts, entry.map.links
    plain = MapEntry(entry.map)
    return {
        "start values": any(concept.initial != 1 for concept in concepts),
        "external concepts": any(concept.external for concept in concepts),
        "biases of concepts": any(concept.bias for concept in concepts),
        "slopes of concepts": any(concept.slope is not None for concept in concepts),
        "scales to real units": any(concept.scale for concept in concepts),
        "delays (each link gets its whole weight at once)": any(link.delays for link in links),
        "ranges of weights": any(link.range for link in links),
        "the marks on links whose size nobody gave": any(link.unsized for link in links),
        "locks on links": any(link.locked for link in links),
        "bends of links": any(link.bend for link in links),
        "colours of groups": bool(entry.map.group_colours),
        "notes on the canvas": bool(entry.map.text_notes),
        "saved views": bool(entry.views),
        "positions": any(concept.x is not None for concept in concepts),
        "groups": any(concept.group for concept in concepts),
        "notes and units of concepts": any(each.notes or each.units for each in concepts),
        "wanted directions": any(concept.preferred for concept in concepts),
        "links of weight 0": any(link.weight == 0 for link in links),
        "confidence": any(link.confidence for link in links),
        "notes on links": any(link.notes for link in links),
        "intervals of learned weights": any(link.estimate for link in links),
        "the measured rows that forecasts start from": entry.history is not None,
        "the map's author and notes": bool(entry.map.author or entry.map.notes),
        "scenarios": bool(entry.scenarios),
        "settings of analyses": entry.analysis != plain.analysis,
        "experts' opinions": entry.panel != plain.panel,
    }


def _entry(item: CognitiveMap | MapEntry) -> MapEntry:
    return item if isinstance(item, MapEntry) else MapEntry(item)


def _format_for(path: PathLike, format: str | None) -> str:
    suffix = Path(path).suffix.lower()
    if format is not None and format not in FORMATS:
        raise UnknownNameError.among("format", format, FORMATS)
    allowed = FORMATS if format is None else {format: FORMATS[format]}
    for name, each in allowed.items():
        if suffix in each.suffixes:
            return name
    suffixes = dict.fromkeys(suffix for each in allowed.values() for suffix in each.suffixes)
    raise FileError(f"Cannot write a map as “{Path(path).name}”: use {', '.join(suffixes)}.")


def export_losses(item: CognitiveMap | MapEntry, format: str) -> list[str]:
    """Name what a map has that a format has no place for.

    Parameters
    ----------
    item
        A map, or an entry with its settings and scenarios.
    format : {"matrix", "edges", "mmp", "graphml", "plantuml"}
        As for `write_map`.

    Returns
    -------
    list of str
        Such as "start values"; empty if nothing would be lost.
    """
    if format not in FORMATS:
        raise UnknownNameError.among("format", format, FORMATS)
    entry, keeps = _entry(item), FORMATS[format].keeps
    losses = [name for name, present in _details(entry).items() if present and name not in keeps]
    on_opening = Dynamics.preset("mental-modeler") if format == "mmp" else Dynamics()
    if isinstance(item, MapEntry) and entry.dynamics != on_opening:
        losses.append("simulation settings")
    return losses + mmp_losses(entry) if format == "mmp" else losses


def write_map(
    item: CognitiveMap | MapEntry,
    path: PathLike,
    format: str | None = None,
    *,
    monitor: Monitor = UNWATCHED,
) -> list[str]:
    """Write a map for another program. The file is replaced in one step.

    Parameters
    ----------
    item
        A map, or an entry with its scenarios.
    path
        The suffix gives the format: .mmp, .graphml, .puml, or a matrix as .csv, .tsv or .xlsx.
    format : {"matrix", "edges", "mmp", "graphml", "plantuml"}, optional
        With "edges", the last three suffixes hold a list of links.
    monitor
        Reports progress, and can cancel.

    Returns
    -------
    list of str
        What the file could not hold. `export_losses` tells that beforehand.
    """
    entry, format = _entry(item), _format_for(path, format)
    if format in ("matrix", "edges"):
        return write_maps([item], path, format, monitor=monitor)
    if format == "mmp":
        content = mmp_bytes(entry, monitor)
    elif format == "graphml":
        content = graphml_bytes(entry.map, monitor)
    else:
        content = plantuml_bytes(entry.map)
    monitor.check()
    write_bytes(path, content)
    return export_losses(item, format)


def write_maps(
    items: Iterable[CognitiveMap | MapEntry],
    path: PathLike,
    format: str = "matrix",
    *,
    monitor: Monitor = UNWATCHED,
) -> list[str]:
    """Write several maps to one file.

    Parameters
    ----------
    items
        Maps or entries.
    path
        Ends in .xlsx, or for a list of links also .csv or .tsv.
    format : {"matrix", "edges"}
        A sheet for each map, or one list with a participant column.
    monitor
        Reports progress, and can cancel.

    Returns
    -------
    list of str
        What the file could not hold.
    """
    items = list(items)
    format = _format_for(path, format)
    maps: dict[str, CognitiveMap] = {}
    for item in items:
        each = _entry(item).map
        name = unused_name(each.name, maps)
        maps[name] = each if name == each.name else each.replace(name=name)
    if not any(each.concepts for each in maps.values()):
        raise InvalidValueError("There are no concepts to write.")
    if format == "edges":
        table = edge_table(list(maps.values()))
        tables = {next(iter(maps)) if len(maps) == 1 else "Links": table}
    elif format == "matrix":
        tables = {name: matrix_table(each) for name, each in maps.items()}
    else:
        raise FileError(f"A {FORMATS[format].label} file holds one map: use write_map.")
    if Path(path).suffix.lower() == ".xlsx":
        write_workbook(path, tables, monitor=monitor)
    elif len(tables) == 1:
        write_table(path, *next(iter(tables.values())), monitor=monitor)
    else:
        raise FileError("Several matrices need a workbook: use .xlsx, or write an edge list.")
    return list(dict.fromkeys(loss for item in items for loss in export_losses(item, format)))
