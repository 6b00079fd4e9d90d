"""Mental Modeler's .mmp: one tree, saved as XML or as JSON."""

from pathlib import PurePath
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ...engine.maps import CognitiveMap, Dynamics
from ...engine.maps.elements import LARGEST_VALUE
from ...engine.monitor import Monitor
from ...engine.phrases import count
from ...project import MapEntry
from ...project.scenarios import SavedScenario
from ..names import distinct_names
from ..tables.cells import is_missing
from ..tables.sheet import Origin
from .draft import Draft, StatedWeight, quoted
from .findings import ImportOptions, Reading
from .json_trees import objects, plain_text
from .words import strength
from .xml_trees import add_element, writable

KIND = "Mental Modeler"
GROUP_SLOTS = 6
_MARGIN = 20
_DEFAULT_NAMES = ("", "Model")

_Node = Element | dict[str, Any]


def _field(node: _Node, key: str) -> str:
    return plain_text(node.get(key) if isinstance(node, dict) else node.findtext(key))


def _id(node: _Node) -> str:
    return _field(node, "id").removesuffix(".0")


def _prose(node: _Node, key: str) -> str:
    """Free text. Flash ended lines with a carriage return."""
    return _field(node, key).replace("\r\n", "\n").replace("\r", "\n")


def _children(node: _Node, key: str, origin: Origin) -> list[_Node]:
    if not isinstance(node, dict):
        return [child for holder in node.findall(key) for child in holder]
    return list(objects(node, key, origin))


def _group_names(root: _Node) -> dict[str, str]:
    if not isinstance(root, dict):
        found = root.iterfind("groupNames/*")
        return {each.get("index", str(at)): plain_text(each.text) for at, each in enumerate(found)}
    names = root.get("groupNames")
    if isinstance(names, list):
        names = dict(enumerate(names))
    return (
        {str(at): plain_text(name) for at, name in names.items()} if isinstance(names, dict) else {}
    )


def read_mmp(root: _Node, origin: Origin, monitor: Monitor) -> Reading:
    reading = Reading(origin, KIND)
    concepts = _children(root, "concepts", origin)
    draft = Draft(reading, ImportOptions(), [_field(each, "name") for each in concepts])
    index_of: dict[str, int] = {}
    for index, concept in enumerate(concepts):
        name = quoted(draft.names[index])
        if not _id(concept):
            draft.problem(f"The concept {name} has no id, so links to it cannot be found.")
        elif (first := index_of.setdefault(_id(concept), index)) != index:
            draft.problem(f"{quoted(draft.names[first])} and {name} have the same id.")
    groups = _groups(root, concepts)
    for index, concept in enumerate(concepts):
        monitor.progress(index / len(concepts))
        draft.describe(index, "group", groups.get(_field(concept, "group"), ""))
        draft.describe(index, "notes", _prose(concept, "notes"))
        draft.describe(index, "units", _prose(concept, "units"))
        draft.describe(index, "preferred", _field(concept, "preferredState"))
        draft.place(index, _field(concept, "x"), _field(concept, "y"))
        for link in _children(concept, "relationships", origin):
            target = index_of.get(_id(link))
            if target is None:
                ends = f"{quoted(draft.names[index])} to {quoted(_field(link, 'name'))}"
                draft.note(f"Left out a link from {ends}, a concept that is not in the file.")
                continue
            text = _field(link, "influence")
            weight = draft.weight(text, index, target)
            stated = None if weight is None else StatedWeight(weight, strength(text) is None)
            confidence, notes = _field(link, "confidence"), _prose(link, "notes")
            draft.link(index, target, stated, confidence=confidence, notes=notes)
    scenarios = _scenarios(_children(root, "scenarios", origin), index_of, draft, origin)
    info = root.get("info") if isinstance(root, dict) else root.find("info")
    info = info if isinstance(info, dict | Element) else {}
    name = _field(info, "name")
    cognitive_map = draft.finish(
        PurePath(origin.file).stem if name in _DEFAULT_NAMES else name,
        author=_prose(info, "author"),
        notes=_prose(info, "description"),
        groups=tuple(groups.values()),
    )
    dynamics = Dynamics.preset("mental-modeler")
    reading.entries.append(MapEntry(cognitive_map, dynamics=dynamics, scenarios=scenarios))
    return reading


def _groups(root: _Node, concepts: list[_Node]) -> dict[str, str]:
    """Names by index. Every concept starts in group 0, so that is no group unless it is named."""
    given = {index: name for index, name in _group_names(root).items() if name}
    used = {_field(concept, "group") for concept in concepts}
    indexes = sorted(given.keys() | {each for each in used if each.isdecimal() and each != "0"})
    names = distinct_names([given.get(index, f"Group {index}") for index in indexes], "Group")
    return dict(zip(indexes, names, strict=True))


def _scenarios(
    nodes: list[_Node], index_of: dict[str, int], draft: Draft, origin: Origin
) -> tuple[SavedScenario, ...]:
    scenarios = []
    names = distinct_names([_field(node, "name") for node in nodes], "Scenario")
    for name, node in zip(names, nodes, strict=True):
        hold = {}
        for row in _children(node, "concepts", origin):
            text, concept = _field(row, "influence"), index_of.get(_id(row))
            level = 0.0 if is_missing(text) or text == "undefined" else strength(text)
            if level == 0:
                continue
            held = quoted(_field(row, "name") if concept is None else draft.names[concept])
            if concept is None:
                draft.note(f"The scenario {quoted(name)} held {held}, which is no longer there.")
            elif level is None or abs(level) > LARGEST_VALUE:
                draft.problem(
                    f"The scenario {quoted(name)} holds {held} at {quoted(text)}, "
                    "which is not a usable number."
                )
            else:
                hold[concept] = level
        scenarios.append(SavedScenario(name, hold))
    return tuple(scenarios)


def group_slots(cognitive_map: CognitiveMap) -> dict[str, int]:
    """The index of each group that fits. Concepts without a group need index 0 left nameless."""
    groups = cognitive_map.groups
    grouped = all(concept.group for concept in cognitive_map.concepts)
    first = 0 if grouped and len(groups) == GROUP_SLOTS else 1
    return dict(zip(groups, range(first, GROUP_SLOTS), strict=False))


def mmp_losses(entry: MapEntry) -> list[str]:
    """What Mental Modeler has no place for, beyond whole kinds of detail."""
    losses = []
    groups = entry.map.groups
    if extra := [name for name in groups if name not in group_slots(entry.map)]:
        losses.append(f"{count(len(extra), 'group')} too many: {', '.join(map(quoted, extra))}")
    for scenario in entry.scenarios:
        name = f"the scenario {quoted(scenario.name)}"
        for concept, level in scenario.hold.items():
            if level == 0:
                held = quoted(entry.map.concept(concept).name)
                losses.append(f"{held} held at 0 in {name}, since 0 means “not held” there")
        parts = {
            "start values": scenario.start,
            "changed links": scenario.links,
            "pushes": scenario.push,
            "concepts switched off": scenario.off,
            "schedule": scenario.schedule,
        }
        losses += [f"the {what} in {name}" for what, present in parts.items() if present]
    return losses


def _positions(cognitive_map: CognitiveMap, monitor: Monitor) -> list[list[int]]:
    from ...engine.maps.layout import positions, with_all_placed

    if any(concept.x is None for concept in cognitive_map.concepts):
        cognitive_map = with_all_placed(cognitive_map, monitor=monitor)
    centres = positions(cognitive_map).round().reshape(-1, 2)
    least = centres.min(axis=0, initial=1)
    moved: list[list[int]] = (centres + (least < 1) * (_MARGIN - least)).astype(int).tolist()
    return moved


def mmp_bytes(entry: MapEntry, monitor: Monitor) -> bytes:
    drawn, slots, root = entry.map, group_slots(entry.map), Element("mentalmodeler")
    about = {"name": drawn.name, "author": drawn.author, "description": drawn.notes}
    add_element(root, "info", **about, version="1.1")
    groups, concepts, scenarios = (
        add_element(root, tag) for tag in ("groupNames", "concepts", "scenarios")
    )
    for name, slot in slots.items():
        ElementTree.SubElement(groups, "groupName", index=str(slot)).text = writable(name)
    named = {each.id: {"id": at, "name": each.name} for at, each in enumerate(drawn.concepts, 1)}
    outgoing = {}
    for concept, (x, y) in zip(drawn.concepts, _positions(drawn, monitor), strict=True):
        element = add_element(
            concepts,
            "concept",
            **named[concept.id],
            notes=concept.notes,
            units=concept.units,
            group=slots.get(concept.group, 0),
            x=x,
            y=y,
            preferredState=concept.preferred,
        )
        outgoing[concept.id] = add_element(element, "relationships")
    for link in drawn.links:
        monitor.check()
        fields = {"notes": link.notes, "confidence": link.confidence, "influence": link.weight}
        add_element(outgoing[link.source], "relationship", **named[link.target], **fields)
    for scenario in entry.scenarios:
        monitor.check()
        rows = add_element(add_element(scenarios, "scenario", name=scenario.name), "concepts")
        for each in drawn.concepts:
            held = {"selected": "true", "influence": scenario.hold.get(each.id) or ""}
            add_element(rows, "concept", **held, **named[each.id], preferredState=each.preferred)
    ElementTree.indent(root)
    text = ElementTree.tostring(root, "unicode", short_empty_elements=False)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()
