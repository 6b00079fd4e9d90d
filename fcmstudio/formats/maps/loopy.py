"""Loopy's file, which is also the end of its links: nodes, edges and labels as nested lists."""

import re
from typing import Any
from urllib.parse import unquote

from ..tables.sheet import Origin
from .json_trees import parse_json, plain_text
from .link_table import LinkTable, LinkTableBuilder

#: A file, or the address of a diagram.
START = re.compile(r"(https?://\S*loopy\S*[?&]data=)?(?=\[\s*\[\s*[\[\]])")
_COLOURS = ("#ea3e3e", "#ea9d51", "#feee43", "#bfee3f", "#7fd4ff", "#a97fff")


def loopy_table(text: str, origin: Origin) -> LinkTable:
    data = START.sub("", text.strip(), 1)
    if data.endswith("%5D"):
        data = unquote(data)
    parts = parse_json(data, origin)
    if len(parts) < 2 or not (_are_rows(parts[0], 5) and _are_rows(parts[1], 4)):
        raise origin.error("these nested lists are not a Loopy diagram.")
    table = LinkTableBuilder("Loopy", origin)
    hues = {plain_text(node[5]) for node in parts[0] if len(node) > 5}
    groups = {str(hue): f"Group {hue + 1}" for hue in range(len(_COLOURS)) if str(hue) in hues}
    groups = groups if len(groups) > 1 else {}
    for node in parts[0]:
        id, x, y, initial, label, hue = [*map(plain_text, node), ""][:6]
        table.concept(id, unquote(label), x=x, y=y, initial=initial, group=groups.get(hue, ""))
    for edge in parts[1]:
        cause, effect, _, strength = map(plain_text, edge[:4])
        table.link(cause, effect, {"Sign": strength})
    for label in parts[2] if len(parts) > 2 and _are_rows(parts[2], 3) else ():
        table.text(unquote(plain_text(label[2])), plain_text(label[0]), plain_text(label[1]))
    colours = tuple((name, _COLOURS[int(hue)]) for hue, name in groups.items())
    return table.finish(group_colours=colours)


def _are_rows(value: Any, length: int) -> bool:
    return isinstance(value, list) and all(isinstance(r, list) and len(r) >= length for r in value)
