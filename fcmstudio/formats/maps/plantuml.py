"""A PlantUML diagram of a map."""

import textwrap

from ...engine.maps import CognitiveMap

_EXTERNAL, _POSITIVE, _NEGATIVE, _NEUTRAL = "#BBDEFB", "#2E7D32", "#C62828", "#9E9E9E"
_LINE_LENGTH = 24


def _literal(text: str) -> str:
    """PlantUML reads most punctuation as markup or as a command, but not when given by code."""
    return "".join(
        each if each.isalnum() or each == " " or ord(each) > 0xFFFF else f"<U+{ord(each):04X}>"
        for each in text
    )


def _label(name: str) -> str:
    lines = textwrap.wrap(name, _LINE_LENGTH, break_long_words=False, break_on_hyphens=False)
    return "\\n".join(map(_literal, lines))


def plantuml_bytes(cognitive_map: CognitiveMap) -> bytes:
    lines = [
        "@startuml",
        "left to right direction",
        "skinparam shadowing false",
        "skinparam rectangleBackgroundColor #FFFFFF",
        "skinparam rectangleBorderColor #424242",
        "skinparam rectangleRoundCorner 12",
        "",
    ]
    for index, concept in enumerate(cognitive_map.concepts):
        colour = f" {_EXTERNAL}" if concept.external else ""
        lines.append(f'rectangle "{_label(concept.name)}" as c{index}{colour}')
    lines.append("")
    for source, target, weight in zip(*cognitive_map.link_arrays, strict=True):
        colour = _POSITIVE if weight > 0 else _NEGATIVE if weight < 0 else _NEUTRAL
        style = f"{colour},thickness={1 + round(3 * abs(weight))}"
        # A bare minus sign would be drawn as the icon for a private member.
        label = f"<color:{colour}>{weight:z.3g}</color>"
        lines.append(f"c{source} -[{style}]-> c{target} : {label}")
    return "\n".join([*lines, "@enduml", ""]).encode()
