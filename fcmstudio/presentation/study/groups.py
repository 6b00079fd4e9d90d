"""All the groups at once: their concepts in one table, and their maps on one layout."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from ...engine.maps import CognitiveMap
from ...engine.maps.layout import with_all_placed
from ...engine.monitor import Monitor
from ...engine.phrases import count
from ...engine.study.aggregation import aggregate_study
from ...engine.study.comparison import Verdict, compare_maps
from ...engine.study.permutation import SIGNIFICANCE, GroupComparison, compare_groups
from ...engine.study.study import Study
from ...engine.study.summaries import concepts_by_group
from ...project import Project
from ...project.study_results import groups_to_compare, positioned_like_the_aggregate
from ..content import MapDrawing, Piece, ResultContent
from ..overlay import Overlay
from ..tables import Column, ResultTable
from .comparison import verdict_of_test
from .themes import MOST_ARROWS, condensed, spaciously_placed, theme_drawing

#: The most groups that are drawn side by side, or compared in pairs.
MOST_GROUPS = 6
MOST_READABLE = 20


def _largest_groups(study: Study) -> list[str]:
    largest = sorted(study.groups, key=lambda group: -len(study.members(group)))[:MOST_GROUPS]
    return [group for group in study.groups if group in largest]


def concepts_table(project: Project, scope: str, monitor: Monitor) -> ResultTable:
    """Presence and centrality, with the concepts that most groups have first."""
    study = groups_to_compare(project, monitor)
    found = concepts_by_group(
        study, project.study.aggregation, themes=scope == "themes", monitor=monitor
    )
    having = (found.presence > 0).sum(axis=0)
    order = np.lexsort((-np.nansum(found.centrality, axis=0), -having))
    order = order[having[order] >= (len(found.groups) if scope == "shared" else 1)]
    columns = [
        Column("Theme" if scope == "themes" else "Concept", [found.names[at] for at in order])
    ]
    for row, (group, size) in enumerate(zip(found.groups, found.participants, strict=True)):
        name, centrality = group, found.centrality[row, order]
        heat = centrality / (np.nanmax(centrality, initial=0) or 1)
        meaning = f"Centrality in {group}: Σ |weight| in and out. A dash: not in its map."
        if max(found.participants) > 1:
            held = found.presence[row, order]
            columns.append(
                Column(f"{name}: maps (of {size:,})", held, "How many of its maps have it.")
            )
            name += ": centrality"
        columns.append(Column(name, centrality, meaning, 2, heat=heat.item))
    return ResultTable(columns, [found.names[at] for at in order])


def side_by_side(project: Project, scope: str, monitor: Monitor) -> dict[str, MapDrawing]:
    """Each group's aggregate, with every concept in the same place. What it lacks is faded."""
    study, saved = groups_to_compare(project, monitor), project.study
    groups = _largest_groups(study)
    if not groups:
        return {}
    whole, *maps = (
        aggregate_study(study, saved.aggregation, group, monitor).map for group in (None, *groups)
    )
    drawings = [
        MapDrawing(own, Overlay(title=group)) for group, own in zip(groups, maps, strict=True)
    ]
    if scope == "themes":
        by = saved.theme_measure
        whole = theme_drawing(condensed(whole, study, by, monitor), by, "", MOST_ARROWS).map
        drawings = [
            theme_drawing(condensed(own, study, by, monitor), by, group, MOST_ARROWS)
            for group, own in zip(groups, maps, strict=True)
        ]
    elif scope == "shared":
        lacking = {each for own in maps for each in whole.ids if each not in own.index_of_id}
        whole = whole.without(lacking)
        shared = f"Only the {count(len(whole.ids), 'concept')} that all have"
        drawings = [MapDrawing(d.map, replace(d.overlay, left_out=shared)) for d in drawings]
    else:
        whole = positioned_like_the_aggregate(project, whole)
    layout = (
        spaciously_placed(whole, monitor)
        if scope == "themes"
        else with_all_placed(whole, monitor=monitor)
    )
    return {group: _on(layout, each) for group, each in zip(groups, drawings, strict=True)}


def _on(layout: CognitiveMap, drawing: MapDrawing) -> MapDrawing:
    own, overlay = drawing.map, drawing.overlay
    ids = {each.id: layout.id_of(each.name) for each in own.concepts if each.name in layout.names}
    keys = {key: (ids[key[0]], ids[key[1]]) for key in own.index_of_link if ids.keys() >= set(key)}
    links = (
        link.replace(source=keys[link.key][0], target=keys[link.key][1])
        for link in own.links
        if link.key in keys and link.weight
    )
    lacks = len(ids) < len(layout.ids)
    overlay = replace(
        overlay,
        link_counts={keys[k]: each for k, each in overlay.link_counts.items() if k in keys},
        link_captions={keys[k]: each for k, each in overlay.link_captions.items() if k in keys},
        group_cards=frozenset(layout.ids if overlay.group_cards else ()),
        lit_concepts=frozenset(ids.values() if lacks else ()),
        lit_links=frozenset(keys.values() if lacks else ()),
        left_out="; ".join(filter(None, [overlay.left_out, "Faded: not in this group" * lacks])),
    )
    return MapDrawing(layout.replace(links=tuple(links), name=own.name), overlay)


def _tested_links(tests: list[GroupComparison], only_differing: bool) -> ResultTable:
    rows = [
        (test, link)
        for test in tests
        for link in test.links
        if (link.differs if only_differing else not math.isnan(link.q_value))
    ]
    first, second = tests[0].groups if len(tests) == 1 else ("First", "Second")
    columns = [
        Column(
            "Groups",
            [" and ".join(test.groups) for test, _ in rows] if tests[1:] else [""] * len(rows),
        ),
        Column("Cause", [link.source for _, link in rows]),
        Column("Effect", [link.target for _, link in rows]),
        Column(first, [link.first for _, link in rows], decimals=2, signed=True),
        Column(second, [link.second for _, link in rows], decimals=2, signed=True),
        Column("Drawn by", [f"{k.first_mentions:,} and {k.second_mentions:,}" for _, k in rows]),
        Column("q", [link.q_value for _, link in rows]),
    ]
    return ResultTable(columns, range(len(rows)))


def _pairs(project: Project, study: Study, monitor: Monitor) -> ResultContent:
    saved, groups = project.study, _largest_groups(study)
    maps = {each: aggregate_study(study, saved.aggregation, each, monitor).map for each in groups}
    pairs, tests = list(combinations(groups, 2)), []
    for done, pair in enumerate(pairs):
        stage = monitor.stage(done, len(pairs))
        tests.append(
            compare_groups(
                study, *pair, saved.aggregation, seed=saved.resampling.seed, monitor=stage
            )
        )
    found = [compare_maps(maps[a], maps[b], shared_only=True) for a, b in pairs]
    tested = [test for test in tests if test.least_p_value <= SIGNIFICANCE]
    p_values = np.array([test.p_value if test in tested else np.nan for test in tests])
    columns = [
        Column("Groups", [" and ".join(pair) for pair in pairs]),
        Column("Shared concepts", [len(each.map.concepts) for each in found]),
        Column("Same sign", [each.counts[Verdict.SAME] for each in found]),
        Column("Opposite signs", [each.counts[Verdict.OPPOSITE] for each in found]),
        Column("Opposite directions", [each.counts[Verdict.REVERSED] for each in found]),
        Column("Only the first", [each.counts[Verdict.MISSING] for each in found]),
        Column("Only the second", [each.counts[Verdict.EXTRA] for each in found]),
        Column("p", p_values),
    ]
    caption = "Each pair's shared concepts, and the numbers of links among those."
    if len(tested) > 1:
        columns.append(Column("Adjusted p", np.minimum(p_values * len(tested), 1)))
    if tested:
        caption += " The p-value is for their whole maps."
    if len(groups) < len(study.groups):
        caption += f" Only the {len(groups)} largest of {len(study.groups):,} groups are compared."
    message = " ".join(verdict_of_test(each, len(tested)) for each in tested if len(tested) < 4)
    if not tested:
        message = "The groups are too small for a test, so these figures only describe them."
    pieces = [
        Piece("pairs", ResultTable(columns, pairs), caption),
        Piece(
            "differing",
            _tested_links(tested, True),
            "The links on which groups differ, with the weight in each. q is the p-value adjusted "
            "for the number of links.",
        ),
        Piece("tested", _tested_links(tested, False), "Every link that was tested.", detail=True),
    ]
    return ResultContent(pieces, message)


def groups_content(project: Project, monitor: Monitor) -> Iterator[ResultContent]:
    study = groups_to_compare(project, monitor)
    if len(study.groups) < 2:
        return
    yield _pairs(project, study, monitor.part(0, 0.8))
    monitor = monitor.part(0.8, 0.8)
    has_themes, pieces = any(study.themes), []
    pooled = any(study.members(group)[1:] for group in study.groups)
    for scope, noun in [("all", "concept")] + [("themes", "theme")] * has_themes:
        caption = (
            f"Each {noun}'s {'presence and ' * pooled}centrality in each group; a dash where the "
            "group lacks it. Those that most groups have come first."
        )
        pieces.append(Piece(f"{noun}s", concepts_table(project, scope, monitor), caption))
    scope = "themes" if has_themes else "all" if len(study.names) <= MOST_READABLE else "shared"
    how = {"themes": "by theme", "all": "whole", "shared": "on the concepts that all groups have"}
    for group, drawing in side_by_side(project, scope, monitor).items():
        if drawing.map.links:
            caption = f"The map of {group}, {how[scope]}. All groups are drawn on one layout."
            crowded = len(drawing.map.concepts) > MOST_READABLE
            pieces.append(Piece(f"map:{group}", drawing, caption, detail=crowded))
    yield ResultContent(pieces)
