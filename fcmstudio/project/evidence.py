"""What stands behind an aggregate's links, by the ids that they have in the project's map."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..engine.arrays import Floats
from ..engine.maps import LinkKey
from ..engine.monitor import UNWATCHED, Monitor
from ..engine.study.aggregation import Aggregate, Support, aggregate_study
from ..engine.study.provenance import PathSupport
from .aggregate_merge import LinkEdit, link_edits
from .aggregates import study_of
from .project import Project


class Evidence(NamedTuple):
    #: None if nobody is in the group.
    aggregate: Aggregate | None = None
    #: Every link with enough mentions, also where the rule left it out of the map.
    links: dict[LinkKey, Support] = {}
    edits: dict[LinkKey, LinkEdit] = {}

    @property
    def conflicts(self) -> list[LinkKey]:
        return [key for key, link in self.links.items() if link.conflict]

    @property
    def edited(self) -> list[LinkKey]:
        """The links whose weight is the user's own."""
        return [key for key, edit in self.edits.items() if edit.sets_weight]

    def path(self, keys: Sequence[LinkKey]) -> PathSupport:
        """Who drew every one of some links, each of which starts where the last ends."""
        if self.aggregate is None or not self.links.keys() >= set(keys):
            return PathSupport((), ())
        return self.aggregate.path(
            [self.links[keys[0]].source, *(self.links[k].target for k in keys)]
        )


def evidence_of(project: Project, map_id: int, monitor: Monitor = UNWATCHED) -> Evidence:
    """Who stands behind each link of an aggregate. Any other map has no evidence."""
    entry, saved = project.entry(map_id), project.study.aggregate(map_id)
    if entry is None or saved is None:
        return Evidence()
    study, edits = study_of(project, monitor), link_edits(saved.computed, entry.map)
    if not study.has_group(saved.group):
        return Evidence(edits=edits)
    aggregate = aggregate_study(study, saved.settings, saved.group, monitor)
    ids = dict(zip(saved.computed.names, saved.computed.ids, strict=True))
    links = {
        (ids[link.source], ids[link.target]): link
        for link in aggregate.links
        if link.source in ids and link.target in ids
    }
    return Evidence(aggregate, links, edits)


def participant_weights(
    project: Project, map_id: int, monitor: Monitor = UNWATCHED
) -> tuple[Floats, Floats] | None:
    """Each participant's weight for each link of an aggregate, and how much each one counts.

    The weights have the size (participants, the map's links). Silence is 0 where the rule counts
    it, and NaN elsewhere; a link that the user edited is NaN for all. None for any other map.
    """
    entry, evidence = project.entry(map_id), evidence_of(project, map_id, monitor)
    if entry is None or evidence.aggregate is None:
        return None
    edited = set(evidence.edited)
    theirs = {
        place: (link.source, link.target)
        for key, place in entry.map.index_of_link.items()
        if key not in edited and (link := evidence.links.get(key))
    }
    importance = evidence.aggregate.tally.importance_under(evidence.aggregate.settings)
    weights = np.full((len(importance), len(entry.map.links)), np.nan)
    weights[:, list(theirs)] = evidence.aggregate.answers(theirs.values())
    return weights, importance
