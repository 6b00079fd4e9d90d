"""Kumu's JSON: a blueprint of elements and connections, or a whole project with its maps."""

from ...engine.monitor import Monitor
from ..tables.sheet import Origin
from .json_trees import JsonObject, inner, objects, plain_text
from .link_table import LinkTable, LinkTableBuilder

_OWN_KEYS = ("_id", "id", "from", "to", "direction", "reversed", "delayed", "attributes")


def kumu_tables(tree: JsonObject, file: str, monitor: Monitor) -> list[LinkTable]:
    origin = Origin(file)
    elements, connections = (objects(tree, key, origin) for key in ("elements", "connections"))
    maps = [each for each in objects(tree, "maps", origin) if each.get("elements")]
    if not maps:
        placed = [(each, JsonObject()) for each in elements]
        return [_filled(LinkTableBuilder("Kumu", origin), tree, placed, connections, monitor)]
    # A project also keeps what was deleted, so only what a map shows is read.
    element_of = {plain_text(each.get("_id")): each for each in elements}
    connection_of = {plain_text(each.get("_id")): each for each in connections}
    names, tables = [plain_text(each.get("name")) for each in maps], []
    for table, shown in zip(LinkTableBuilder.for_maps("Kumu", file, names), maps, strict=True):
        nodes = {
            plain_text(each.get("element")): each for each in objects(shown, "elements", origin)
        }
        edges = (
            plain_text(each.get("connection")) for each in objects(shown, "connections", origin)
        )
        placed = [
            (element_of[id], inner(node, "position"))
            for id, node in nodes.items()
            if id in element_of
        ]
        drawn = [connection_of[id] for id in dict.fromkeys(edges) if id in connection_of]
        tables.append(_filled(table, shown, placed, drawn, monitor))
    return tables


def _fields(item: JsonObject) -> dict[str, str]:
    """A project keeps them apart, and a blueprint among the item's own keys."""
    pairs = [*item.items(), *inner(item, "attributes").items()]
    fields = {plain_text(key).casefold(): plain_text(value) for key, value in pairs}
    kind = fields.pop("connection type", "") or fields.pop("element type", "")
    return fields | {"type": kind or fields.get("type", "")}


def _filled(
    table: LinkTableBuilder,
    about: JsonObject,
    elements: list[tuple[JsonObject, JsonObject]],
    connections: list[JsonObject],
    monitor: Monitor,
) -> LinkTable:
    id_of_label: dict[str, str] = {}
    for element, place in elements:
        monitor.check()
        fields = _fields(element)
        label = fields.get("label", "")
        id = fields.get("_id") or fields.get("id") or label
        id_of_label.setdefault(label.casefold(), id)
        x, y = plain_text(place.get("x")), plain_text(place.get("y"))
        notes = fields.get("description", "")
        table.concept(
            id, label or fields.get("id", ""), group=fields["type"], notes=notes, x=x, y=y
        )
    for connection in connections:
        monitor.check()
        fields, ends = _fields(connection), []
        for end in (fields.get("from", ""), fields.get("to", "")):
            # A blueprint may name an element that it does not list.
            if end and end not in table and "_id" not in fields:
                end = id_of_label.setdefault(end.casefold(), end)
                if end not in table:
                    table.concept(end, end)
            ends.append(end)
        cells = {key.capitalize(): text for key, text in fields.items() if key not in _OWN_KEYS}
        # The ends of a "reversed" connection are exchanged already, as Kumu's degrees show.
        direction = fields.get("direction", "")
        delay = "Delayed" * (connection.get("delayed") is True)
        table.link(ends[0], ends[1], {"Direction": direction, **cells, "Remark": delay})
    return table.finish(
        name=plain_text(about.get("name")), notes=plain_text(about.get("description"))
    )
