"""The layered layout: causes on the left, their effects to the right."""

import numpy as np

from ...arrays import Floats, Ints
from ...monitor import Monitor
from ..cognitive_map import LinkArrays
from .force import relaxed
from .overlaps import gap_for
from .untangling import Bounds, Tangle, joined_pairs

_COLUMN_GAP = 64.0
_SWEEPS = 4
_ASPECT = 1.6
#: The page is at least this many times as tall as its tallest column, so that cards can move.
_SLACK = 1.35


def layered_layout(sizes: Floats, links: LinkArrays, turns: float, monitor: Monitor) -> Floats:
    between = links.sources != links.targets
    sources, targets = links.sources[between], links.targets[between]
    depths = _layers(len(sizes), sources, targets, monitor.part(0, 0.1))
    layers = [np.flatnonzero(depths == depth) for depth in np.unique(depths)]
    # A layer too tall for a screen is staggered over several columns.
    most = max(8, round(1.5 * np.sqrt(len(sizes))))
    spans = np.array([-(-len(layer) // most) for layer in layers])
    xs = np.arange(spans.sum()) * (sizes[:, 0].max() + _COLUMN_GAP)
    ends, others = np.concatenate([sources, targets]), np.concatenate([targets, sources])
    degree = np.bincount(ends, minlength=len(sizes))
    rooms = sizes[:, 1] + gap_for(len(sizes))
    tallest = (np.array([rooms[layer].sum() for layer in layers]) / spans).max()
    height = float(np.clip(xs[-1] / _ASPECT, _SLACK * tallest, 3 * tallest))

    def start(points: Floats) -> Floats:
        """Layers in the order of a force layout, then of their neighbours' mean height."""
        along = np.linalg.lstsq(points - points.mean(axis=0), depths, rcond=None)[0]
        x, y = np.zeros(len(sizes)), points @ (along[1], -along[0])
        for sweep in range(_SWEEPS):
            for layer, span, first in zip(layers, spans, np.cumsum(spans) - spans, strict=True):
                wanted = np.bincount(ends, y[others], len(sizes)) / degree.clip(1) if sweep else y
                order = layer[np.lexsort((y[layer], wanted[layer]))]
                x[order] = xs[first + np.arange(len(order)) % span]
                shares = rooms[order] / span
                y[order] = np.cumsum(shares) - (shares + shares.sum()) / 2
        return np.column_stack([x, y * height / tallest])

    reach = np.array([sizes[:, 0].max(), height]) / 2
    pairs, page = joined_pairs(links), Bounds(-reach, reach + np.array([xs[-1], 0]))
    # Without loops every link points right. With them, one that does not costs a few crossings.
    looped = (depths[sources] >= depths[targets]).any()
    backward = 1.5 + max(len(pairs) / 40, (len(pairs) / len(sizes)) ** 2 / 3) if looped else 1e7

    def in_columns(card: int, spots: Floats, centres: Floats) -> Floats:
        spots[:, 0] = xs[np.abs(spots[:, :1] - xs).argmin(axis=1)]
        causes, effects = centres[sources[targets == card], 0], centres[targets[sources == card], 0]
        wrong = (causes >= spots[:, :1]).sum(axis=1) + (effects <= spots[:, :1]).sum(axis=1)
        return np.asarray(backward * wrong)

    arrangements = relaxed(len(sizes), links, turns, monitor.part(0.1, 0.2))
    tangle = Tangle(sizes, pairs, page, in_columns, through=1.0)
    starts = iter(tangle.fewest_crossings_first(np.array(list(map(start, arrangements)))))
    return tangle.best_of(starts, turns, monitor.part(0.2, 1))


def _layers(count: int, sources: Ints, targets: Ints, monitor: Monitor) -> Ints:
    """Each concept one layer after its last cause.

    Where loops leave no concept free of causes, the one that gives most and takes least goes next.
    """
    by_source = np.argsort(sources, kind="stable")
    gives = np.bincount(sources, minlength=count)
    effects = np.split(targets[by_source], np.cumsum(gives)[:-1])
    waiting = np.bincount(targets, minlength=count)
    layers, placed = np.zeros(count, dtype=np.intp), np.zeros(count, dtype=bool)
    ready, looped = np.flatnonzero(waiting == 0).tolist(), False
    for done in range(count):
        monitor.progress(done / count)
        if not ready:
            looped = True
            ready.append(int(np.where(placed, -1, gives / np.maximum(waiting, 1)).argmax()))
        concept = ready.pop()
        placed[concept] = True
        later = effects[concept][~placed[effects[concept]]]
        layers[later] = np.maximum(layers[later], layers[concept] + 1)
        waiting[later] -= 1
        ready += later[waiting[later] == 0].tolist()
    # A concept that gives more than it takes goes just before its first effect.
    takes = np.bincount(targets, minlength=count)
    for concept in np.argsort(-layers, kind="stable").tolist():
        ahead = layers[effects[concept]]
        if len(ahead := ahead[ahead > layers[concept]]) > takes[concept]:
            layers[concept] = ahead.min() - 1
    # Loops string a map out into many thin layers whose order means little.
    most = max(5, round(np.interp(len(sources) / count, (1.5, 3), (2.3, 1.5)) * np.sqrt(count)))
    if looped and layers.max() >= most:
        layers[(gives == 0) & (layers > 0)] = count
        layers[np.argsort(layers, kind="stable")] = np.arange(count) * most // count
    return layers
