"""A "what if" question put to a map."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..arguments import check_kind
from ..errors import InvalidValueError
from .cognitive_map import CognitiveMap
from .elements import checked_number


@dataclass(frozen=True)
class Scenario:
    """Concepts to ``hold`` at a level, concepts that only ``start`` elsewhere, and changed links.

    >>> Scenario("Less rain", hold={"Rain": 0.2}, links={("Rain", "Crops"): 0.4}).name
    'Less rain'
    """

    name: str = "Scenario"
    hold: Mapping[str, float] = field(default_factory=dict)
    start: Mapping[str, float] = field(default_factory=dict)
    links: Mapping[tuple[str, str], float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_kind(self.name, str, "name")
        for part in ("hold", "start", "links"):
            check_kind(getattr(self, part), Mapping, part)
        for ends, _ in self.links.items():
            if not isinstance(ends, tuple) or len(ends) != 2:
                raise InvalidValueError(f"A link is a pair (cause, effect), not {ends!r}.", "links")
        for part in ("hold", "start"):
            levels = {
                name: checked_number(level, f"The level of “{name}”")
                for name, level in getattr(self, part).items()
            }
            object.__setattr__(self, part, levels)
        weights = {
            (source, target): checked_number(weight, f"The weight of “{source}” → “{target}”", 1)
            for (source, target), weight in self.links.items()
        }
        object.__setattr__(self, "links", weights)

    @property
    def is_empty(self) -> bool:
        return not (self.hold or self.start or self.links)

    def changed_map(self, cognitive_map: CognitiveMap) -> CognitiveMap:
        """The map with this scenario's start values and links. Holding is up to the run."""
        if self.start:
            cognitive_map = cognitive_map.with_initial(self.start)
        if self.links:
            id_of = cognitive_map.id_of
            cognitive_map = cognitive_map.with_link_weights(
                {(id_of(a), id_of(b)): weight for (a, b), weight in self.links.items()}
            )
        return cognitive_map
