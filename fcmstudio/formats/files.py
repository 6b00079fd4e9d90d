"""Getting bytes from and to the disk, with our own errors. No write loses a file."""

import glob
import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..engine import limits
from ..engine.errors import FileError, FormatError

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]

#: How long a virus scanner or a sync client may hold a file, on Windows, before saving fails.
_PATIENCE_SECONDS = 3


def several_paths(paths: Paths) -> list[Path]:
    if not (found := [paths] if isinstance(paths, str | os.PathLike) else list(paths)):
        raise FileError("No file was given.")
    return list(map(Path, found))


@contextmanager
def explained(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(f"Could not {verb} “{path.name}”: {error.strerror or error}.") from error


def read_bytes(path: PathLike) -> bytes:
    """The content of a file that is neither empty nor past the size limit."""
    path = Path(path)
    with explained("open", path):
        limits.FILE_BYTES.check(path.stat().st_size, f"“{path.name}”")
        content = path.read_bytes()
    if not content:
        raise FormatError(f"“{path.name}” is empty.")
    return content


def write_bytes(path: PathLike, content: bytes, *, private: bool = False) -> None:
    """Replace a file in one step, so that a failure or a kill leaves the old one whole.

    A new file that is ``private`` can be read by its owner alone.
    """
    with explained("save", Path(path)):
        target = Path(path).resolve()
        exists = target.exists()
        if exists and not os.access(target, os.W_OK):
            raise PermissionError("the file is read-only")
        prefix = f".{target.name[:80]}."
        draft = target.with_name(f"{prefix}{secrets.token_hex(4)}.tmp")
        mode = 0o600 if exists or private else 0o666
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
                replaceable = not exists or _take_identity(draft, target)
                _write_through(stream, content)
            if replaceable:
                _replace(target, draft)
            else:
                _overwrite(target, content)
        finally:
            with suppress(OSError):
                draft.unlink()
        with suppress(OSError):  # what killed saves left
            for left in target.parent.glob(f"{glob.escape(prefix)}{'[0-9a-f]' * 8}.tmp"):
                left.unlink()


def _take_identity(draft: Path, target: Path) -> bool:
    """Whether the draft can stand in for the target: same owner, group, rights and other names."""
    if sys.platform == "win32":  # rights come from the folder
        return target.stat().st_nlink <= 1
    old, new = target.stat(), draft.stat()
    if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        try:
            os.chown(draft, old.st_uid, old.st_gid)
        except OSError:
            return False
    with suppress(OSError):  # some network and USB drives keep no rights
        shutil.copystat(target, draft)  # with access lists; writing then sets the time anew
    return old.st_nlink <= 1


def _write_through(stream: BinaryIO, content: bytes) -> None:
    stream.write(content)
    stream.flush()
    os.fsync(stream.fileno())


def _replace(target: Path, draft: Path) -> None:
    for _ in range(_PATIENCE_SECONDS * 20):
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(0.05)
    draft.replace(target)


def _overwrite(target: Path, content: bytes) -> None:
    """For a file that a new one cannot stand in for. A kill meanwhile leaves the whole draft."""
    old = target.read_bytes()
    try:
        with target.open("r+b") as stream:
            _write_through(stream, content)
            stream.truncate()
    except OSError:
        with target.open("r+b") as stream:  # needs no more room than the file has
            stream.write(old)
            stream.truncate()
        raise
