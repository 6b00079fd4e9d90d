"""A member of a panel, and what they say beside a vote."""

import msgspec

from ..arguments import check_fields
from ..errors import InvalidValueError
from ..maps.elements import checked_number
from ..record import Record

LARGEST_CREDIBILITY = 100


class Expert(Record, frozen=True):
    """One member of a panel.

    Parameters
    ----------
    name
        No two in a panel have the same.
    credibility
        From 0 to 100, and relative: 2 counts twice as much as 1, and 0 not at all.
    """

    name: str
    credibility: float = 1.0

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise InvalidValueError("An expert needs some text as a name.", "name")
        what = f"The credibility of “{self.name}”"
        value = checked_number(self.credibility, what, field="credibility")
        if not 0 <= value <= LARGEST_CREDIBILITY:
            raise InvalidValueError(
                f"{what} must be from 0 to {LARGEST_CREDIBILITY}, not {value:g}.", "credibility"
            )
        msgspec.structs.force_setattr(self, "credibility", value)


class Remark(Record, frozen=True):
    """What an expert said beside a vote, in their own words. It changes no weight.

    Parameters
    ----------
    comment
        Free text.
    confidence
        As it was given: "high", "4", "80%".
    """

    comment: str = ""
    confidence: str = ""

    def __post_init__(self) -> None:
        check_fields(self)

    def __bool__(self) -> bool:
        return bool(self.comment or self.confidence)

    def __str__(self) -> str:
        return (
            f"{self.comment} (confidence: {self.confidence})".strip()
            if self.confidence
            else self.comment
        )
