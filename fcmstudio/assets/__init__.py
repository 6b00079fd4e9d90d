"""Files that the installed program needs."""

from pathlib import Path

ASSETS = Path(__file__).parent
