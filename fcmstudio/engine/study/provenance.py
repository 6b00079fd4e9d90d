"""From a study's links back to what each participant drew."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..monitor import UNWATCHED, Monitor
from ..names import name_order, tidy
from .study import Study


class Drawn(NamedTuple):
    """A link in the participant's own words. ``counted`` has the sign after any flip."""

    source: str
    target: str
    weight: float
    counted: float
    note: str

    def __str__(self) -> str:
        flip = "" if self.counted == self.weight else f", flipped to {self.counted:+.3g}"
        return f"{tidy(self.source)} → {tidy(self.target)} ({self.weight:+.3g}{flip})"


class Mention(NamedTuple):
    """One participant's weight for a link: the mean of the links they drew that count as it."""

    participant: str
    group: str
    weight: float
    drawn: tuple[Drawn, ...]

    @property
    def note(self) -> str:
        return "; ".join(link.note for link in self.drawn if link.note)


class Collapse(NamedTuple):
    """Links of one map that merging made into one. ``weight`` is None for a dropped link."""

    participant: str
    source: str
    target: str
    weight: float | None
    drawn: tuple[Drawn, ...]

    @property
    def resolution(self) -> str:
        if self.weight is None:
            return "Dropped"
        signs = {link.counted > 0 for link in self.drawn}
        return f"Mean of {len(self.drawn)}" + (", signs conflict" if len(signs) > 1 else "")


def mentions_of(study: Study, members: Iterable[int], source: str, target: str) -> list[Mention]:
    code = study.index(source) * len(study.names) + study.index(target)
    found = []
    for member in members:
        aligned, participant = study.aligned[member], study.participants[member]
        at = aligned.codes.searchsorted(code)
        if at < len(aligned.codes) and aligned.codes[at] == code:
            drawn = _drawn(study, member, np.flatnonzero(aligned.own_codes == code))
            weight = float(aligned.weights[at])
            found.append(Mention(participant.name, participant.group, weight, drawn))
    return sorted(found, key=lambda each: (-each.weight, name_order(each.participant)))


def collapsed_links(study: Study, *, monitor: Monitor = UNWATCHED) -> list[Collapse]:
    """Where merging labels made several links of one map into one, or a link into a self-loop."""
    found = []
    names = study.names
    for member, aligned in enumerate(study.aligned):
        monitor.check()
        if len(aligned.held) == np.count_nonzero(aligned.places >= 0):
            continue
        participant = study.participants[member]
        order = aligned.own_codes.argsort(kind="stable")
        firsts, lasts = (
            aligned.own_codes[order].searchsorted(aligned.codes, side) for side in ("left", "right")
        )
        for link in np.flatnonzero(lasts - firsts > 1):
            source, target = divmod(int(aligned.codes[link]), len(names))
            drawn = _drawn(study, member, order[firsts[link] : lasts[link]])
            weight = float(aligned.weights[link])
            found.append(Collapse(participant.name, names[source], names[target], weight, drawn))
        sources, targets, weights = participant.map.link_arrays
        places = aligned.places[sources]
        inner = (places >= 0) & (places == aligned.places[targets]) & (sources != targets)
        for link in np.flatnonzero(inner & (weights != 0)):
            name = names[places[link]]
            found.append(
                Collapse(participant.name, name, name, None, _drawn(study, member, [link]))
            )
    return found


def _drawn(study: Study, member: int, places: Iterable[int | np.intp]) -> tuple[Drawn, ...]:
    own, counted = study.participants[member].map, study.aligned[member].own_weights
    return tuple(
        Drawn(
            own.concept(link.source).name,
            own.concept(link.target).name,
            link.weight,
            float(counted[place]),
            link.notes,
        )
        for place in places
        for link in [own.links[place]]
    )
