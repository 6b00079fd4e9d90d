"""Scenarios as a project stores them: by concept id, so that a rename breaks none."""

from typing import TypeVar

from ..engine.errors import InvalidValueError
from ..engine.maps import CognitiveMap, Link, Scenario
from ..engine.maps.elements import checked_number
from ..engine.record import Record

_Value = TypeVar("_Value")


def of_concepts(by_id: dict[int, _Value], cognitive_map: CognitiveMap) -> dict[int, _Value]:
    """The entries whose concepts the map has."""
    return {each: value for each, value in by_id.items() if each in cognitive_map.index_of_id}


class SavedScenario(Record, frozen=True):
    name: str
    hold: dict[int, float] = {}
    start: dict[int, float] = {}
    links: tuple[Link, ...] = ()
    #: Whether it takes part when scenarios are compared.
    compared: bool = True

    def __post_init__(self) -> None:
        if len({link.key for link in self.links}) < len(self.links):
            raise InvalidValueError(f"The scenario “{self.name}” changes one link twice.")
        for level in (*self.hold.values(), *self.start.values()):
            checked_number(level, f"A level in the scenario “{self.name}”")

    @classmethod
    def of(cls, scenario: Scenario, cognitive_map: CognitiveMap) -> "SavedScenario":
        id_of = cognitive_map.id_of
        return cls(
            scenario.name,
            {id_of(name): level for name, level in scenario.hold.items()},
            {id_of(name): level for name, level in scenario.start.items()},
            tuple(Link(id_of(a), id_of(b), weight) for (a, b), weight in scenario.links.items()),
        )

    def named(self, cognitive_map: CognitiveMap) -> Scenario:
        """The scenario by the concepts' present names, ready to run."""
        names = dict(zip(cognitive_map.ids, cognitive_map.names, strict=True))
        return Scenario(
            self.name,
            {names[concept]: level for concept, level in self.hold.items()},
            {names[concept]: level for concept, level in self.start.items()},
            {(names[link.source], names[link.target]): link.weight for link in self.links},
        )

    def within(self, cognitive_map: CognitiveMap) -> "SavedScenario":
        """Without whatever refers to concepts that the map does not have."""
        ids = cognitive_map.index_of_id
        return self.replace(
            hold=of_concepts(self.hold, cognitive_map),
            start=of_concepts(self.start, cognitive_map),
            links=tuple(link for link in self.links if link.source in ids and link.target in ids),
        )
