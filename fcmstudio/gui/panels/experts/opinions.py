"""Entering opinions: link by link with all experts side by side, or one expert's matrix."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from ....engine.arrays import Ints
from ....engine.errors import InvalidValueError
from ....engine.experts import Scale
from ....engine.experts.scale import UNSURE
from ....engine.maps import LinkKey
from ....project.consensus import Proposal, with_survey
from ...change import Change
from ...studio import Studio
from ...widgets import Cell, EmptyState, column, label, row
from .desk import DeskPane
from .looks import tool_choice
from .surveys import import_surveys, offer_survey
from .vote_grid import TermBar, VoteGrid, quick_keys

_VIEWS = {"links": "Link by link", "pairs": "All pairs of concepts", "matrix": "One expert's grid"}
_MOST_PAIRED = 200


@lru_cache(maxsize=1)
def _link_names(names: tuple[str, ...], cells: bytes) -> tuple[str, ...]:
    causes, effects = np.divmod(np.frombuffer(cells, np.intp), len(names))
    ends = zip(causes.tolist(), effects.tolist(), strict=True)
    return tuple(f"{names[cause]} → {names[effect]}" for cause, effect in ends)


class OpinionsPane(DeskPane):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.view, self.expert = tool_choice("View", _VIEWS, 18), tool_choice("Expert")
        self.view.edited.connect(self._set_view)
        self.expert.edited.connect(self.desk.take_expert)
        self.grid, self.terms = VoteGrid(self._paste_with_headings), TermBar()
        self.grid.picked.connect(self._pick)
        self.terms.chosen.connect(self.grid.answer)
        self._hint = label(role="muted", wrap=True)
        self._view, self._expert = "links", 0
        #: The link of each row of a list, as a place in the flattened matrix.
        self._cells: Ints = np.zeros(0, np.intp)
        top = row(self.view, self.expert, (self._hint, 1), spacing=8)
        content = column(top, self.terms, (self.grid, 1), margin=8, spacing=6)
        self._state = EmptyState(content, "table-edit")
        self.setLayout(column(self._state))

    def follows(self, change: Change) -> bool:
        if change.switched:
            self._view = "links"
        return super().follows(change)

    def show_proposal(self, proposal: Proposal) -> None:
        panel = proposal.panel
        importing = "Import surveys…", lambda: import_surveys(self.studio)
        if len(panel.names) < 2 and not len(panel.codes):
            drawing = "Draw concepts", lambda: self.studio.show_pane("canvas_page")
            self._state.show_empty("Opinions are about links between concepts.", drawing, importing)
        elif not panel.experts:
            adding = "Add expert", self.desk.add_expert
            self._state.show_empty("Add an expert, or read filled surveys.", adding, importing)
        else:
            self._state.show_content()
            self._show_grid(proposal)

    def _show_grid(self, proposal: Proposal) -> None:
        panel, size = proposal.panel, len(proposal.panel.names)
        sources, targets, _ = proposal.entry.map.link_arrays
        listed = np.zeros(0, np.intp)
        if self._view == "pairs" and size > _MOST_PAIRED:
            self._view = "links"
        if self._view == "links" and not (len(sources) or len(panel.codes)):
            self._view = "pairs" if size <= _MOST_PAIRED else "matrix"
        if self._view == "pairs":
            listed = np.flatnonzero(~np.eye(size, dtype=bool))
        known = [listed, sources * size + targets, panel.sources * size + panel.targets]
        cells = np.sort(np.concatenate(known), kind="stable")
        self._cells = cells[np.diff(cells, prepend=-1) > 0]
        views = {
            key: text for key, text in _VIEWS.items() if key != "pairs" or size <= _MOST_PAIRED
        }
        self.view.show_options(views)
        self.view.show_value(self._view)
        self._expert = min(self.desk.expert, len(panel.experts) - 1)
        self.expert.show_options(dict(enumerate(panel.expert_names)))
        self.expert.show_value(self._expert)
        self.expert.setVisible(self._view == "matrix")
        self.terms.show_scale(panel.scale)
        grid, scale = self.grid, panel.scale
        grid.keys, grid.skips_diagonal = quick_keys(scale), self._view == "matrix"
        how = (
            "Press a term's number, or type it."
            if len(grid.keys) > 1
            else "Type a term and press Enter."
        )
        self._hint.setText(
            f"{how} {'Rows are causes.' if grid.skips_diagonal else 'Blank is unanswered.'}"
        )

        looks = [
            Cell(text, float(np.nan_to_num(value)))
            for text, value in zip(scale.labels, scale.values, strict=True)
        ]
        choices = [*(scale.names[place] for place in scale.ascending), scale.labels[UNSURE]]
        if self._view == "matrix":
            answers = panel.codes[:, self._expert]
            rated = panel.sources * size + panel.targets
            code_of = dict(
                zip(rated[answers > 0].tolist(), answers[answers > 0].tolist(), strict=True)
            )
            rows, columns = panel.names, panel.names
            grid.show_matrix(
                rows, columns, lambda r, c: looks[code_of.get(r * size + c, 0)], self._edit, choices
            )
        else:
            codes = panel.codes_of(*np.divmod(self._cells, size))
            rows = _link_names(panel.names, self._cells.tobytes())
            grid.show_matrix(
                rows, panel.expert_names, lambda r, c: looks[codes[r, c]], self._edit, choices
            )
        grid.fit(rows, choices, 180 if self._view == "matrix" else 300)

    def show_place(self) -> None:
        if self.shown is None or self._state.is_empty:
            return
        panel, place = self.shown.panel, self.shown.entry.map.index_of_id
        expert, link = min(self.desk.expert, len(panel.experts) - 1), self.desk.link
        if self._view == "matrix" and expert != self._expert:
            self._show_grid(self.shown)
        current = self.grid.currentIndex()
        at = (current.row(), current.column()) if current.isValid() else None
        if link and link[0] in place and link[1] in place:
            cause, effect = place[link[0]], place[link[1]]
            rows = np.flatnonzero(self._cells == cause * len(place) + effect).tolist()
            wanted = (
                (cause, effect) if self._view == "matrix" else (rows[0], expert) if rows else at
            )
        else:
            wanted = at and (at[0], at[1] if self._view == "matrix" else expert)
        if wanted is None:
            wanted = (0, min(1, len(place) - 1)) if self._view == "matrix" else (0, expert)
        if wanted != at:
            self.grid.go_to(*wanted)
        if link is None:
            self.desk.take_link(self._vote_at(*wanted)[0])

    def _set_view(self, view: str) -> None:
        self._view = view
        self.invalidate()
        self.grid.setFocus()

    def _vote_at(self, row: int, column: int) -> tuple[LinkKey, int]:
        """The link and the expert of a cell."""
        assert self.shown is not None
        ids = self.shown.entry.map.ids
        if self._view == "matrix":
            return (ids[row], ids[column]), self._expert
        cause, effect = divmod(int(self._cells[row]), len(ids))
        return (ids[cause], ids[effect]), column

    def _pick(self, row: int, column: int) -> None:
        link, self.desk.expert = self._vote_at(row, column)
        self.desk.take_link(link)
        self.desk.moved.emit()

    def _edit(self, texts: Mapping[tuple[int, int], str]) -> None:
        assert self.shown is not None
        saved, shown = self.desk.saved, self.shown.entry
        if self.document.map.ids != shown.map.ids or len(saved.experts) != len(shown.panel.experts):
            raise InvalidValueError("The grid is still catching up with the last edit. Try again.")
        codes: dict[str, int] = {}
        for at, text in texts.items():
            if text not in codes:
                link, expert = self._vote_at(*at)
                place = f"{saved.experts[expert].name}, {shown.map.link_label(link)}"
                meant = saved.scale.expanded(text) if len(texts) == 1 else text
                codes[text] = saved.scale.code(meant, place)
        changes = ((*self._vote_at(*at), codes[text]) for at, text in texts.items())
        self.desk.edit(
            "Set answer" if len(texts) == 1 else "Set answers", saved.with_codes(changes)
        )

    def _paste_with_headings(self, text: str) -> bool:
        """Read cells that come with names as a survey, so that their order does not matter."""
        scale = self.desk.saved.scale
        if not _has_headings(text, scale):
            return False
        from ....formats.surveys import survey_from_text

        survey = survey_from_text(text, self.desk.saved.experts[self.desk.expert].name, scale)
        entry = with_survey(self.desk.entry, survey)
        same = entry.map is self.desk.entry.map and entry.panel.experts == self.desk.saved.experts
        if same and survey.scale == scale and not survey.notes:
            self.document.edit_entry("Paste answers", entry)
        else:
            offer_survey(self.studio, survey)
        return True


def _has_headings(text: str, scale: Scale) -> bool:
    first, _, rest = text.strip("\r\n").partition("\n")
    cells = [cell for cell in first.split("\t") if cell.strip()]
    return bool(rest) and len(cells) > 1 and all(scale.find(cell) is None for cell in cells)
