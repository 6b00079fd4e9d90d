"""What the program remembers between runs."""

import os
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec
from PySide6.QtCore import QEvent, QSettings, QStandardPaths, QTimer

from ...engine.settings import Settings

_Settings = TypeVar("_Settings", bound=Settings)


def data_folder() -> Path:
    """Holds the preferences, the log and autosaves. FCMSTUDIO_DATA names another place."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("FCMSTUDIO_DATA") or Path(usual, "fcmstudio"))


def log_path() -> Path:
    return data_folder() / "fcmstudio.log"


class _Preferences(QSettings):
    def event(self, event: QEvent) -> bool:
        """Writing waits for the disk, so changes are gathered for a second first."""
        if event.type() == QEvent.Type.UpdateRequest:
            QTimer.singleShot(1000, self, self.sync)
            return True
        return super().event(event)


@cache
def _preferences_in(folder: Path) -> QSettings:
    return _Preferences(str(folder / "preferences.ini"), QSettings.Format.IniFormat)


def preferences() -> QSettings:
    return _preferences_in(data_folder())


def remember(key: str, settings: Settings) -> None:
    preferences().setValue(key, msgspec.json.encode(settings).decode())


def remembered(key: str, kind: type[_Settings]) -> _Settings:
    """The settings last kept under this key; the defaults if there are none that can be read."""
    try:
        return msgspec.json.decode(str(preferences().value(key, "{}")), type=kind)
    except msgspec.DecodeError:
        return kind()
