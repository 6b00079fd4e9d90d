"""The XML of JFCM, the Java library."""

from xml.etree.ElementTree import Element

from ...engine.monitor import Monitor
from .link_table import LinkTable, LinkTableBuilder


def jfcm_tables(root: Element, file: str, monitor: Monitor) -> list[LinkTable]:
    maps = root.findall("{*}map")
    tables = LinkTableBuilder.for_maps("JFCM", file, [each.get("name", "") for each in maps])
    return [_filled(*each, monitor) for each in zip(tables, maps, strict=True)]


def _description(element: Element) -> str:
    return element.findtext("{*}description", "").strip()


def _filled(table: LinkTableBuilder, graph: Element, monitor: Monitor) -> LinkTable:
    for concept in graph.iterfind("{*}concepts/{*}concept"):
        monitor.check()
        name = concept.get("name", "")
        initial, fixed = concept.get("output", ""), concept.get("fixed", "")
        table.concept(name, name, initial=initial, external=fixed, notes=_description(concept))
    for link in graph.iterfind("{*}connections/{*}connection"):
        monitor.check()
        given = {each.get("name"): each.get("value", "") for each in link.iterfind("{*}params/*")}
        cells = {
            "Weight": given.get("weight", "1"),
            "Delay in steps": given.get("delay", ""),
            "Notes": _description(link),
        }
        table.link(link.get("from", ""), link.get("to", ""), cells)
    table.notes.append("Left out each concept's own activation and threshold. Choose the map's.")
    return table.finish(name=graph.get("name", ""), notes=_description(graph))
