"""A button for each wizard, with a line on what it is for."""

from PySide6.QtWidgets import QWidget

from ...studio import Studio
from ...widgets import button, column, label, scrolled

_PURPOSES = {
    "train_anfis": "Fuzzy rules that predict numbers or classes.",
    "train_mpfcm": "A cognitive map that predicts numbers.",
    "train_choquet": "Fuses scores that share one scale.",
    "type_measure": "A Choquet integral without training.",
    "learn_hebbian": "Tunes the map's links from patterns.",
    "learn_series": "Finds a map's links in measurements.",
}


class Launcher(QWidget):
    def __init__(self, studio: Studio) -> None:
        super().__init__()
        entries = column(margin=8, spacing=9)
        for name, purpose in _PURPOSES.items():
            action = studio.actions[name]
            start = button(action.text(), action.trigger, name=f"start_{name}")
            start.setIcon(action.icon())
            start.setStyleSheet("text-align: left")
            entries.addLayout(column(start, label(purpose, "muted", wrap=True), spacing=2))
        entries.addStretch(1)
        self.setLayout(column(scrolled(entries)))
