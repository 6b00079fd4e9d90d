"""Why changes far from the levers are small, and a yardstick to read them by."""

import numpy as np

from ...engine import analysis
from ...engine.analysis.leverage import suggested_levers
from ...engine.analysis.reach import links_between
from ...engine.maps.stability import cause_gains
from ...engine.monitor import Monitor
from ...engine.phrases import count, listed
from ...project import MapEntry
from ..content import Piece, Prose
from ..maps.units import level_text
from .digits import percent

SHARE_AXIS = "Share of the most that one lever could do, %"
_SMALL = 0.01
#: A concept is saturated below this share of its activation's steepest slope.
_SATURATED = 0.25


def saved_leverage(entry: MapEntry, monitor: Monitor) -> analysis.Leverage:
    """The levers of Best measures; until there are some, the drivers and what scenarios hold."""
    shown = entry.map
    held = (shown.concept(each).name for saved in entry.scenarios for each in saved.hold)
    usual = dict.fromkeys([*suggested_levers(shown), *held])
    levers = entry.analysis.named_levers(shown) or list(usual)
    return analysis.lever_reach(shown, levers, entry.dynamics, monitor=monitor)


def wanted_leverage(entry: MapEntry, monitor: Monitor) -> analysis.Leverage | None:
    return saved_leverage(entry, monitor) if entry.analysis.as_shares else None


def small_changes_note(
    entry: MapEntry, results: list[analysis.ScenarioResult], leverage: analysis.Leverage | None
) -> list[Piece]:
    """What shares are shares of; or else why targets hardly move in any of these results."""
    if leverage:
        levers = f"{count(len(leverage.levers), 'lever')}: {listed(leverage.levers, 2)}"
        return [
            Piece("note", Prose(f"100% is the largest change made by any of {levers}.", "note"))
        ]
    shown = entry.map
    settled = [each for each in results if each.settled and not each.scenario.schedule]
    sizes = np.abs([np.zeros(len(shown.ids)), *(each.level_change for each in settled)]).max(axis=0)
    targets = map(shown.index_of_id.__getitem__, entry.analysis.target_ids(shown))
    if not (small := [place for place in targets if 0 < sizes[place] < _SMALL]):
        return []
    reasons = " ".join(filter(None, (_distance(settled, small), _saturation(settled[0], small))))
    text = f"{count(len(small), 'target moves', 'targets move')} very little. {reasons}"
    return [Piece("note", Prose(text, "note"))] * bool(reasons)


def _distance(results: list[analysis.ScenarioResult], small: list[int]) -> str:
    shown, dynamics, acted_on = results[0].map, results[0].dynamics, set[str]()
    for each in results:
        acted_on.update(each.scenario.concepts, (cause for cause, _ in each.scenario.links))
    causes = np.isin(shown.names, list(acted_on))
    links = max(links_between(shown, causes, place) or 0 for place in small)
    gain = float(dynamics.steepest(shown.slopes(dynamics.slope)).max())
    gain = gain / max(1 - gain, 1e-9) if dynamics.has_memory else gain
    if not links or gain**links > 10 * _SMALL:
        return ""
    return (
        f"{'The furthest' if small[1:] else 'It'} is {count(links, 'link')} away, and each link "
        f"passes on at most {percent(gain)} of a change."
    )


def _saturation(result: analysis.ScenarioResult, small: list[int]) -> str:
    """Near an end of its range, a concept hardly answers to its causes."""
    shown, dynamics, state = result.map, result.dynamics, result.before.state
    gains = cause_gains(shown, dynamics, state)
    steepest = dynamics.steepest(shown.slopes(dynamics.slope))
    if not (flat := [at for at in small if 0 < gains[at] < _SATURATED * steepest[at]]):
        return ""
    concept = shown.concepts[place := min(flat, key=lambda at: gains[at])]
    return (
        f"“{concept.name}” is saturated at {level_text(concept, state[place])}, so it takes up "
        f"only {percent(gains[place])} of a change in its causes."
    )
