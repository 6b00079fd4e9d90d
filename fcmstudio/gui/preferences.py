"""What the program remembers between runs."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def data_folder() -> Path:
    """Holds the preferences, the log and autosaves. FCMSTUDIO_DATA names another place."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("FCMSTUDIO_DATA") or Path(usual, "fcmstudio"))


def preferences() -> QSettings:
    return QSettings(str(data_folder() / "preferences.ini"), QSettings.Format.IniFormat)
