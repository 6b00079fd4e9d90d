"""What the user may choose about an import, and what the import found."""

from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from ...engine.errors import FCMError
from ...engine.settings import Setting, Settings
from ...project import MapEntry
from ..tables.sheet import Origin, Sheet, address
from ..text import ENCODINGS

_MOST_REMARKS = 500


class ImportOptions(Settings, frozen=True):
    """Mental Modeler fixes direction and scale, so only ``encoding`` applies to its files."""

    swap: Annotated[
        bool,
        Setting("Swap causes and effects", "For a matrix whose columns are the causes."),
    ] = False
    scale: Annotated[
        float,
        Setting("Divide weights by", "3 turns weights from −3 to 3 into −1 to 1.", 1e-6, 1e9),
    ] = 1.0
    unmatched: Annotated[
        str,
        Setting(
            "Unmatched names",
            "For a matrix with a row or a column whose name is not on the other side.",
            choices={"refuse": "Are a problem", "pair": "Pair up in order", "keep": "Are concepts"},
        ),
    ] = "refuse"
    encoding: Annotated[
        str | None,
        Setting(
            "Encoding",
            "Try another if letters look wrong.",
            choices={None: "Automatic", **ENCODINGS},
        ),
    ] = None


class Remark(NamedTuple):
    """A sentence about an import, with the cell or row that it concerns, counted from 0."""

    text: str
    row: int | None = None
    column: int | None = None
    #: What would settle it: "scale", or "pair" or "keep" for unmatched names.
    remedy: str = ""

    @property
    def where(self) -> str:
        """ "B3", "row 3", or nothing."""
        if self.row is None:
            return ""
        return f"row {self.row + 1}" if self.column is None else address(self.row, self.column)


class Area(NamedTuple):
    """The rows and columns of a sheet that were used."""

    header: int | None = None
    rows: frozenset[int] = frozenset()
    name_columns: frozenset[int] = frozenset()
    value_columns: frozenset[int] = frozenset()


@dataclass
class Reading:
    """What one sheet, or one file without sheets, gave."""

    origin: Origin
    #: "Matrix", "Edge list", "Mental Modeler" or "GraphML"; empty if no map was recognised.
    kind: str = ""
    #: While there are problems, these maps lack whatever the problems concern.
    entries: list[MapEntry] = field(default_factory=list)
    #: What has to be settled before the maps can be trusted.
    problems: list[Remark] = field(default_factory=list)
    #: What was changed or left out.
    notes: list[Remark] = field(default_factory=list)
    area: Area = field(default_factory=Area)
    #: The size of the strongest weight as the file has it.
    largest_weight: float = 0.0
    #: What stopped the file from being read at all.
    failure: FCMError | None = None

    @property
    def sheet(self) -> Sheet | None:
        return self.origin if isinstance(self.origin, Sheet) else None

    def note(self, text: str, row: int | None = None, column: int | None = None) -> None:
        _add(self.notes, Remark(text, row, column))

    def problem(
        self, text: str, row: int | None = None, column: int | None = None, remedy: str = ""
    ) -> None:
        _add(self.problems, Remark(text, row, column, remedy))

    def sentence(self, remark: Remark) -> str:
        """A remark with the file, sheet and cell in front."""
        if self.failure is not None:
            return remark.text
        return f"{self.origin.place(remark.row, remark.column)}: {remark.text}"


def _add(remarks: list[Remark], remark: Remark) -> None:
    if len(remarks) < _MOST_REMARKS:
        remarks.append(remark)
    elif len(remarks) == _MOST_REMARKS:
        remarks.append(Remark(f"There are more than the {_MOST_REMARKS} listed here."))
