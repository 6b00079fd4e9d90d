"""The concepts that a scenario holds, each with a slider."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ....engine.analysis.levels import level_range
from ....project import MapEntry
from ...widgets import Choice, SliderField, column, label, row, tool_button


class HeldLevels(QWidget):
    #: Carries the new levels by concept id, and a gesture.
    edited = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self._levels: dict[int, float] = {}
        self._top = 1.0
        self._rows: dict[tuple[int, str], tuple[QWidget, SliderField]] = {}
        self._add = Choice()
        self._add.setObjectName("hold_concept")
        self._add.setAccessibleName("Hold a concept")
        self._add.setPlaceholderText("Hold a concept…")
        self._add.edited.connect(lambda concept: self._set(concept, self._top, None))
        self._list = column(spacing=8)
        self.setLayout(column(self._list, self._add))

    def show_levels(self, entry: MapEntry, levels: Mapping[int, float]) -> None:
        self._levels, shown = dict(levels), entry.map
        self._top = level_range(entry.dynamics)[1]
        wanted = {(concept, shown.concept(concept).name): x for concept, x in levels.items()}
        for key in self._rows.keys() - wanted.keys():
            holder, _ = self._rows.pop(key)
            holder.hide()
            holder.deleteLater()
        for key, level in wanted.items():
            if key not in self._rows:
                self._rows[key] = self._row(*key)
            slider = self._rows[key][1]
            slider.set_range(*level_range(entry.dynamics, level))
            slider.show_value(level)
        self._add.show_options([(c.id, c.name) for c in shown.concepts if c.id not in levels])
        self._add.show_value(None)

    def show_baselines(self, baselines: Mapping[int, float]) -> None:
        for (concept, _), (_, slider) in self._rows.items():
            slider.show_mark(baselines.get(concept))

    def _row(self, concept: int, name: str) -> tuple[QWidget, SliderField]:
        holder, slider = QWidget(), SliderField(0, 1)
        slider.setObjectName("held_level")
        slider.setAccessibleName(f"Level of {name}")
        slider.setToolTip("The mark on the slider is the baseline in the aggregate of everyone.")
        slider.edited.connect(partial(self._set, concept))
        release = tool_button("close", f"Release {name}", partial(self._set, concept, None, None))
        holder.setLayout(column(row((label(name, wrap=True), 1), release), slider, spacing=0))
        self._list.addWidget(holder)
        return holder, slider

    def _set(self, concept: int, level: float | None, gesture: object) -> None:
        levels = self._levels | {concept: level}
        self.edited.emit({key: x for key, x in levels.items() if x is not None}, gesture)
