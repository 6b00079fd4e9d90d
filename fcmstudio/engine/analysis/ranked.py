"""The base of results that read as a list of rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, overload

Row = TypeVar("Row", covariant=True)


@dataclass(frozen=True)
class Ranked(Sequence[Row]):
    rows: tuple[Row, ...]

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Row]: ...
    def __getitem__(self, index: Any) -> Any:
        return self.rows[index]
