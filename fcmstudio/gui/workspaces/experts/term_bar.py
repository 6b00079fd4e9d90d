"""The row of terms above the grid of answers, and the key for each."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from ....engine.experts import Scale
from ....engine.experts.scale import UNSURE
from ....presentation.text import number
from ...core.escaping import menu_text, tooltip
from ...core.theme import theme, themes
from ...widgets import row


def quick_keys(scale: Scale) -> dict[str, str]:
    """The answer that each key gives at one stroke. Digits are free unless terms need them."""
    names = [scale.names[place] for place in scale.ascending]
    digits_free = len(names) <= 9 and not any(name[0].isdigit() for name in names)
    keys = {str(digit): name for digit, name in enumerate(names, 1)} if digits_free else {}
    return keys | {"?": scale.labels[UNSURE]}


class TermBar(QWidget):
    #: Carries the answer that was clicked.
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._row = row(spacing=3)
        self.setLayout(self._row)
        self._scale: Scale | None = None
        self._buttons: list[QToolButton] = []
        self.answers: list[str] = []
        themes().changed.connect(self._restyle)

    def show_scale(self, scale: Scale) -> None:
        if scale == self._scale:
            return
        self._scale = scale
        self.answers = [*(scale.names[place] for place in scale.ascending), scale.labels[UNSURE]]
        while len(self._buttons) < len(self.answers):
            self._add_button(len(self._buttons))
        key_of = {answer: key for key, answer in quick_keys(scale).items()}
        for button, answer in zip(self._buttons, self.answers, strict=False):
            key, weight = key_of.get(answer, ""), scale.values[scale.code(answer)]
            lines = filter(None, f"{key} {answer}".rsplit(" ", 1))
            button.setText("\n".join(map(menu_text, lines)))
            button.setAccessibleName(answer)
            hint = (
                f"{answer}: {number(weight, signed=True)}" if weight == weight else "Not an answer"
            )
            button.setToolTip(tooltip(hint + f"\nKey: {key}" * bool(key)))
        for place, button in enumerate(self._buttons):
            button.setVisible(place < len(self.answers))
        self._restyle()

    def _add_button(self, place: int) -> None:
        button = QToolButton()
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        button.setMinimumWidth(1)
        button.clicked.connect(lambda: self.chosen.emit(self.answers[place]))
        self._buttons.append(button)
        self._row.addWidget(button, 1)

    def _restyle(self) -> None:
        scale, colours = self._scale, theme()
        for button, answer in zip(self._buttons, self.answers, strict=False):
            weight = scale.values[scale.code(answer)] if scale else 0
            fill = colours.signed(round(weight, 1) if abs(weight) > 0 else 0).name()
            style = (
                f"QToolButton {{ background: {fill}; color: {colours.text}; padding: 1px;"
                f" border: 1px solid {colours.border}; border-radius: 4px; }}"
                f"QToolButton:hover {{ border-color: {colours.accent}; }}"
            )
            if style != button.styleSheet():
                button.setStyleSheet(style)
