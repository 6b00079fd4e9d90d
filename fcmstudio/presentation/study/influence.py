"""One concept's total influence, with intervals over participants."""

import numpy as np

from ...engine.study.group_influence import GroupInfluence, InfluenceInGroup
from ...engine.study.settings import Resampling
from ..charts import Axis, Bars, Chart
from ..tables import Column, ResultTable

NO_INTERVAL = "An interval needs five people who have the concept."
_MOST_EFFECTS = 15


def influence_table(result: GroupInfluence) -> ResultTable:
    keys = [
        (group, int(at))
        for group in result.groups
        for at in np.flatnonzero(~np.isnan(group.positive.value))
    ]
    columns = [
        Column("Group", [group.name for group, _ in keys]),
        Column("Effect", [result.names[at] for _, at in keys]),
    ]
    for sign in ("positive", "negative"):
        for part, title in enumerate((sign.capitalize(), f"{sign} from", f"{sign} to")):
            values = [float(getattr(group, sign)[part][at]) for group, at in keys]
            columns.append(Column(title.capitalize(), values, decimals=2))
    return ResultTable(columns, range(len(keys)))


def influence_chart(result: GroupInfluence, group: InfluenceInGroup, how: Resampling) -> Chart:
    """Both signs, since on maps with feedback they often tie and the net says little."""
    positive, negative = group.positive, group.negative
    sizes = np.nan_to_num(np.maximum(positive.value, negative.value))
    sizes[result.names.index(result.cause)] = 0
    reached = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    shown = reached[:_MOST_EFFECTS]
    (up, up_low, up_high), (down, down_low, down_high) = (
        [part[shown] for part in sign] for sign in (positive, negative)
    )
    bars = [
        Bars(up, low=up_low, high=up_high, name="Positive", colour="positive", overlaid=True),
        Bars(
            -down, low=-down_high, high=-down_low, name="Negative", colour="negative", overlaid=True
        ),
    ]
    has_intervals = not np.isnan([up_low, down_low]).all()
    names = [result.names[at] for at in shown]
    cut = len(shown) < len(reached)
    notes = [f"The {len(shown)} strongest of {len(reached):,} effects."] * cut
    notes += [NO_INTERVAL] * bool(np.isnan([up_low, down_low]).all(axis=0).any())
    return Chart(
        f"Total influence of {result.cause} ({group.name})",
        Axis(
            "Total influence" + f", with {100 * how.level:g}% intervals" * has_intervals,
            low=-1,
            high=1,
        ),
        Axis("Effect", categories=names, keys=names),
        bars if len(shown) else (),
        note=" ".join(notes),
        empty=f"“{result.cause}” affects nothing in this aggregate.",
        data=lambda: influence_table(result).data(),
    )
