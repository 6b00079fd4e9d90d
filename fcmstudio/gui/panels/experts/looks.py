"""The colours and words that the workspace's panes share."""

import numpy as np

from ....engine.experts import ExpertPanel
from ....project.consensus import Standing
from ...theme import Colour

STANDINGS = {
    Standing.MAP_EDITED: "Edited in the map",
    Standing.VOTES_CHANGED: "Votes changed",
    Standing.NOT_APPLIED: "Not applied",
    Standing.IN_STEP: "In step",
    Standing.NO_ANSWER: "No answer counts",
}

# From weak to strong, in tones that show on both light and dark paper.
_NEGATIVE = np.array([(0xE6, 0xB0, 0x3C), (0xCC, 0x3D, 0x10)])
_POSITIVE = np.array([(0x4C, 0xC0, 0xD0), (0x3A, 0x58, 0xDC)])


def weight_colour(weight: float) -> Colour:
    """The colour of a term with this centroid."""
    if not abs(weight) > 0:
        return "faint"
    weak, strong = _POSITIVE if weight > 0 else _NEGATIVE
    return "#" + bytes((weak + (strong - weak) * abs(weight)).astype(np.uint8)).hex()


def link_name(panel: ExpertPanel, row: int) -> str:
    return f"{panel.names[panel.sources[row]]} → {panel.names[panel.targets[row]]}"


def votes_text(panel: ExpertPanel, row: int) -> str:
    """A rated link's votes, the commonest first: "3 positive, 1 none"."""
    counts = enumerate(panel.tallies[row].tolist()[1:], 1)
    ranked = sorted(counts, key=lambda each: -each[1])
    return ", ".join(f"{n:.0f} × {panel.scale.labels[code]}" for code, n in ranked if n)
