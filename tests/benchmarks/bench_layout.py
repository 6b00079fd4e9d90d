"""Layouts beside Graphviz's, and routes, on real maps and on networkx's social networks.

Each count is set against the best that any of Graphviz's four engines gets for that count.
"""

import shutil
import subprocess
import time

import networkx as nx
import numpy as np

import fcmstudio as fs
from fcmstudio.engine.maps.layout import card_sizes, route_links
from tests.conftest import SHARED
from tests.legibility import cards_behind, crossings, fill, links_through_cards, overlap

from .measure import Row, best_time

ENGINES = ("dot", "neato", "fdp", "sfdp")
MAPS = (
    "julia_daily_activity.csv",
    "matrix_qalhat.csv",
    "mm_fire_2014.mmp",
    "mm_json_fire.mmp",
    "mm_fish_wetland_ozesmi.mmp",
    "mm_public_health.mmp",
    "mm_southern_north_sea.mmp",
    "pyfcm_participants.xlsx",
)
NETWORKS = (nx.karate_club_graph, nx.florentine_families_graph, nx.davis_southern_women_graph)


def by_graphviz(cognitive_map, engine):
    sizes = card_sizes(cognitive_map) / 72
    sources, targets, weights = cognitive_map.link_arrays
    lines = ['rankdir=LR; overlap=prism; sep="+11"; splines=false']
    lines += [
        f'{n} [shape=box, fixedsize=true, label="", width={width}, height={height}]'
        for n, (width, height) in enumerate(sizes)
    ]
    drawn = sorted(zip(sources[weights != 0], targets[weights != 0], strict=True))
    lines += [f"{a} -> {b}" for a, b in drawn if a != b]
    source = "digraph {" + "\n".join(lines) + "}"
    plain = subprocess.check_output([engine, "-Tplain"], input=source, text=True)
    nodes = (line.split() for line in plain.splitlines() if line.startswith("node "))
    return cognitive_map.with_positions(
        {cognitive_map.ids[int(n)]: (72 * float(x), 72 * float(y)) for _, n, x, y, *_ in nodes}
    )


def maps():
    if SHARED.exists():
        yield from ((name, fs.read_maps(SHARED / "maps" / name)[0]) for name in MAPS)
    for make in NETWORKS:
        graph = make()
        weights = np.triu(nx.to_numpy_array(graph, weight=None)) / 2
        yield make.__name__, fs.CognitiveMap.from_matrix(map(str, graph), weights)


def layout_rows(name, drawn):
    theirs = [by_graphviz(drawn, engine) for engine in ENGINES]
    started = time.perf_counter()
    ours = fs.lay_out(drawn)
    yield Row(f"Force layout, {name}", time.perf_counter() - started, within=1)
    fewest, least = (min(map(measure, theirs)) for measure in (crossings, links_through_cards))
    yield Row(f"Crossings, {name}", crossings(ours), within=fewest, unit="")
    yield Row(f"Links through cards, {name}", links_through_cards(ours), within=least / 2, unit="")
    yield Row(f"Fill, {name}", fill(ours), at_least=0.15, unit="")
    layered = crossings(fs.lay_out(drawn, "layered"))
    yield Row(
        f"Layered crossings, against dot, {name}", layered, within=crossings(theirs[0]), unit=""
    )


def route_rows(name):
    drawn = fs.with_all_placed(fs.read_map(SHARED / "maps" / name))
    lines = route_links(drawn)
    yield Row(f"Route the links of {name}", best_time(lambda: route_links(drawn)), within=0.15)
    behind = sum(len(cards_behind(drawn, line)) for line in lines)
    yield Row(f"Routed links behind a card, {name}", behind, within=0, unit="")
    yield Row(f"Share of routes on top of another, {name}", overlap(lines), unit="")


def rows():
    if shutil.which("dot"):
        for name, drawn in maps():
            yield from layout_rows(name, drawn)
    if SHARED.exists():
        for name in ("mm_kattegat.mmp", "mm_skagerrak.mmp"):
            yield from route_rows(name)
