"""XMILE, the OASIS format for system dynamics, which Stella and iThink save."""

from xml.etree.ElementTree import Element

from ...engine.monitor import Monitor
from ..tables.cells import parse_number
from ..tables.sheet import Origin
from .link_table import LinkTable, LinkTableBuilder
from .xml_trees import local_name

_VARIABLES = ("stock", "flow", "aux", "module")
_BETWEEN_VIEWS = 200


def xmile_tables(root: Element, file: str, monitor: Monitor) -> list[LinkTable]:
    """A map for the model, and one for each of its modules."""
    if any(root.find(f"{{*}}model/{{*}}{kind}") is not None for kind in _VARIABLES):
        raise Origin(file).error("it is older than XMILE 1.0. Save it again from a newer Stella.")
    models = [each for each in root.iterfind("{*}model") if each.find("{*}variables/*") is not None]
    names = [_name(each.get("name", "")) or "Main model" for each in models]
    tables = LinkTableBuilder.for_maps("XMILE", file, names)
    return [_filled(*each, monitor) for each in zip(tables, models, strict=True)]


def _name(text: str) -> str:
    return " ".join(text.replace("\\n", " ").replace("_", " ").split())


def _key(text: str | None) -> str:
    return _name(text or "").strip('"').casefold()


def _filled(table: LinkTableBuilder, model: Element, monitor: Monitor) -> LinkTable:
    for variable in model.iterfind("{*}variables/*"):
        monitor.check()
        if local_name(variable) in _VARIABLES:
            name = variable.get("name", "")
            notes, units = (variable.findtext(tag, "").strip() for tag in ("{*}doc", "{*}units"))
            table.concept(_key(name), _name(name), notes=notes, units=units)
            for tag, sign in (("{*}inflow", "+"), ("{*}outflow", "-")):
                for flow in variable.iterfind(tag):
                    table.link(_key(flow.text), _key(name), {"Sign": sign})
    for group in model.iterfind("{*}variables/{*}group"):
        for member in group.iterfind("{*}entity"):
            if (id := _key(member.get("name"))) in table:
                table.details(id)["group"] = _name(group.get("name", ""))
    top = 0.0
    for view in model.iterfind("{*}views/{*}view"):
        if view.get("type", "stock_flow") == "stock_flow":
            top = _add_view(table, view, top, monitor) + _BETWEEN_VIEWS
    if model.find("{*}views/{*}view") is None:
        table.problems.append("It has no diagram, so only its flows can be read as links.")
    return table.finish()


def _add_view(table: LinkTableBuilder, view: Element, top: float, monitor: Monitor) -> float:
    """Returns the height of its lowest item."""
    aliases = {each.get("uid"): _key(each.findtext("{*}of")) for each in view.iterfind("{*}alias")}
    bottom = top
    for item in view:
        monitor.check()
        kind, (x, y) = local_name(item), (parse_number(item.get(axis, "")) for axis in "xy")
        if kind == "connector":
            ends = [
                _key(item.findtext(end)) if alias is None else aliases.get(alias.get("uid"), "")
                for end in ("{*}from", "{*}to")
                for alias in [item.find(f"{end}/{{*}}alias")]
            ]
            delay = "Delayed" * (item.get("delay_mark") == "true")
            notes = "\n".join(filter(None, [item.findtext("{*}documentation", "").strip(), delay]))
            sign = item.get("polarity", "").replace("none", "")
            table.link(ends[0], ends[1], {"Sign": sign, "Notes": notes})
        elif x is not None and y is not None:
            # With a size, x and y are the top left corner.
            x += (parse_number(item.get("width", "")) or 0) / 2
            y += (parse_number(item.get("height", "")) or 0) / 2 + top
            bottom = max(bottom, y)
            if kind == "text_box":
                table.text(item.text or "", repr(x), repr(y))
            elif kind in _VARIABLES and (id := _key(item.get("name"))) in table:
                table.details(id).update(x=repr(x), y=repr(y))
    return bottom
