"""What the user has decided in the import preview, and the readings that follow from it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import msgspec

from ...engine.monitor import Monitor
from ...formats.maps import ImportOptions, Reading, Remark
from ...formats.maps.sheets import read_sheet

_USUAL_SCALES = (2, 3, 4, 5, 10, 100)


@dataclass(frozen=True)
class Choices:
    """Readings are known by their place in the import."""

    options: ImportOptions = field(default_factory=ImportOptions)
    #: The text typed over cells, by reading, row and column.
    corrections: Mapping[tuple[int, int, int], str] = field(default_factory=dict)

    def readings(self, examine: Callable[..., list[Reading]], monitor: Monitor) -> list[Reading]:
        readings = examine(monitor=monitor, **msgspec.structs.asdict(self.options))
        for index in {index for index, _, _ in self.corrections if index < len(readings)}:
            readings[index] = self._corrected(index, readings[index], monitor.part(1, 1))
        return readings

    def _corrected(self, index: int, reading: Reading, monitor: Monitor) -> Reading:
        if (sheet := reading.sheet) is None:
            return reading
        rows, notes = list(sheet.rows), []
        for (owner, row, column), text in self.corrections.items():
            if owner == index and row < len(rows) and text != sheet.cell(row, column):
                cells = [*rows[row], *[""] * (column + 1 - len(rows[row]))]
                notes.append(Remark(f"You changed “{cells[column]}” to “{text}”.", row, column))
                cells[column] = text
                rows[row] = tuple(cells)
        name = reading.entries[0].map.name if len(reading.entries) == 1 else ""
        corrected = read_sheet(replace(sheet, rows=rows), self.options, monitor, name)
        corrected.notes[:0] = notes
        return corrected


def suggested_scale(readings: list[Reading]) -> float:
    """The smallest usual scale that holds every weight. One scale serves all the participants."""
    largest = max(reading.largest_weight for reading in readings)
    usual = (scale for scale in _USUAL_SCALES if scale >= largest)
    return next(usual, 10 ** min(math.ceil(math.log10(max(largest, 1))), 9))
