"""Where a wizard's rows come from, and how a saved model finds them again."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QObject

from ....engine.models.columns import MOST_CLASSES
from ....engine.models.contract import Sample
from ....engine.models.trained import Source, TrainedModel
from ....engine.monitor import Monitor
from ....engine.phrases import count
from ....formats.tables import SUFFIXES, Column, Table, read_table, table_from_text
from ...preferences import preferences
from ...studio import Studio
from ...text import span

DATA_FILES = {"Tables": SUFFIXES}
_MOST_CLASSES_GUESSED = 10
_MOST_FILES_KEPT = 2
_ROWS_LOOKED_AT = 5000


class Origin(NamedTuple):
    """A file, pasted text or a sample, with the choices that settle how it is read."""

    path: Path | None = None
    text: str = ""
    sample: Sample | None = None
    sheet: str | None = None
    header: bool | None = None
    decimal: str | None = None

    @property
    def stem(self) -> str:
        """A name for what is made from these rows."""
        return self.path.stem if self.path else self.sample.label if self.sample else "Pasted rows"

    @property
    def source(self) -> Source:
        if self.path is None:
            return Source(sample=self.sample.label if self.sample else "")
        options = {"sheet": self.sheet, "header": self.header, "decimal": self.decimal}
        return Source(self.path.name, options={k: v for k, v in options.items() if v is not None})


class Profile(NamedTuple):
    """What helps to choose a column's role."""

    name: str
    kind: str
    blanks: int
    low: float = np.nan
    high: float = np.nan
    constant: bool = False
    #: Whether it goes up by one with every row, as a row number or a year does.
    counts_rows: bool = False
    #: Whether it holds text, or a few whole numbers, that repeat.
    like_classes: bool = False
    #: For text and dates, what they are in a few words.
    gist: str = ""

    @classmethod
    def of(cls, column: Column) -> "Profile":
        values = column.values[~column.missing]
        blanks, constant = len(column.values) - len(values), bool((values == values[:1]).all())
        if not len(values):
            return cls(column.name, column.kind, blanks, constant=True)
        seen = np.unique(values[:_ROWS_LOOKED_AT])
        distinct = len(seen)
        if column.kind != "number":
            few = column.kind == "text" and distinct <= min(MOST_CLASSES, len(values) / 2)
            if column.kind == "date":
                ends = np.datetime_as_string([values.min(), values.max()], unit="auto")
                gist = "Dates, {} to {}".format(*ends)
            else:
                gist = f"Text: {', '.join(seen[:6])}{', …' * (distinct > 6)}"
            return cls(
                column.name, column.kind, blanks, constant=constant, like_classes=few, gist=gist
            )
        with np.errstate(all="ignore"):
            counts_rows = len(values) > 5 and bool((np.diff(values) == 1).all())
            few = distinct <= min(_MOST_CLASSES_GUESSED, len(values) / 4) and not (values % 1).any()
        return cls(
            column.name,
            "number",
            blanks,
            float(values.min()),
            float(values.max()),
            constant,
            counts_rows,
            few,
        )

    @property
    def informative(self) -> bool:
        return not (self.constant or self.counts_rows)

    @property
    def words(self) -> str:
        """Such as "0.5 to 12; 3 blanks". Blanks include cells that are not numbers."""
        parts = [self.gist or span(self.low, self.high)]
        if self.constant:
            parts = ["Constant, so it tells nothing"]
        parts += ["counts the rows"] * self.counts_rows
        return "; ".join(parts + [count(self.blanks, "blank")] * bool(self.blanks))


class Data(NamedTuple):
    origin: Origin
    table: Table
    profiles: tuple[Profile, ...]

    @property
    def columns(self) -> dict[str, NDArray[Any]]:
        return {column.name: column.values for column in self.table.columns}


def load(origin: Origin, monitor: Monitor) -> Data:
    """Read the rows. This is work for a job."""
    header, decimal = origin.header, origin.decimal
    if origin.sample:
        table = _table_of(origin.sample.make())
    elif origin.path:
        table = read_table(
            origin.path, sheet=origin.sheet, header=header, decimal=decimal, monitor=monitor
        )
    else:
        table = table_from_text(origin.text, header=header, decimal=decimal, monitor=monitor)
    profiles = []
    for column in table.columns:
        monitor.check()
        profiles.append(Profile.of(column))
    return Data(origin, table, tuple(profiles))


def _table_of(named: Mapping[str, ArrayLike]) -> Table:
    columns = []
    for position, (name, given) in enumerate(named.items()):
        values = np.asarray(given)
        if values.dtype.kind in "fiub":
            columns.append(Column(name, "number", values.astype(np.float64), position))
        else:
            columns.append(
                Column(name, "date" if values.dtype.kind == "M" else "text", values, position)
            )
    return Table(tuple(columns), np.arange(len(columns[0].values)) + 2)


class Shelf(QObject):
    """The data behind the models, by fingerprint.

    A project names only the file, since it may be shared. The folder is kept in the preferences.
    """

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._document = studio.document
        self._kept: dict[str, Data] = {}
        self._document.replaced.connect(self._clear)

    def _clear(self) -> None:
        self._kept.clear()

    @classmethod
    def of(cls, studio: Studio) -> "Shelf":
        return studio.findChild(cls) or cls(studio)

    def keep(self, fingerprint: str, data: Data) -> None:
        """Pasted rows are all kept, since they cannot be read again."""
        self._kept.pop(fingerprint, None)
        self._kept[fingerprint] = data
        from_files = [key for key, each in self._kept.items() if each.origin.path]
        for key in from_files[:-_MOST_FILES_KEPT]:
            del self._kept[key]
        if data.origin.path:
            preferences().setValue(f"data/{fingerprint}", str(data.origin.path.resolve()))

    def find(self, model: TrainedModel) -> Data | Origin | None:
        """The model's data, or where they probably are."""
        source = model.source
        if source.fingerprint in self._kept:
            return self._kept[source.fingerprint]
        for sample in model.model_kind.samples:
            if sample.label == source.sample:
                return Origin(sample=sample)
        paths = [Path(str(preferences().value(f"data/{source.fingerprint}", "")))]
        if self._document.path:
            paths.append(self._document.path.parent / Path(source.file).name)
        return next((file_origin(model, path) for path in paths if os.path.isfile(path)), None)  # noqa: PTH113


def file_origin(model: TrainedModel, path: Path) -> Origin:
    """A file, to be read as the model's was."""
    options = model.source.options
    return Origin(path, "", None, *(options.get(key) for key in ("sheet", "header", "decimal")))


def at_hand(found: Data | Origin, monitor: Monitor) -> Data:
    return found if isinstance(found, Data) else load(found, monitor)
