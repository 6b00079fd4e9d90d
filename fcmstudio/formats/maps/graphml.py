"""GraphML, as networkx, igraph, Gephi, Cytoscape and yEd write it.

networkx's reader leaves default weights off the edges, and refuses a mix of edge directions.
"""

from pathlib import PurePath
from xml.etree.ElementTree import Element

from ...engine import limits
from ...engine.maps import CognitiveMap
from ...engine.monitor import Monitor
from ...engine.phrases import count
from ...project import MapEntry
from ..tables.cells import parse_number
from ..tables.sheet import Origin
from .draft import NOWHERE, Draft, quoted, strength
from .findings import ImportOptions, Reading
from .headings import concept_role, link_role
from .xml_trees import XmlWriter, local_name

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_TYPES = {
    "graph": {"name": "string", "author": "string", "notes": "string"},
    "node": {
        "label": "string",
        "initial": "double",
        "external": "boolean",
        "group": "string",
        "units": "string",
        "notes": "string",
        "preferred": "int",
        "x": "double",
        "y": "double",
    },
    "edge": {"weight": "double", "confidence": "int", "notes": "string"},
}


class _Attributes:
    """Looks up an element's data by attribute name, with the declared defaults."""

    def __init__(self, root: Element) -> None:
        self._names: dict[str, str] = {}
        self._defaults: dict[str, dict[str, str]] = {kind: {} for kind in _TYPES}
        for key in root.iterfind("{*}key"):
            name = key.get("attr.name", key.get("id", "")).strip().casefold()
            self._names[key.get("id", "")] = name
            if default := (key.findtext("{*}default") or "").strip():
                for kind, defaults in self._defaults.items():
                    if key.get("for", "all") in (kind, "all"):
                        defaults[name] = default

    def of(self, element: Element) -> dict[str, str]:
        values = dict(self._defaults[local_name(element)])
        for data in element:
            if local_name(data) != "data":
                continue
            if len(data):
                values.update(_drawing(data))
            elif text := (data.text or "").strip():
                values[self._names.get(data.get("key", ""), data.get("key", ""))] = text
        return values


def _drawing(data: Element) -> dict[str, str]:
    """The label and the centre that yEd keeps with a shape."""
    values: dict[str, str] = {}
    for element in data.iter():
        kind, text = local_name(element), (element.text or "").strip()
        if kind in ("NodeLabel", "EdgeLabel") and text:
            values.setdefault("label", text)
        elif kind == "Geometry":
            for axis, size in (("x", "width"), ("y", "height")):
                start, length = (parse_number(element.get(key, "0")) or 0 for key in (axis, size))
                values[axis] = repr(start + length / 2)
    return values


def read_graphml(
    root: Element, origin: Origin, options: ImportOptions, monitor: Monitor
) -> Reading:
    reading = Reading(origin, "GraphML")
    graphs = root.findall("{*}graph")
    if not graphs:
        raise origin.error("this GraphML holds no graph.")
    limits.MAPS.check(len(graphs), origin.place())
    attributes = _Attributes(root)
    for index, graph in enumerate(graphs):
        share = monitor.stage(index, len(graphs))
        reading.entries.append(MapEntry(_read_graph(graph, attributes, reading, options, share)))
    return reading


def _read_graph(
    graph: Element,
    attributes: _Attributes,
    reading: Reading,
    options: ImportOptions,
    monitor: Monitor,
) -> CognitiveMap:
    edges = graph.findall(".//{*}edge")
    ends = {edge.get(end, "") for edge in edges for end in ("source", "target")}
    # A node that only holds other nodes is a frame around them.
    nodes = [
        node
        for node in graph.iterfind(".//{*}node")
        if node.get("id") in ends or node.find("{*}graph") is None
    ]
    limits.CONCEPTS.check(len(nodes), f"The map in {reading.origin.place()}")
    ids = [node.get("id", "") for node in nodes]
    details = [attributes.of(node) for node in nodes]
    texts = [
        each.get("label") or each.get("name") or node_id
        for node_id, each in zip(ids, details, strict=True)
    ]
    draft = Draft(reading, options, texts)
    index_of: dict[str, int] = {}
    unused = set()
    for index, values in enumerate(details):
        monitor.check()
        if index_of.setdefault(ids[index], index) != index:
            draft.problem(f"Two nodes have the id {quoted(ids[index])}.")
        draft.place(index, values.get("x", ""), values.get("y", ""))
        for name, text in values.items():
            if role := concept_role(name):
                draft.describe(index, role, text)
            elif name not in ("label", "name", "x", "y"):
                unused.add(name)
    directed = "false" if graph.get("edgedefault") == "undirected" else "true"
    unused |= _read_edges(edges, attributes, draft, index_of, directed, monitor)
    if unused:
        draft.note(f"Left out the attributes {', '.join(map(quoted, sorted(unused)[:20]))}.")
    if graph.find(".//{*}hyperedge") is not None:
        draft.problem("It has hyperedges, which a map cannot hold.")
    about = attributes.of(graph)
    name = about.get("name") or PurePath(reading.origin.file).stem
    return draft.finish(name, author=about.get("author", ""), notes=about.get("notes", ""))


def _read_edges(
    edges: list[Element],
    attributes: _Attributes,
    draft: Draft,
    index_of: dict[str, int],
    directed: str,
    monitor: Monitor,
) -> set[str]:
    """Returns the attributes that had no use."""
    roles: dict[str, str] = {}
    unweighted = undirected = 0
    for done, edge in enumerate(edges):
        if done % 200 == 0:
            monitor.progress(done / len(edges))
        ends = edge.get("source", ""), edge.get("target", "")
        if unknown := [end for end in ends if end not in index_of]:
            draft.problem(f"An edge ends at {quoted(unknown[0])}, which is not a node.")
            continue
        source, target = index_of[ends[0]], index_of[ends[1]]
        values = attributes.of(edge)
        roles.update((name, link_role(name)) for name in values.keys() - roles.keys())
        found = {roles[name]: text for name, text in values.items()}
        text = values.get("weight") or found.get("weight")
        if text is None and strength(values.get("label", "")) is not None:
            text = values["label"]
        unweighted += text is None
        weight = 1.0 if text is None else draft.weight(text, source, target)
        if weight and found.get("sign", "").casefold().startswith(("-", "−", "neg")):
            weight = -abs(weight)
        extras = {"confidence": found.get("confidence", ""), "notes": found.get("notes", "")}
        draft.link(source, target, weight, NOWHERE, **extras)
        if edge.get("directed", directed).casefold() in ("false", "0") and source != target:
            undirected += 1
            draft.link(target, source, weight, NOWHERE, **extras)
    if unweighted:
        draft.note(f"{count(unweighted, 'edge')} had no weight, and got 1.")
    if undirected:
        draft.note(f"{count(undirected, 'edge')} had no direction, and became a link each way.")
    return {name for name, role in roles.items() if not role and name != "label"}


def graphml_bytes(cognitive_map: CognitiveMap, monitor: Monitor) -> bytes:
    xml = XmlWriter()
    with xml.within("graphml", xmlns=_NAMESPACE):
        for kind, types in _TYPES.items():
            for name, type_name in types.items():
                declaration = {"for": kind, "attr.name": name, "attr.type": type_name}
                xml.add("key", id=f"{kind}_{name}", **declaration)
        with xml.within("graph", edgedefault="directed"):
            _add_data(xml, "graph", cognitive_map)
            # networkx calls a node by its id and Gephi by its label, so both are the name.
            for concept in cognitive_map.concepts:
                monitor.check()
                with xml.within("node", id=concept.name):
                    _add_data(xml, "node", concept)
            for done, link in enumerate(cognitive_map.links):
                monitor.progress(done / len(cognitive_map.links))
                source, target = (cognitive_map.concept(end).name for end in link.key)
                with xml.within("edge", source=source, target=target):
                    _add_data(xml, "edge", link)
    return xml.finish()


def _add_data(xml: XmlWriter, kind: str, item: object) -> None:
    for name in _TYPES[kind]:
        value = getattr(item, "name" if name == "label" else name)
        if value is not None and value != "":
            text = str(value).lower() if isinstance(value, bool) else value
            xml.add("data", text, key=f"{kind}_{name}")
