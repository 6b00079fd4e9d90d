"""Giving participants their groups, and concepts their themes, from a menu or the clipboard."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtWidgets import QMenu

from ....engine.names import unused_name
from ....engine.phrases import count, shortened
from ...core import dialogs
from ...core.context import AppContext
from ...widgets import add_item
from ...widgets.table_export import pasted_rows

_Key = TypeVar("_Key")


def offer_names(
    context: AppContext, menu: QMenu, kind: str, names: Sequence[str], give: Callable[[str], object]
) -> None:
    """Items that give the selection one of these, a new one, or none."""

    def give_new() -> None:
        suggested = unused_name(f"{kind.capitalize()} {len(names) + 1}", names)
        if name := dialogs.ask_name(context.window, f"New {kind}", suggested):
            give(name)

    for name in names:
        add_item(menu, name, give, name)
    menu.addSeparator()
    add_item(menu, f"New {kind}…", give_new)
    add_item(menu, f"No {kind}", give, "")


def pasted_pairs(
    context: AppContext, kind: str, find: Callable[[str], _Key | None]
) -> dict[_Key, str]:
    """What the clipboard's second column gives each name in its first that ``find`` knows."""
    rows = [row for row in pasted_rows() if row[0] and row[1:]]
    found = {key: row[1] for row in rows if (key := find(row[0])) is not None}
    if found:
        unknown = ", ".join(row[0] for row in rows if find(row[0]) is None)
        skipped = f" Not in the study: {shortened(unknown, 80)}" * bool(unknown)
        context.notify(f"Pasted the {kind}s of {count(len(found), 'name')}.{skipped}")
    else:
        advice = f"Copy two columns: the names as they are in this list, and the {kind} of each."
        dialogs.tell(context.window, f"The clipboard has no {kind}s for these names.", advice)
    return found
