"""Commands for workspaces, presenting, themes, text size and the layout of docks."""

from functools import partial

from PySide6.QtCore import QTimer

from ...core.context import AppContext
from ...core.preferences import preferences
from ...core.theme import TEXT_SIZES, themes
from ..workspaces import PRESENT, WORKSPACES, Workspaces
from . import Command

_THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


def _is_shown(name: str, context: AppContext) -> bool:
    return context.find(Workspaces).current == name


def _present(context: AppContext) -> None:
    context.show_workspace(context.find(Workspaces).current if context.presenting else PRESENT)


def _theme(choice: str) -> Command:
    def choose(_: AppContext) -> None:
        preferences().setValue("theme", choice)
        themes().choose(choice)

    def is_chosen(_: AppContext) -> bool:
        return themes().choice == choice

    return Command(f"theme_{choice}", _THEMES[choice], "View/Theme", 90, choose, checked=is_chosen)


def _text_size(percent: int) -> Command:
    def choose(context: AppContext) -> None:
        preferences().setValue("text_size", percent)
        themes().set_text_size(percent / 100)
        QTimer.singleShot(0, context, context.find(Workspaces).fit_docks)

    def is_chosen(_: AppContext) -> bool:
        return themes().text_size == percent / 100

    text = f"{TEXT_SIZES[percent]} ({percent}%)"
    return Command(f"text_size_{percent}", text, "View/Text size", 91, choose, checked=is_chosen)


# fmt: off
COMMANDS = (
    *(Command(f"workspace_{name}", each.title, "View", order,
              partial(AppContext.show_workspace, name=name), (f"Alt+{order + 1}",), each.icon,
              checked=partial(_is_shown, name))
      for order, (name, each) in enumerate(WORKSPACES.items())),
    Command("present", "Present", "View", 80, _present, ("F11",), "presentation",
            lambda s: not _is_shown("", s)),
    Command("stop_presenting", "Stop presenting", "View", 81, _present, ("Esc",),
            enabled=lambda s: s.presenting),
    *map(_theme, _THEMES),
    *map(_text_size, TEXT_SIZES),
    Command("reset_layout", "Reset layout", "View", 92, lambda s: s.find(Workspaces).reset()),
)
# fmt: on
