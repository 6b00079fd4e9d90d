"""The steps that give the patterns: their source, and which column is which concept."""

from collections.abc import Callable, Mapping

import numpy as np

from ....engine import limits
from ....engine.arrays import Floats
from ....engine.errors import InvalidValueError, UnknownNameError
from ....engine.learning.samples import PATTERN_SAMPLES
from ....engine.maps import CognitiveMap, Concept, Outcome, simulate
from ....engine.monitor import Monitor
from ....engine.names import matching_name
from ....engine.phrases import count
from ....project import MapEntry
from ...change import Change
from ...document import Document
from ...text import typed_number
from ...widgets import (
    Banner,
    Cell,
    Choice,
    Column,
    DataTable,
    MatrixTable,
    column,
    form_layout,
    named,
)
from ..frame.data_step import DataStep
from ..frame.sources import Data, Origin
from ..frame.wizard import Step

_SOURCES = {
    "start": "The map's current start values",
    "settled": "The state that the map settles in",
    "typed": "A table that I type",
    "table": "A file, a paste or a sample",
}
_SPARE_ROWS = 30


class PatternsStep(DataStep):
    def __init__(self, document: Document) -> None:
        super().__init__(
            "A pattern is a set of values that occur together, one for each concept.",
            PATTERN_SAMPLES,
        )
        self._document = document
        #: By row and concept name, so that it outlasts edits of the map.
        self.typed: dict[tuple[int, str], float] = {}
        self._source = named(Choice(_SOURCES), "pattern_source")
        self._source.edited.connect(self._show_source)
        self._grid, self._lack = named(MatrixTable("Patterns", 72), "pattern_grid"), Banner()
        self.stack.insertLayout(0, form_layout(("Patterns from", self._source)))
        self.stack.addWidget(self._lack)
        self.stack.addWidget(self._grid, 1)
        document.changed.connect(self._show_source)
        if not document.map.concepts:
            self.use(Origin(sample=PATTERN_SAMPLES[0]))
        self._show_source()

    @property
    def source(self) -> str:
        return str(self._source.value)

    @property
    def typed_rows(self) -> list[int]:
        names = set(self._document.map.names)
        return sorted({row for row, name in self.typed if name in names})

    @property
    def ready(self) -> bool:
        if self.source == "table":
            return super().ready
        return len(self._document.map.concepts) > 1 and (
            self.source != "typed" or bool(self.typed_rows)
        )

    def use(self, found: Origin | Data) -> None:
        self._source.show_value("table")
        super().use(found)
        self._show_source()

    def _show_source(self) -> None:
        shown, source = self._document.map, self.source
        self.body.setVisible(source == "table")
        self._grid.setVisible(source != "table")
        if source != "table" and len(shown.concepts) < 2:
            self._lack.say(
                "Draw a map with at least two concepts, or take the patterns from a file."
            )
        elif source == "typed":
            self._lack.say("Type a pattern in each row. A blank cell is an unknown value.")
        else:
            self._lack.say("The map is run from these start values first." * (source == "settled"))
        if source == "typed":
            rows = [
                f"Pattern {row + 1}"
                for row in range(_SPARE_ROWS * (2 + max(self.typed_rows, default=0) // _SPARE_ROWS))
            ]
            self._grid.show_matrix(
                rows,
                shown.names,
                lambda row, at: _cell(self.typed.get((row, shown.names[at]))),
                self._type,
            )
        elif source != "table":
            self._grid.show_matrix(
                shown.names, ["Start"], lambda row, _: _cell(shown.concepts[row].initial)
            )
        self.changed.emit()

    def _type(self, texts: Mapping[tuple[int, int], str]) -> None:
        names = self._document.map.names
        values = {
            (row, names[at]): typed_number(text) if text else None
            for (row, at), text in texts.items()
        }
        self.typed = {
            key: value for key, value in {**self.typed, **values}.items() if value is not None
        }
        self._show_source()


def _cell(value: float | None) -> Cell:
    return Cell() if value is None else Cell(f"{value:.6g}", value if abs(value) <= 1 else 0, value)


class MatchingStep(Step):
    title = "Columns"

    def __init__(self, document: Document, patterns: PatternsStep) -> None:
        super().__init__(
            "Columns are matched to concepts by name. Type over a concept to change that."
        )
        self._document, self._patterns = document, patterns
        self._data: Data | None = None
        #: The concept, or "", that the user gave a column.
        self._chosen: dict[str, str] = {}
        self._table, self._notice = (
            named(DataTable("Columns"), "pattern_columns"),
            named(Banner(), "pattern_notice"),
        )
        self.setLayout(column(self._notice, (self._table, 1)))
        document.changed.connect(self._follow)

    @property
    def skipped(self) -> bool:
        return self._patterns.source != "table"

    @property
    def ready(self) -> bool:
        return len(self._matches()) > 1

    def _numeric(self) -> list[str]:
        return (
            [each.name for each in self._data.profiles if each.kind == "number"]
            if self._data
            else []
        )

    def _matches(self) -> dict[str, str]:
        """The column of each concept that has one."""
        names, columns = self._document.map.names, self._numeric()
        if self._data and not self._data.table.has_header and len(columns) == len(names):
            guessed = dict(zip(columns, names, strict=True))
        else:
            guessed = {each: matching_name(each, names) or "" for each in columns}
        guessed = {
            each: name for each, name in guessed.items() if name not in self._chosen.values()
        }
        known = set(names)
        return {name: each for each, name in {**guessed, **self._chosen}.items() if name in known}

    def enter(self) -> None:
        if self._patterns.data is not self._data:
            self._data, self._chosen = self._patterns.data, {}
        self._show()

    def _follow(self, change: Change) -> None:
        if self._data and change.altered("map"):
            self._show()

    def _show(self) -> None:
        assert self._data is not None
        names, matches, columns = self._document.map.names, self._matches(), self._numeric()
        concept_of = {each: name for name, each in matches.items()}
        words = {each.name: each.words for each in self._data.profiles}
        self._table.show_columns(
            [
                Column("Column", columns),
                Column(
                    "Concept",
                    [concept_of.get(each, "") for each in columns],
                    edit=self._match,
                    choices=names,
                ),
                Column("Values", [words[each] for each in columns]),
            ],
            columns,
        )
        if len(columns) < 2:
            self._notice.say("Patterns need at least two columns of numbers.", "error")
        elif len(matches) < 2:
            self._notice.say(
                "These columns are not concepts of the map in view.",
                "info",
                ("Make a map of them", self._make_map),
            )
        else:
            lacking = len(names) - len(matches)
            self._notice.say(
                f"{count(lacking, 'concept')} without a column: unknown in every pattern."
                * bool(lacking)
            )
        self.changed.emit()

    def _match(self, column_name: str, typed: str) -> None:
        names = self._document.map.names
        name = matching_name(typed, names) if typed.strip() else ""
        if name is None:
            raise UnknownNameError.among("concept", typed, names)
        self._chosen = {
            each: "" if given == name else given for each, given in self._chosen.items()
        }
        self._chosen[column_name] = name
        self._show()

    def _make_map(self) -> None:
        assert self._data is not None
        useful = [
            each.name
            for each in self._data.profiles
            if each.kind == "number" and not each.counts_rows
        ]
        name = self._data.origin.stem
        concepts = tuple(Concept(place, each, 0.0) for place, each in enumerate(useful))
        self._chosen = {}
        self._document.add_maps("New map from columns", [CognitiveMap(concepts, name=name)])

    @property
    def pattern_count(self) -> int:
        if self._patterns.source == "table":
            return len(self._data.table) if self._data else 0
        return len(self._patterns.typed_rows) if self._patterns.source == "typed" else 1

    @property
    def described(self) -> str:
        """Such as "24 patterns (weather.csv)"."""
        source = self._patterns.source
        words = {"start": "the start values", "settled": "the settled state"}.get(source, "typed")
        if source == "table" and self._data:
            words = self._data.origin.source.label
        return f"{count(self.pattern_count, 'pattern')} ({words})"

    def snapshot(self, entry: MapEntry) -> Callable[[Monitor], Floats]:
        """A function for a job, which gives (patterns, concepts)."""
        source, names = self._patterns.source, entry.map.names
        typed, rows = self._patterns.typed, self._patterns.typed_rows
        data, matches = self._data, self._matches()

        def patterns(monitor: Monitor) -> Floats:
            if source == "typed":
                return np.array(
                    [[typed.get((row, name), np.nan) for name in names] for row in rows]
                ).reshape(-1, len(names))
            if source == "table" and data:
                limits.CELLS.check(len(data.table) * len(names), "A table of these patterns")
                found, columns = np.full((len(data.table), len(names)), np.nan), data.columns
                for name, each in matches.items():
                    found[:, entry.map.index(name)] = columns[each]
                return found
            if source == "start":
                return entry.map.initial
            run = simulate(entry.map, entry.dynamics, monitor=monitor.part(0, 0))
            if run.outcome != Outcome.FIXED_POINT:
                raise InvalidValueError(
                    f"The map has no settled state to learn from: {run.summary.lower()}."
                )
            return run.final

        return patterns
