"""The layered layout: causes on the left, their effects to the right."""

import numpy as np

from ...arrays import Floats, Ints
from ...monitor import Monitor
from ..cognitive_map import LinkArrays

_COLUMN_GAP = 96.0
_ROW_GAP = 36.0
_SWEEPS = 12
_ASPECT = 1.8
_MOST_STRETCH = 2.0


def layered_layout(sizes: Floats, links: LinkArrays, monitor: Monitor) -> Floats:
    between = links.sources != links.targets
    sources, targets = links.sources[between], links.targets[between]
    columns = _columns(_layers(len(sizes), sources, targets, monitor.part(0, 0.7)))
    centres = np.zeros_like(sizes)
    left = 0.0
    for column in columns:
        width = sizes[column, 0].max()
        centres[column, 0] = left + width / 2
        left += width + _COLUMN_GAP

    ends, others = np.concatenate([sources, targets]), np.concatenate([targets, sources])
    degree = np.bincount(ends, minlength=len(sizes))
    heights = centres[:, 1]
    for sweep in range(_SWEEPS):
        monitor.progress(0.7 + 0.3 * sweep / _SWEEPS)
        wanted = (np.bincount(ends, heights[others], len(sizes)) + heights) / (degree + 1)
        for column in columns:
            order = column[np.argsort(wanted[column], kind="stable")]
            room = sizes[order, 1] + _ROW_GAP
            heights[order] = np.cumsum(room) - room / 2 - room.sum() / 2
    # Long links need room to pass between the rows of a wide, flat map.
    heights *= np.clip(left / _ASPECT / max(np.ptp(heights), 1), 1, _MOST_STRETCH)
    return centres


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
    # Loops string a map out into many thin layers whose order means little.
    most = max(4, round(1.1 * np.sqrt(count)))
    if looped and layers.max() >= most:
        layers[(gives == 0) & (layers > 0)] = count
        layers[np.argsort(layers, kind="stable")] = np.arange(count) * most // count
    return layers


def _columns(layers: Ints) -> list[Ints]:
    """The concepts of each layer. A layer too tall for a screen takes several columns."""
    tallest = max(8, round(1.5 * np.sqrt(len(layers))))
    members = [np.flatnonzero(layers == layer) for layer in np.unique(layers)]
    return [part for each in members for part in np.array_split(each, -(-len(each) // tallest))]
