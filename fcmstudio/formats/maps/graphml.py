"""GraphML, as networkx, igraph, Gephi, Cytoscape and yEd write it.

networkx writes ours. Its reader leaves default weights off the edges, refuses a mix of edge
directions and drops yEd's arrowheads, so the reading is done here.
"""

import io
from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element

from ...engine.maps import CognitiveMap
from ...engine.monitor import Monitor
from ...engine.phrases import count, listed
from ..tables.cells import parse_number
from .draft import quoted
from .headings import concept_role
from .link_table import LinkTable, LinkTableBuilder
from .map_tables import link_details
from .xml_trees import local_name, writable

_MAP_FIELDS = ("name", "author", "notes")
_CONCEPT_FIELDS = ("initial", "external", "group", "units", "notes", "preferred", "x", "y")
#: What yEd's arrowheads say about a sign. The others, such as a diamond, are asked about.
_ARROWHEADS = {
    **dict.fromkeys(["standard", "delta", "short", "plain", "concave", "convex"], ""),
    **dict.fromkeys(["t_shape", "dash"], "inhibits"),
}

_Edge = tuple[tuple[str, str], dict[str, str]]


class _Attributes:
    """Looks up an element's data by attribute name, with the declared defaults."""

    def __init__(self, root: Element) -> None:
        self._names: dict[str, str] = {}
        self._defaults: dict[str, dict[str, str]] = {"graph": {}, "node": {}, "edge": {}}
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
    """What yEd keeps with a shape or a line."""
    values: dict[str, str] = {}
    for element in data.iter():
        kind, text = local_name(element), (element.text or "").strip()
        if kind in ("NodeLabel", "EdgeLabel") and text:
            # An edge may have one label for its sign, and another for a remark.
            values.setdefault(
                "label" if "label" not in values or kind == "NodeLabel" else "relation", text
            )
        elif kind == "Arrows":
            values.update({"<": element.get("source", "none"), ">": element.get("target", "none")})
        elif kind == "LineStyle":
            values["line"] = f"{element.get('color', '')} {element.get('type', '')}".strip()
        elif kind == "Geometry":
            for axis, size in (("x", "width"), ("y", "height")):
                corner, length = (parse_number(element.get(key, "0")) or 0 for key in (axis, size))
                values[axis] = repr(corner + length / 2)
    return values


def graphml_tables(root: Element, file: str, monitor: Monitor) -> list[LinkTable]:
    graphs, attributes, tables = root.findall("{*}graph"), _Attributes(root), []
    names = [f"Graph {index + 1}" for index in range(len(graphs))]
    for table, graph in zip(LinkTableBuilder.for_maps("GraphML", file, names), graphs, strict=True):
        _add_nodes(table, graph, attributes, monitor)
        _add_edges(table, graph, attributes, monitor)
        about = attributes.of(graph)
        tables.append(table.finish(**{key: about.get(key, "") for key in _MAP_FIELDS}))
    return tables


def _add_nodes(
    table: LinkTableBuilder, graph: Element, attributes: _Attributes, monitor: Monitor
) -> None:
    ends = {edge.get(end) for edge in graph.iterfind(".//{*}edge") for end in ("source", "target")}
    groups: dict[Element, str] = {}
    unused = set()
    for node in graph.iterfind(".//{*}node"):
        monitor.check()
        id, values = node.get("id", ""), attributes.of(node)
        name = values.get("label") or values.get("name") or id
        groups.update(dict.fromkeys(node.iterfind("{*}graph/{*}node"), name * (name != id)))
        # A node that only holds other nodes is the frame of a group.
        if id in ends or node.find("{*}graph") is None:
            roles = {key: key if key in ("x", "y") else concept_role(key) for key in values}
            unused |= {key for key, role in roles.items() if not role} - {"label", "name"}
            details = {role: values[key] for key, role in roles.items() if role}
            table.concept(id, name, **{"group": groups.get(node, ""), **details})
    if unused:
        table.notes.append(f"Left out the attributes {listed(sorted(unused))} of the nodes.")


def _add_edges(
    table: LinkTableBuilder, graph: Element, attributes: _Attributes, monitor: Monitor
) -> None:
    directed = "false" if graph.get("edgedefault") == "undirected" else "true"
    undirected = 0
    links: list[_Edge] = []
    for edge in graph.iterfind(".//{*}edge"):
        monitor.check()
        ends = edge.get("source", ""), edge.get("target", "")
        if unknown := [end for end in ends if end not in table]:
            table.problems.append(f"An edge ends at {quoted(unknown[0])}, which is not a node.")
            continue
        values = attributes.of(edge)
        if edge.get("directed", directed).casefold() in ("false", "0") and ends[0] != ends[1]:
            undirected += 1
            values["direction"] = "mutual"
        links += _by_arrowheads(ends, values)
    names = {name for _, values in links for name in values}
    if len({each.get("line") for _, each in links}) < 2:
        names.discard("line")
    headings = {name: name.capitalize() for name in sorted(names)}
    for ends, values in links:
        table.link(*ends, {headings[name]: values[name] for name in values if name in headings})
    if undirected:
        table.notes.append(
            f"{count(undirected, 'edge')} had no direction, and became a link each way."
        )
    if graph.find(".//{*}hyperedge") is not None:
        table.problems.append("It has hyperedges, which a map cannot hold.")


def _by_arrowheads(ends: tuple[str, str], values: dict[str, str]) -> list[_Edge]:
    """A link towards each of yEd's arrowheads, which may have a sign of its own."""
    if ">" not in values:
        return [(ends, values)]
    heads = [(ends, values.pop(">")), (ends[::-1], values.pop("<"))]
    drawn = [
        (way, values | {"direction": "", "arrow": _ARROWHEADS.get(head, head.replace("_", " "))})
        for way, head in heads
        if head != "none"
    ]
    return drawn or [(ends, values | {"direction": "undirected"})]


def graphml_bytes(cognitive_map: CognitiveMap, monitor: Monitor) -> bytes:
    import networkx as nx

    about = {name: getattr(cognitive_map, name) for name in _MAP_FIELDS}
    graph: nx.DiGraph[str] = nx.DiGraph(**_attributes(about))
    # networkx calls a node by its id and Gephi by its label, so both are the name.
    names = {concept.id: writable(concept.name) for concept in cognitive_map.concepts}
    for concept in cognitive_map.concepts:
        fields = {name: getattr(concept, name) for name in _CONCEPT_FIELDS}
        graph.add_node(names[concept.id], **_attributes({"label": concept.name, **fields}))
    for link in cognitive_map.links:
        monitor.check()
        details = _attributes(link_details(link))
        graph.add_edge(names[link.source], names[link.target], weight=link.weight, **details)
    content = io.BytesIO()
    nx.write_graphml_xml(graph, content)
    return content.getvalue()


def _attributes(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: writable(value) if isinstance(value, str) else value
        for name, value in fields.items()
        if value not in (None, "")
    }
