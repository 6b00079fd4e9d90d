"""The participants behind a link or a path, and their own words."""

from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy

from ....presentation.study.evidence import LinkEvidence
from ....presentation.tables import on_one_line
from ...widgets import DataTable, EmptyState, column, label, named, split


class WhoDrewIt(EmptyState):
    def __init__(self) -> None:
        title, summary = label(role="heading", wrap=True), label(role="muted", wrap=True)
        table = named(DataTable("Who drew it"), "mentions_table")
        words = named(QPlainTextEdit(readOnly=True), "mention_words", "In their own words")
        for part in (table, words):
            part.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
            part.setMinimumHeight(48)
        halves = split((table, 1), (words, 1), upright=True)
        super().__init__(column(title, named(summary, "mention_summary"), (halves, 1), spacing=4))
        self._title, self._summary, self._table, self._words = title, summary, table, words
        self._said: list[str] = []
        table.picked.connect(self._quote)

    def show_evidence(self, said: LinkEvidence) -> None:
        self._title.setText(said.title)
        self._summary.setText(said.summary)
        columns = [on_one_line(c, 16) if c.title == "Group" else c for c in said.table.columns]
        self._table.show_columns(columns, said.table.keys)
        self._table.select_keys([])
        self._said = said.words
        self._quote([])
        self._words.setVisible(said.words_add)
        self.show_content()

    def _quote(self, rows: list[int]) -> None:
        """The words of the selected participants, or of all."""
        self._words.setPlainText("\n\n".join([self._said[at] for at in rows] or self._said))
