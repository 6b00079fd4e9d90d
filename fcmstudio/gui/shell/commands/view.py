"""Commands for workspaces, themes, text size and the layout of docks."""

from PySide6.QtCore import QTimer

from ...core.context import AppContext
from ...core.preferences import preferences
from ...core.theme import TEXT_SIZES, themes
from ..workspaces import WORKSPACES, Workspaces
from . import Command


def _workspace(place: int, name: str) -> Command:
    return Command(
        f"workspace_{name}",
        WORKSPACES[name].title,
        "View",
        place,
        lambda context: context.show_workspace(name),
        (f"Alt+{place + 1}",),
        WORKSPACES[name].icon,
        checked=lambda context: context.find(Workspaces).current == name,
    )


def _theme(choice: str, text: str) -> Command:
    def choose(_: object) -> None:
        preferences().setValue("theme", choice)
        themes().choose(choice)

    return Command(
        f"theme_{choice}",
        text,
        "View/Theme",
        90,
        choose,
        checked=lambda _: themes().choice == choice,
    )


def _text_size(percent: int, text: str) -> Command:
    def choose(context: AppContext) -> None:
        preferences().setValue("text_size", percent)
        themes().set_text_size(percent / 100)
        QTimer.singleShot(0, context, context.find(Workspaces).fit_docks)

    return Command(
        f"text_size_{percent}",
        f"{text} ({percent}%)",
        "View/Text size",
        91,
        choose,
        checked=lambda _: themes().text_size == percent / 100,
    )


COMMANDS = (
    *(_workspace(place, name) for place, name in enumerate(WORKSPACES)),
    _theme("system", "Follow the system"),
    _theme("light", "Light"),
    _theme("dark", "Dark"),
    *(_text_size(percent, text) for percent, text in TEXT_SIZES.items()),
    Command("reset_layout", "Reset layout", "View", 92, lambda s: s.find(Workspaces).reset()),
)
