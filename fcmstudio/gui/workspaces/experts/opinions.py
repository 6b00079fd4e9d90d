"""Entering opinions: link by link with all experts side by side, or one expert's matrix."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....engine.arrays import Ints
from ....engine.errors import InvalidValueError
from ....engine.experts import Scale
from ....engine.experts.scale import BLANK
from ....engine.maps import LinkKey
from ....project import MapEntry
from ....project.consensus import Proposal, with_survey
from ...core.change import Change
from ...core.context import AppContext
from ...widgets import Cell, TextField, column, label, named, row, tool_choice
from .base import ExpertsPane
from .surveys import import_surveys, offer_survey
from .term_bar import TermBar, quick_keys
from .vote_grid import VoteGrid

_VIEWS = {
    "links": "Link by link",
    "asked": "Links to be sized",
    "pairs": "All pairs of concepts",
    "matrix": "One expert's grid",
}
_MOST_PAIRED = 200
#: More cells than this are filled in a job.
_MOST_AT_ONCE = 15_000


@lru_cache(maxsize=1)
def _link_names(names: tuple[str, ...], cells: bytes) -> tuple[str, ...]:
    causes, effects = np.divmod(np.frombuffer(cells, np.intp), len(names))
    ends = zip(causes.tolist(), effects.tolist(), strict=True)
    return tuple(f"{names[cause]} → {names[effect]}" for cause, effect in ends)


class _GridVotes(NamedTuple):
    """Which vote each cell of the grid stands for."""

    ids: tuple[int, ...]
    experts: int
    #: The link of each row of a list, as a place in the flattened matrix.
    cells: Ints
    #: Whose matrix it is; None for a list.
    owner: int | None

    def vote_at(self, row: int, column: int) -> tuple[LinkKey, int]:
        """The link and the expert of a cell."""
        if self.owner is not None:
            return (self.ids[row], self.ids[column]), self.owner
        cause, effect = divmod(int(self.cells[row]), len(self.ids))
        return (self.ids[cause], self.ids[effect]), column

    def cell_of(self, link: LinkKey | None, expert: int) -> tuple[int, int] | None:
        if link is None or link[0] not in self.ids or link[1] not in self.ids:
            return None
        cause, effect = map(self.ids.index, link)
        if self.owner is not None:
            return cause, effect
        rows = np.flatnonzero(self.cells == cause * len(self.ids) + effect)
        return (int(rows[0]), expert) if len(rows) else None

    def fits(self, entry: MapEntry) -> bool:
        return entry.map.ids == self.ids and len(entry.panel.experts) == self.experts

    def filled(self, entry: MapEntry, texts: Mapping[tuple[int, int], str]) -> MapEntry:
        """The entry with these cells' answers. One cell alone may hold an abbreviation."""
        saved = entry.panel
        if not self.fits(entry):
            raise InvalidValueError("The grid was still catching up with the last edit. Try again.")
        codes: dict[str, int] = {}
        for at, text in texts.items():
            if text not in codes:
                link, expert = self.vote_at(*at)
                place = f"{saved.experts[expert].name}, {entry.map.link_label(link)}"
                meant = saved.scale.expanded(text) if len(texts) == 1 else text
                codes[text] = saved.scale.code(meant, place)
        changes = ((*self.vote_at(*at), codes[text]) for at, text in texts.items())
        return entry.replace(panel=saved.with_codes(changes))


def _listed_links(proposal: Proposal, all_pairs: bool) -> Ints:
    panel, size = proposal.panel, len(proposal.panel.names)
    sources, targets, _ = proposal.entry.map.link_arrays
    pairs = np.flatnonzero(~np.eye(size if all_pairs else 0, dtype=bool))
    known = [pairs, sources * size + targets, panel.sources * size + panel.targets]
    cells = np.sort(np.concatenate(known), kind="stable")
    return cells[np.diff(cells, prepend=-1) > 0]


class OpinionsPane(ExpertsPane):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.view, self.expert = tool_choice("View", _VIEWS, 18), tool_choice("Expert")
        self.view.edited.connect(self._set_view)
        self.expert.edited.connect(self.state.take_expert)
        self.grid, self.terms = VoteGrid(self._paste_with_headings), TermBar()
        self.grid.picked.connect(self._pick)
        self.terms.chosen.connect(self.grid.answer)
        self._hint = label(role="muted", wrap=True)
        self._view = "asked" if self.state.asked else "links"
        self.state.links_asked.connect(self._show_asked)
        self._layout = _GridVotes((), 0, np.zeros(0, np.intp), None)
        top = row(self.view, self.expert, (self._hint, 1), spacing=8)
        self.comment = named(TextField("Why, in the expert's words"), "vote_comment", "Comment")
        self.confidence = named(TextField("Confidence"), "vote_confidence", "Confidence")
        self.comment.edited.connect(lambda text: self._set_remark(comment=text))
        self.confidence.edited.connect(lambda text: self._set_remark(confidence=text))
        #: The vote whose remark the two fields show.
        self._remarked: tuple[LinkKey, int] | None = None
        remark = row(label("Comment", "muted"), (self.comment, 5), (self.confidence, 1))
        content = column(top, self.terms, (self.grid, 1), remark, margin=8, spacing=6)
        self.set_content(content, "table-edit")

    def follows(self, change: Change) -> bool:
        if change.switched:
            self._view = "links"
        return super().follows(change)

    def show_proposal(self, proposal: Proposal) -> None:
        panel = proposal.panel
        importing = "Import surveys…", lambda: import_surveys(self.context)
        if len(panel.names) < 2 and not len(panel.codes):
            drawing = "Draw concepts", lambda: self.context.show_pane("canvas_page")
            self.content.show_empty(
                "Opinions are about links between concepts.", drawing, importing
            )
        elif not panel.experts:
            adding = "Add expert", self.state.add_expert
            self.content.show_empty("Add an expert, or read filled surveys.", adding, importing)
        else:
            self.content.show_content()
            if len(panel.experts) > self._layout.experts:
                self.grid.setFocus()  # a new expert's answers can be typed at once
            self._show_grid(proposal)

    def _asked(self, proposal: Proposal) -> Ints:
        """The links that were sent here, or else those whose size nobody gave."""
        shown, asked = proposal.entry.map, self.state.asked
        sources, targets, _ = shown.link_arrays
        wanted = [link.key in asked if asked else link.unsized for link in shown.links]
        return np.sort((sources * len(shown.ids) + targets)[np.flatnonzero(wanted)])

    def _show_asked(self) -> None:
        self._set_view("asked")

    def _show_tools(self, proposal: Proposal) -> None:
        panel, views = proposal.panel, dict(_VIEWS)
        if len(panel.names) > _MOST_PAIRED:
            del views["pairs"]
        if not (proposal.entry.map.links or len(panel.codes)):
            del views["links"]
        if not len(self._asked(proposal)):
            del views["asked"]
        if self._view not in views:
            self._view = next(iter(views))
        self.view.show_options(views)
        self.view.show_value(self._view)
        self.expert.show_options(dict(enumerate(panel.expert_names)))
        self.expert.show_value(min(self.state.expert, len(panel.experts) - 1))
        is_matrix = self._view == "matrix"
        self.expert.setVisible(is_matrix)
        self.terms.show_scale(panel.scale)
        self.grid.keys, self.grid.skips_diagonal = quick_keys(panel.scale), is_matrix
        numbered = len(self.grid.keys) > 1
        how = "Press a term's number, or type it." if numbered else "Type a term and press Enter."
        self._hint.setText(f"{how} {'Rows are causes.' if is_matrix else 'Blank is unanswered.'}")

    def _show_grid(self, proposal: Proposal) -> None:
        self._show_tools(proposal)
        panel, scale, size = proposal.panel, proposal.panel.scale, len(proposal.panel.names)
        owner = self.expert.value if self._view == "matrix" else None
        cells = (
            self._asked(proposal)
            if self._view == "asked"
            else _listed_links(proposal, self._view == "pairs")
        )
        self._layout = _GridVotes(proposal.entry.map.ids, len(panel.experts), cells, owner)
        codes = panel.codes_of(*np.divmod(cells, size))
        looks = list(map(Cell, scale.labels, np.nan_to_num(scale.values).tolist()))
        own = (
            {}
            if owner is None
            else dict(zip(cells.tolist(), codes[:, owner].tolist(), strict=True))
        )

        def cell(row: int, column: int) -> Cell:
            at = int(cells[row]) if owner is None else row * size + column
            look = looks[int(codes[row, column]) if owner is None else own.get(at, BLANK)]
            if remark := panel.remarks.get((*divmod(at, size), column if owner is None else owner)):
                return Cell(f"{look.text} ❞", look.heat, look.text, str(remark))
            return look

        rows = _link_names(panel.names, cells.tobytes()) if owner is None else panel.names
        columns = panel.expert_names if owner is None else panel.names
        self.grid.show_matrix(rows, columns, cell, self._edit, self.terms.answers)
        metrics = self.fontMetrics()
        longest = max(map(metrics.horizontalAdvance, self.terms.answers))
        self.grid.set_cell_width(min(max(longest + 16, 112), 180))
        self.grid.setMinimumHeight(10 * metrics.height())

    def show_place(self) -> None:
        if self.shown is None or self.content.is_empty:
            return
        expert = min(self.state.expert, self._layout.experts - 1)
        if self._layout.owner not in (None, expert):
            self._show_grid(self.shown)
        layout, current = self._layout, self.grid.currentIndex()
        at = current.row(), current.column()
        if layout.owner is None:
            staying = max(at[0], 0), expert
        else:
            staying = at if current.isValid() else (0, min(1, len(layout.ids) - 1))
        wanted = layout.cell_of(self.state.link, expert) or staying
        if wanted != at:
            self.grid.go_to(*wanted)
        if self.state.link is None:
            self.state.take_link(layout.vote_at(*wanted)[0])
        self._remarked = layout.vote_at(*wanted)
        remark = self.state.saved.remark(*self._remarked)
        self.comment.show_text(remark.comment)
        self.confidence.show_text(remark.confidence)

    def _set_remark(self, **said: str) -> None:
        saved = self.state.saved
        if self._remarked and self._layout.fits(self.state.entry):
            remark = saved.remark(*self._remarked).replace(**said)
            self.state.edit("Comment on a vote", saved.with_remarks([(*self._remarked, remark)]))

    def _set_view(self, view: str) -> None:
        self._view = view
        self.invalidate()
        self.grid.setFocus()

    def _pick(self, row: int, column: int) -> None:
        link, self.state.expert = self._layout.vote_at(row, column)
        self.state.take_link(link)

    def _edit(self, texts: Mapping[tuple[int, int], str]) -> None:
        layout = self._layout
        words = "Set answer" if len(texts) == 1 else "Set answers"
        if len(texts) <= _MOST_AT_ONCE:
            self.state.edit(words, layout.filled(self.state.entry, texts).panel)
        else:
            self.state.edit_with_proposal(words, lambda p: layout.filled(p.entry, texts), slow=True)

    def _paste_with_headings(self, text: str) -> bool:
        """Read cells that come with names as a survey, so that their order does not matter."""
        scale = self.state.saved.scale
        if not _has_headings(text, scale):
            return False
        from ....formats.surveys import survey_from_text

        survey = survey_from_text(text, self.state.saved.experts[self.state.expert].name, scale)
        entry = with_survey(self.state.entry, survey)
        same = entry.map is self.state.entry.map and entry.panel.experts == self.state.saved.experts
        if same and survey.scale == scale and not survey.notes:
            self.document.edit_entry("Paste answers", entry)
        else:
            offer_survey(self.context, survey)
        return True


def _has_headings(text: str, scale: Scale) -> bool:
    first, _, rest = text.strip("\r\n").partition("\n")
    cells = [cell for cell in first.split("\t") if cell.strip()]
    return bool(rest) and len(cells) > 1 and all(scale.find(cell) is None for cell in cells)
