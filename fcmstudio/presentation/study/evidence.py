"""Who stands behind an aggregate's links and paths, and what they said."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import chain
from typing import NamedTuple

from ...engine.analysis import CausalPaths
from ...engine.maps import CognitiveMap, LinkKey
from ...engine.phrases import count
from ...engine.study.provenance import Mention
from ...project.evidence import Evidence
from ..colours import Colour
from ..overlay import Overlay
from ..tables import Column, ResultTable
from ..text import number

CONFLICT: Colour = 3
#: With more links than this, a word on each would bury the map.
MOST_CAPTIONS = 40


class LinkEvidence(NamedTuple):
    """For a link or a path: a row for each participant, and their own words."""

    title: str
    summary: str
    table: ResultTable
    words: list[str]
    #: Whether the words hold more than the table: a quote, another label, or a path's links.
    words_add: bool


def support_table(evidence: Evidence, keys: Sequence[LinkKey]) -> ResultTable:
    rows = [evidence.links[key] for key in keys]
    columns = [
        Column("Cause", lambda at: rows[at].source),
        Column("Effect", lambda at: rows[at].target),
        Column("Weight", lambda at: rows[at].weight, signed=True, heat=lambda at: rows[at].weight),
        Column("Drawn by", lambda at: rows[at].mentions, "How many participants drew it."),
        Column("Out of", lambda at: rows[at].holders, "How many maps have both concepts."),
        Column("Positive", lambda at: rows[at].positive),
        Column("Negative", lambda at: rows[at].negative),
        Column(
            "Signs conflict",
            lambda at: "Yes" if rows[at].conflict else "",
            "Some drew it positive and some negative.",
            chip=lambda at: CONFLICT if rows[at].conflict else None,
        ),
    ]
    if own := {key: evidence.edits[key].edited for key in evidence.edited}:
        weights = {key: link.weight if link else 0.0 for key, link in own.items()}
        columns.append(Column("Edited to", lambda at: weights.get(keys[at], math.nan), signed=True))
    return ResultTable(columns, keys)


def support_in_words(evidence: Evidence) -> str:
    """Links of weight 0 are counted apart, as in every other count of links."""
    zeros = sum(not link.weight for link in evidence.links.values())
    words = f"The participants give {count(len(evidence.links) - zeros, 'link')}"
    words += f", and {zeros:,} more whose weight comes to 0." if zeros else "."
    conflicts = len(evidence.conflicts)
    return words + (f" They differ on the sign of {count(conflicts, 'link')}." if conflicts else "")


def conflicts_overlay(evidence: Evidence, shown: CognitiveMap, title: str) -> Overlay:
    captioned = shown.links if len(shown.links) <= MOST_CAPTIONS else ()
    return Overlay(
        link_colours=dict.fromkeys(evidence.conflicts, CONFLICT),
        link_captions={
            link.key: f"{number(link.weight, 2, True)} by {evidence.links[link.key].mentions}"
            for link in captioned
            if link.key in evidence.links and link.key not in evidence.edited and not link.unsized
        },
        title=title,
        legend=(("Signs conflict", CONFLICT),) if evidence.conflicts else (),
    )


def quotes_table(evidence: Evidence) -> ResultTable:
    rows = list(evidence.aggregate.quotes()) if evidence.aggregate else []
    titles = "Cause", "Effect", "Participant", "Group", "Quote"
    columns = [Column(title, [row[at] for row in rows]) for at, title in enumerate(titles)]
    return ResultTable(columns, range(len(rows)))


def paths_table(evidence: Evidence, paths: CausalPaths) -> ResultTable:
    support = [evidence.path(path.links) for path in paths]
    columns = [
        Column("By way of", [" → ".join(path.concepts[1:-1]) or "(direct)" for path in paths]),
        Column(
            "Strength", [each.strength for each in paths], "The product of its weights.", 3, True
        ),
        Column(
            "People",
            [each.people for each in support],
            "How many drew the whole path. With 0, it arises only from joining their maps.",
        ),
    ]
    return ResultTable(columns, [path.links for path in paths])


def _as_path(keys: Collection[LinkKey]) -> list[LinkKey]:
    """The links in order, if they make one path or loop; otherwise the first alone."""
    onward = dict(keys)
    at, path = min(onward.keys() - onward.values() or onward), []
    while at in onward:
        path.append((at, at := onward.pop(at)))
    return path if len(path) == len(keys) else [min(keys)]


def _own_words(mention: Mention) -> str:
    return "\n".join([*map(str, mention.drawn), *(f"“{each}”" for each in mention.quotes)])


def link_evidence(evidence: Evidence, keys: Collection[LinkKey]) -> LinkEvidence | None:
    """None if nobody drew any of the links."""
    path = _as_path(keys)
    links = [evidence.links[key] for key in path if key in evidence.links]
    if evidence.aggregate is None or not links:
        return None
    said: dict[str, list[Mention]] = defaultdict(list)
    for link in links:
        for mention in evidence.aggregate.mentions(link.source, link.target):
            said[mention.participant].append(mention)
    people = sorted(said.values(), key=lambda own: (-len(own), not any(m.quotes for m in own)))
    weights = [
        math.prod(m.weight for m in own) if len(own) == len(path) else math.nan for own in people
    ]
    columns = [Column("Map", [own[0].participant for own in people])]
    if any(own[0].group for own in people):
        columns.append(Column("Group", [own[0].group for own in people]))
    first, title = links[0], " → ".join([links[0].source, *(link.target for link in links)])
    if path[1:]:
        whole = evidence.path(path)
        summary = (
            f"{whole.people:,} of {len(evidence.aggregate.tally.members):,} gave the whole path"
        )
        signs = f": {len(whole.positive):,} as positive, {len(whole.negative):,} as negative."
        summary += signs if whole.positive and whole.negative else "."
        columns.append(Column("Links", [len(own) for own in people], "How many of them they drew."))
        if len(links) < len(path):
            title, summary = count(len(path), "link"), f"{summary} Part of it is your own."
    else:
        summary = f"Drawn by {first.mentions:,} of the {first.holders:,} with both concepts."
        if first.conflict:
            summary += f" Signs conflict: {first.positive} positive, {first.negative} negative."
        if path[0] in evidence.edited:
            summary += f" You edited it; the rule gives {number(first.weight, signed=True)}."
    columns.append(
        Column("Weight", weights, "Of a path, the product.", 2, True, heat=weights.__getitem__)
    )
    words = ["\n".join([f"{own[0].participant}:", *map(_own_words, own)]) for own in people]
    words_add = any(
        each.note or each.unsized or each[:3] != (first.source, first.target, mention.weight)
        for mention in chain(*people)
        for each in mention.drawn
    )
    return LinkEvidence(title, summary, ResultTable(columns, range(len(people))), words, words_add)
