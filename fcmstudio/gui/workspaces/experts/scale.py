"""The terms and their shapes: a table to type in and a plot to drag on."""

from ....engine.errors import FCMError
from ....engine.experts import SCALES, Scale, Term, fuzzy_and
from ....engine.phrases import count
from ....presentation.experts.scale import NO_TERM, PROBE, scale_chart, scale_table
from ....presentation.tables import Column
from ....presentation.text import number
from ...core import dialogs
from ...core.change import Change
from ...core.context import AppContext
from ...core.pane import Pane
from ...render.plots import Plot
from ...widgets import DataTable, NumberField, button, column, label, row, tool_choice
from .dependants import DependantsPane
from .state import ExpertsState

_CUSTOM = "Custom scale"


class ScalePane(Pane):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._state = context.shared(ExpertsState)
        self._chosen, self._other, self._probe = NO_TERM, NO_TERM, -0.3
        #: The drag in hand, and the term as it was at its start.
        self._drag: tuple[object, Term] | None = None
        self.preset = tool_choice("Scale", letters=18)
        self.compare = tool_choice("A second term, to see AND and OR", letters=13)
        self.preset.edited.connect(self._use_preset)
        self.compare.edited.connect(self._compare_with)
        self.probe = NumberField(-1, 1, 0.05)
        self.probe.setAccessibleName("Probe")
        self.probe.setFixedWidth(58)
        self.probe.edited.connect(self._move_probe)
        self.reading = label(role="muted", wrap=True)
        self.table = DataTable("Terms")
        self.table.picked.connect(lambda places: self._choose(next(iter(places), None)))
        self.table.delete_pressed.connect(self._remove)
        self.plot = Plot("scale_plot")
        self.plot.picked.connect(self._choose)
        self.plot.dragged.connect(self._on_drag)
        self._remover = button("Remove", self._remove, "delete-outline", name="remove_term")
        tools = row(
            self.preset,
            button("Add term", self._add, "plus", name="add_term"),
            self._remover,
            None,
            label("Overlay", "muted"),
            self.compare,
            label("Probe", "muted"),
            self.probe,
        )
        self.dependants = DependantsPane(context)
        tables = row((self.table, 15), (self.dependants, 8), spacing=8)
        self.setLayout(column(tools, self.reading, (self.plot, 4), (tables, 3), margin=8))

    @property
    def _scale(self) -> Scale:
        return self._state.saved.scale

    def follows(self, change: Change) -> bool:
        before = change.entry_before
        return before is None or before.panel.scale is not self._scale

    def refresh(self) -> None:
        scale = self._scale
        if not 0 <= self._chosen < len(scale.terms):
            self._chosen = scale.index(scale.nearest(0.5).name)
        if self._other >= len(scale.terms) or self._other == self._chosen:
            self._other = NO_TERM
        known = next((name for name, each in SCALES.items() if each == scale), _CUSTOM)
        self.preset.show_options({name: name for name in (*SCALES, known)})
        self.preset.show_value(known)
        others = {n: scale.names[n] for n in scale.ascending if n != self._chosen}
        self.compare.show_options({NO_TERM: "No other term"} | others)
        self.compare.show_value(self._other)
        self.probe.show_value(self._probe)
        self._remover.setEnabled(len(scale.terms) > 1)
        self._show_table(scale)
        self.plot.show_chart(scale_chart(scale, self._chosen, self._other, self._probe))
        self.reading.setText(self._reading(scale))
        self.dependants.show_term(self._chosen)

    def _reading(self, scale: Scale) -> str:
        term = scale.terms[self._chosen]
        if self._other == NO_TERM:
            weight = number(term.centroid, signed=True)
            return f"“{term.name}” weighs {weight}. Drag its corners, or click another term."
        other = scale.terms[self._other]
        first, second = (float(each.membership(self._probe)) for each in (term, other))
        return (
            f"At {number(self._probe, 2)}, “{term.name}” is {first:.2f} and “{other.name}” is "
            f"{second:.2f}: AND is {min(first, second):.2f}, OR is {max(first, second):.2f}."
        )

    def _show_table(self, scale: Scale) -> None:
        table = scale_table(scale, self._rename, self._type_corner)
        probed = [float(scale.terms[place].membership(self._probe)) for place in table.keys]
        probe = Column("Probe", probed, "The term's membership at the probe line.", decimals=2)
        self.table.show_columns([*table.columns, probe], table.keys)
        self.table.select_keys([self._chosen])

    def _choose(self, place: object) -> None:
        if isinstance(place, int):
            self._chosen = place
            self.invalidate()

    def _compare_with(self, place: int) -> None:
        self._other = place
        if place != NO_TERM:
            x, both = fuzzy_and(self._scale.terms[self._chosen], self._scale.terms[place])
            if both.any():
                self._probe = round(float(x[both.argmax()]), 2)
        self.invalidate()

    def _move_probe(self, position: float) -> None:
        self._probe = position
        self.invalidate()

    def _on_drag(self, key: object, corner: int, x: float, _y: float, gesture: object) -> None:
        position = round(min(max(x, -1), 1), 2)
        if key == PROBE:
            self._move_probe(position)
            return
        if self._drag is None or self._drag[0] is not gesture:
            self._drag = gesture, self._scale.terms[self._chosen]
        term = self._drag[1]
        # A triangle's two top corners share one handle, so the direction tells them apart.
        if corner in (1, 2) and term.b == term.c:
            corner = 1 if position < term.b else 2
        self._reshape(term.with_corner(corner, position), gesture)

    def _type_corner(self, corner: int, place: int, position: float) -> None:
        self._reshape(self._scale.terms[place].with_corner(corner, position))

    def _reshape(self, term: Term, gesture: object = None) -> None:
        state, words = self._state, f"Reshape “{term.name}”"
        if state.saved.applied:
            state.edit_with_proposal(words, lambda proposal: proposal.with_reshaped(term), gesture)
        else:
            state.edit(words, state.saved.with_term(term, term.name), gesture)

    def _rename(self, place: int, name: str) -> None:
        term = self._scale.terms[place]
        self._state.edit("Rename term", self._state.saved.with_term(term.renamed(name), term.name))

    def _add(self) -> None:
        try:
            self._state.edit("Add term", self._state.saved.with_term(self._scale.suggested_term()))
        except FCMError as error:
            self.context.show_error(error)
            return
        self._choose(len(self._scale.terms) - 1)
        self.refresh_if_stale()
        self.table.start_editing(self._chosen)

    def _remove(self) -> None:
        scale, saved = self._scale, self._state.saved
        if len(scale.terms) == 1:
            return
        term, heir = scale.terms[self._chosen], ""
        if votes := saved.count(term.name):
            nearest = scale.without(term.name).nearest(term.centroid).name
            detail = f"It has {count(votes, 'vote')}. The nearest other term is “{nearest}”."
            move, clear = "Move the votes there", "Leave them unanswered"
            answer = dialogs.ask(self, f"Remove “{term.name}”?", detail, [move, clear])
            if answer is None:
                return
            heir = nearest if answer == move else ""
        self._other = NO_TERM
        self._state.edit("Remove term", saved.without_term(term.name, heir))

    def _use_preset(self, name: str) -> None:
        scale, saved = SCALES.get(name, self._scale), self._state.saved
        moves = [
            f"{old} → {scale.labels[new]}"
            for old, new in zip(saved.scale.labels, saved.scale.codes_on(scale), strict=True)
            if old != scale.labels[new] and saved.count(old)
        ]
        detail = "Votes move to the nearest term:\n" + "\n".join(moves[:12])
        if not moves or dialogs.ask(self, "Change the scale?", detail, ["Change"]):
            self._chosen = self._other = NO_TERM
            self._state.edit("Change scale", saved.with_scale(scale))
        self.invalidate()
