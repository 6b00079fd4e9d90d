"""A recovery copy of unsaved work, and finding the copies that a killed process left."""

import json
import secrets
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QObject, QTimer

from ...engine.errors import FileError
from ...formats.files import write_bytes
from ...formats.project_file import SUFFIX, project_bytes
from ..core.context import AppContext
from ..core.jobs import Job
from ..core.preferences import data_folder

_DELAY_MS = 1500
#: A file's time of change and size.
Stamp = tuple[int, int]


def _folder() -> Path:
    return data_folder() / "recovery"


class SourceFile(NamedTuple):
    """The file that a copy stands in for."""

    file: Path | None = None
    #: How the file stood when it was opened or saved. None if Save must not write to it.
    stamp: Stamp | None = None


class RecoveryCopy(NamedTuple):
    """The copy, a note of the file it stands in for, and a lock that its process holds."""

    copy: Path
    lock: QLockFile

    @classmethod
    def at(cls, copy: Path) -> "RecoveryCopy":
        lock = QLockFile(str(copy.with_suffix(".lock")))
        lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
        return cls(copy, lock)

    @property
    def note(self) -> Path:
        return self.copy.with_suffix(".origin")

    @property
    def origin(self) -> SourceFile:
        with suppress(OSError, ValueError, TypeError):
            file, stamp = json.loads(self.note.read_bytes())
            return SourceFile(Path(file), stamp and tuple(stamp))
        return SourceFile()

    @property
    def saved_at(self) -> datetime:
        return datetime.fromtimestamp(self.copy.stat().st_mtime)

    def discard(self) -> None:
        with suppress(OSError):
            for path in (self.copy, self.note, *_folder().glob(f".{self.copy.stem}.*.tmp")):
                path.unlink(missing_ok=True)


def claim_abandoned() -> RecoveryCopy | None:
    """The newest copy whose process is gone, now locked by this one."""
    for copy in sorted(_folder().glob(f"*{SUFFIX}"), reverse=True):
        recovery = RecoveryCopy.at(copy)
        if recovery.lock.tryLock(0) and copy.exists():
            return recovery
    return None


class Autosave(QObject):
    """Writes the copy on a worker soon after an edit, and removes it once the work is saved."""

    def __init__(self, context: AppContext, origin: Callable[[], SourceFile]) -> None:
        super().__init__(context)
        self._context, self._document, self._origin = context, context.document, origin
        name = f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(4)}{SUFFIX}"
        self._recovery = RecoveryCopy.at(_folder() / name)
        self._closed = False
        self._job = Job(self)
        self._job.failed.connect(self._warn)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._write)
        self._document.status_changed.connect(self._schedule)

    def adopt(self, recovery: RecoveryCopy) -> None:
        """Go on in a recovered copy, so that there is no moment without one."""
        self._recovery.discard()
        self._recovery.lock.unlock()
        self._recovery = recovery

    def close(self) -> None:
        self._closed = True
        self._timer.stop()
        self._recovery.discard()
        self._recovery.lock.unlock()

    def _schedule(self) -> None:
        if not self._document.modified and not self._job.running:
            self._recovery.discard()
        # Never restarted, so steady editing cannot put the copy off for ever.
        elif not self._timer.isActive() and not self._closed:
            self._timer.start()

    def _write(self) -> None:
        document, recovery = self._document, self._recovery
        if self._job.running or not document.modified:
            self._schedule()
            return
        project, note = document.project, json.dumps(self._origin(), default=str).encode()

        def write(_: object) -> None:
            try:
                _folder().mkdir(0o700, parents=True, exist_ok=True)
                if not recovery.lock.isLocked():
                    recovery.lock.tryLock(0)
            except OSError as error:
                raise FileError(f"{error.strerror}: {_folder()}") from error
            write_bytes(recovery.note, note, private=True)
            write_bytes(recovery.copy, project_bytes(project), private=True)
            if self._closed:
                recovery.discard()

        self._job.start(write, lambda _: document.modified or recovery.discard())

    def _warn(self, message: str) -> None:
        self._context.notify(f"Autosave failed, so save your work soon. {message}")
