"""Telling a file's format by its content, and naming the ones that cannot be read."""

import re
from pathlib import PurePath

from ...engine.monitor import Monitor
from ..tables.sheet import Origin, Sheet
from ..tables.sources import SUFFIXES as TABLE_SUFFIXES
from ..tables.sources import sheets_from_bytes
from . import loopy, prsm, vensim
from .draft import quoted
from .findings import Reading
from .jfcm import jfcm_tables
from .json_trees import parse_json
from .kumu import kumu_tables
from .mental_modeler import read_mmp
from .xmile import xmile_tables
from .xml_trees import local_name, parse_xml

_TREE_SUFFIXES = (".mmp", ".graphml", ".stmx", ".itmx", ".xmile", ".prsm", ".loopy")
#: Files in a folder with these suffixes are mostly about something else.
GENERAL_SUFFIXES = (".json", ".xml")
SUFFIXES = (*_TREE_SUFFIXES, ".mdl", *GENERAL_SUFFIXES, *TABLE_SUFFIXES)

_AS_LIST = "Save its links as a table with the columns Cause, Effect and Weight."
_AS_GRAPHML = "Open it in Gephi, and export GraphML."
_RETYPE = "Copy its table into a spreadsheet, or draw the map here."
#: What each is, its suffixes, how its text starts, and the way out.
_OTHER_FORMATS = (
    ("GEXF", ".gexf", r"<gexf\b", _AS_GRAPHML),
    ("GML", ".gml", r"\A(Creator .*\s+)?(Version .*\s+)?graph\s*\[", _AS_GRAPHML),
    ("Graphviz", ".dot .gv", r"\A(strict )?digraph\b.*\s*\{", _AS_GRAPHML),
    ("Pajek", ".net .paj", r"\A\*(vertices|network)\b", _AS_GRAPHML),
    ("Gephi project", ".gephi", "", "Export GraphML from Gephi."),
    ("Cytoscape", ".cys .cyjs .xgmml .sif", "", "Export the network as GraphML from Cytoscape."),
    ("PlantUML", ".puml .plantuml", r"\A@startuml", _AS_LIST),
    ("Mermaid", ".mmd", r"\A(graph|flowchart) (TB|TD|LR|RL|BT)\b", _AS_LIST),
    ("draw.io", ".drawio", r"<mx(file|GraphModel)\b", "Open it in PRSM, and save it from there."),
    ("Dia", ".dia", r"<dia:diagram\b", "Write its links as lines such as “A -> B” and “A -* B”."),
    ("Insight Maker", ".insightmaker", r"<InsightMakerModel\b", _AS_LIST),
    ("CmapTools", ".cmap .cxl", r"<cmap\b", "Export its propositions as text."),
    ("FCM Expert", ".fcm", "", "Save the matrix as CSV from there."),
    ("binary Vensim", ".vmf .vmfx .vpm .vpmx", "", "Save it from Vensim as text (.mdl)."),
    ("old Stella", ".stm .itm", "", "Save it from Stella as .stmx."),
    ("MATLAB", ".mat", r"\AMATLAB \d", "Save the matrix with writematrix."),
    ("NumPy", ".npy .npz", "", "Save the matrix with numpy.savetxt."),
    ("R data", ".rds .rda .rdata", "", "Save the matrix with write.csv."),
    ("Numbers", ".numbers", "", "Export it from Numbers as Excel or CSV."),
    ("Visio", ".vsd .vsdx", "", _AS_LIST),
    ("Word", ".doc .docx .odt .rtf", "", _RETYPE),
    ("PowerPoint", ".ppt .pptx", "", _RETYPE),
    ("PDF", ".pdf", r"\A%PDF-", _RETYPE),
    ("picture", ".png .jpg .jpeg .gif .svg", "", "Draw the map here, or ask for its file."),
    ("ZIP", ".zip", "", "Unpack it, and import the folder."),
)
_XML_MAP = re.compile(r"<(\w+:)?(mentalmodeler|graphml|xmile|maps)\b|<!ENTITY", re.IGNORECASE)
_JSON = re.compile(r'\{\s*("|\}|$)|\[\s*\{\s*"')


def refuse_other_formats(content: bytes, file: str) -> None:
    suffix, start = PurePath(file).suffix.lower(), content[:2000].decode("latin_1").lstrip()
    for name, suffixes, pattern, way_out in _OTHER_FORMATS:
        if suffix in suffixes.split() or (pattern and re.search(pattern, start, re.IGNORECASE)):
            raise Origin(file).error(f"{name} files cannot be read as maps. {way_out}")


def read_text(text: str, file: str, monitor: Monitor) -> Reading | list[Sheet]:
    """A Mental Modeler map, which leaves nothing to choose, or else the tables to read."""
    origin, named_as_tree = Origin(file), file.lower().endswith(_TREE_SUFFIXES)
    # A leading tab is left, since it is a matrix's empty corner.
    start = text[:20_000].lstrip(None if named_as_tree else " \r\n")
    if start.startswith(prsm.COMPRESSED_START):
        return _read_json(prsm.decompressed(text, origin, monitor), origin, monitor)
    if loopy.START.match(start):
        return [loopy.loopy_table(text, origin)]
    if vensim.SKETCH in text and not start.startswith("<"):
        return [vensim.vensim_table(text, origin, monitor)]
    if file.lower().endswith(".mdl"):
        raise origin.error("it has no Vensim sketch, which is where the links and signs are.")
    if _JSON.match(start) or (start.startswith("[") and file.lower().endswith(".json")):
        return _read_json(text, origin, monitor)
    if start.startswith("<") and (named_as_tree or _XML_MAP.search(start)):
        return _read_xml(text, origin, monitor)
    if named_as_tree and start:
        raise origin.error(f"it should start as XML or JSON does, not with {quoted(start[:20])}.")
    return sheets_from_bytes(text.encode(errors="replace"), file, monitor=monitor)


def _read_json(text: str, origin: Origin, monitor: Monitor) -> Reading | list[Sheet]:
    tree = parse_json(text, origin)
    keys = tree.keys() if isinstance(tree, dict) else set()
    if "concepts" in keys:
        return read_mmp(tree, origin, monitor)
    if "connections" in keys or "elements" in keys:
        return list(kumu_tables(tree, origin.file, monitor))
    if {"nodes", "edges"} <= keys and keys & {"room", "styles", "samples", "lastNodeSample"}:
        return [prsm.prsm_table(tree, origin, monitor)]
    raise origin.error(f"this JSON is not a Mental Modeler map, nor Kumu's or PRSM's. {_AS_LIST}")


def _read_xml(text: str, origin: Origin, monitor: Monitor) -> Reading | list[Sheet]:
    from .graphml import graphml_tables

    root, rest = parse_xml(text, origin, monitor.part(0, 0.5)), monitor.part(0.5, 1)
    kind = local_name(root).lower()
    if kind == "mentalmodeler":
        return read_mmp(root, origin, rest)
    readers = {"graphml": graphml_tables, "xmile": xmile_tables, "maps": jfcm_tables}
    if kind not in readers:
        raise origin.error("this XML is neither Mental Modeler's, GraphML, XMILE nor JFCM's.")
    return list(readers[kind](root, origin.file, rest))
