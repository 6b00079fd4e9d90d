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
from .edge_list import edge_table
from .graphml import graphml_bytes
from .matrix import matrix_table
from .mental_modeler import mmp_bytes, mmp_losses
from .plantuml import plantuml_bytes


class Format(NamedTuple):
    label: str
    suffixes: tuple[str, ...]
    #: The kinds of detail that it keeps, as ``_details`` names them.
    keeps: frozenset[str]


_ON_LINKS = frozenset(["links of weight 0", "confidence", "notes on links"])
_DRAWN = _ON_LINKS | {
    "positions",
    "groups",
    "notes and units of concepts",
    "wanted directions",
    "the map's author and notes",
}
_TABLES = (".csv", ".xlsx", ".tsv")

FORMATS = {
    "matrix": Format("Matrix", _TABLES, frozenset(["external concepts"])),
    "edges": Format("Edge list", _TABLES, _ON_LINKS),
    "mmp": Format("Mental Modeler", (".mmp",), _DRAWN | {"scenarios"}),
    "graphml": Format("GraphML", (".graphml",), _DRAWN | {"external concepts", "start values"}),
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
        "positions": any(concept.x is not None for concept in concepts),
        "groups": any(concept.group for concept in concepts),
        "notes and units of concepts": any(each.notes or each.units for each in concepts),
        "wanted directions": any(concept.preferred for concept in concepts),
        "links of weight 0": any(link.weight == 0 for link in links),
        "confidence": any(link.confidence for link in links),
        "notes on links": any(link.notes for link in links),
        "intervals of learned weights": any(link.estimate for link in links),
        "the map's author and notes": bool(entry.map.author or entry.map.notes),
        "scenarios": bool(entry.scenarios),
        "experts' opinions": entry.panel != plain.panel,
    }


def _entry(item: CognitiveMap | MapEntry) -> MapEntry:
    if isinstance(item, CognitiveMap):
        return MapEntry(item)
    if not isinstance(item, MapEntry):
        raise InvalidValueError(f"Only a map can be written, not {type(item).__name__}.")
    return item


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
    """What this map has that a format has no place for."""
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
    """Write a map, and return what the file could not hold.

    The suffix gives the format: .mmp, .graphml, .puml, or a matrix as .csv, .tsv or .xlsx.
    With ``format="edges"`` the last three hold an edge list.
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
    """Write a workbook with a matrix a sheet, or one edge list with a participant column."""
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
