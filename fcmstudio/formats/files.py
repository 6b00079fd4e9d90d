"""Getting bytes from and to the disk, with our own errors. Every write is atomic."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..engine import limits
from ..engine.errors import FileError, FormatError

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


def several_paths(paths: Paths) -> list[Path]:
    return list(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths))


@contextmanager
def _explained(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(f"Could not {verb} “{path.name}”: {error.strerror or error}.") from error


def read_bytes(path: PathLike) -> bytes:
    """The content of a file that is neither empty nor past the size limit."""
    path = Path(path)
    with _explained("open", path):
        limits.FILE_BYTES.check(path.stat().st_size, f"“{path.name}”")
        content = path.read_bytes()
    if not content:
        raise FormatError(f"“{path.name}” is empty.")
    return content


def write_bytes(path: PathLike, content: bytes) -> None:
    """Replace a file in one step, so that a failure or a kill leaves the old one whole."""
    with _explained("save", Path(path)):
        target = Path(path).resolve()
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError("the file is read-only")
        draft = target.with_name(f".{target.name[:80]}.{secrets.token_hex(4)}.tmp")
        try:
            with draft.open("xb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()
