"""The stated size limits. Check them before allocating."""

from typing import NamedTuple

from .errors import LimitError


class Limit(NamedTuple):
    most: int
    unit: str

    def check(self, count: float, subject: str = "This") -> None:
        if count > self.most:
            raise LimitError(
                f"{subject} has {count:,.0f} {self.unit}; the limit is {self.most:,} {self.unit}."
            )


CONCEPTS = Limit(5_000, "concepts")
LINKS = Limit(200_000, "links")
MAPS = Limit(1_000, "maps")
EXPERTS = Limit(1_000, "experts")
CELLS = Limit(26_000_000, "cells")
FILE_BYTES = Limit(500_000_000, "bytes")
ANFIS_RULES = Limit(4_096, "rules")
JOB_BYTES = 4_000_000_000


def check_memory(estimated_bytes: float, job: str, advice: str) -> None:
    """Refuse a job that would need more than 4 GB."""
    if estimated_bytes > JOB_BYTES:
        raise LimitError(
            f"{job} would need about {estimated_bytes / 1e9:,.1f} GB of memory; "
            f"the limit is {JOB_BYTES / 1e9:.0f} GB. {advice}"
        )
