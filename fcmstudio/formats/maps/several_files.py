"""The files that an import takes, and the names that their maps get from them."""

import os
from collections import Counter
from pathlib import Path

from ...engine import limits
from ...engine.errors import FileError
from ...engine.names import name_order
from ..files import Paths, explained, several_paths
from ..names import clean_name
from .findings import Reading
from .recognising import SUFFIXES


def map_files(paths: Paths) -> list[tuple[Path, bool]]:
    """Each file, and whether it was asked for by name rather than found in a folder."""
    files = []
    for path in several_paths(paths):
        if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
            files.append((path, True))
            continue
        with explained("open the folder", path):
            found = [each for each in path.iterdir() if _is_map_file(each)]
        if not found:
            kinds = ", ".join(SUFFIXES)
            raise FileError(f"The folder “{path.name}” has no file that can hold a map ({kinds}).")
        files += [(each, False) for each in sorted(found, key=lambda each: name_order(each.name))]
    limits.MAPS.check(len(files), "The import")
    return files


def _is_map_file(path: Path) -> bool:
    # Excel's lock files start with ~$, and macOS's with a dot.
    return path.suffix.lower() in SUFFIXES and path.name[0] not in ".~" and path.is_file()


def name_after_files(by_file: list[list[Reading]]) -> None:
    """Among several files, the file's name tells whose map it is; the name inside seldom does."""
    uses = Counter(e.map.name for readings in by_file for each in readings for e in each.entries)
    for readings in by_file:
        alone = sum(len(reading.entries) for reading in readings) == 1
        for reading in readings:
            stem = clean_name(Path(reading.origin.file).stem)
            for index, entry in enumerate(reading.entries):
                if alone or uses[entry.map.name] > 1:
                    name = stem if alone else f"{stem}: {entry.map.name}"
                    reading.entries[index] = entry.replace(map=entry.map.replace(name=name))
