"""Writing a report of a project.

Figures and pages need Qt, so the program is started again to paint them. A script then needs
neither Qt nor a display, the window cannot freeze, and Cancel takes effect at once.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import msgspec

from ..engine.errors import FileError, InvalidValueError
from ..engine.monitor import UNWATCHED, Monitor
from ..engine.settings import documents
from ..formats.files import PathLike, write_bytes
from ..project import Project
from .parts import report_parts
from .settings import FORMATS, ReportRequest, ReportSettings

_FORMAT_OF = {".htm": "html"} | {f".{kind}": kind for kind in FORMATS}


class Status(msgspec.Struct):
    """A line of the painter's output. The last has an error, or the sizes of what follows."""

    done: float = 0.0
    text: str = "Starting"
    error: str = ""
    sizes: tuple[int, ...] = ()


def workbook_beside(report: Path) -> Path:
    return report.with_name(f"{report.stem}-tables.xlsx")


@documents(ReportSettings)
def write_report(
    project: Project,
    path: PathLike,
    title: str = "",
    *,
    monitor: Monitor = UNWATCHED,
    **settings: Any,
) -> list[Path]:
    """Write a project's results, with their methods and references.

    Parameters
    ----------
    project
        The maps, study and models to report on.
    path
        Ends in ``.docx``, ``.pdf`` or ``.html``. Long tables go whole into ``NAME-tables.xlsx``.
    title
        By default the file's name.
    monitor
        Gets the progress, and can cancel the work. Older files then stay as they were.
    format
        Follows from ``path``.

    Returns
    -------
    list of Path
        The report, and the workbook if one was needed.
    """
    path = Path(path)
    kind = _FORMAT_OF.get(path.suffix.lower())
    if kind is None:
        raise InvalidValueError(
            f"A report's name must end in .docx, .html or .pdf, unlike “{path.name}”."
        )
    chosen = ReportSettings(kind).replace(**settings)
    if chosen.format != kind:
        raise InvalidValueError(f"“{path.name}” is no name for a {FORMATS[chosen.format]}.")
    if not path.absolute().parent.is_dir():  # known before the work, not after it
        raise FileError(f"Could not save “{path.name}”: its folder does not exist.")
    report_parts(project, **settings)  # refuses an unknown part
    workbook = workbook_beside(path)
    request = ReportRequest(project.without_loose_ends(), title or path.stem, chosen, workbook.name)
    painted = _painted(msgspec.json.encode(request), monitor)
    files = {
        file: content for file, content in zip((path, workbook), painted, strict=True) if content
    }
    for file, content in files.items():
        write_bytes(file, content)
    return list(files)


def _start_painter(stderr: IO[bytes]) -> "subprocess.Popen[bytes]":
    command, environment = [sys.executable], dict(os.environ)
    if not getattr(sys, "frozen", False):
        # The same modules as here, and none that merely lie in the working folder.
        command += ["-P", "-m", "fcmstudio"]
        home = str(Path(__file__).parents[2])
        folders = sys.path if home in sys.path else [home, *sys.path]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    if sys.platform != "win32":  # there, Qt's offscreen platform has no fonts
        environment["QT_QPA_PLATFORM"] = "offscreen"
    for name in ("QT_QPA_PLATFORMTHEME", "QT_SCALE_FACTOR", "QT_FONT_DPI"):
        environment.pop(name, None)
    command.append("--paint-report")
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=stderr, env=environment)


def _painted(request: bytes, monitor: Monitor) -> list[bytes]:
    status = Status()

    def exchange(painter: "subprocess.Popen[bytes]") -> list[bytes]:
        nonlocal status
        assert painter.stdin and painter.stdout
        with suppress(OSError), painter.stdin:  # a painter that died is reported below
            painter.stdin.write(request)
        for line in painter.stdout:
            with suppress(msgspec.DecodeError):  # a library may print, too
                status = msgspec.json.decode(line, type=Status)
            if status.sizes:
                return [painter.stdout.read(size) for size in status.sizes]
        return []

    with (
        tempfile.TemporaryFile() as stderr,
        _start_painter(stderr) as painter,
        ThreadPoolExecutor(1) as reader,
    ):
        try:
            answer = reader.submit(exchange, painter)
            while not wait([answer], timeout=0.05).done:
                monitor.progress(status.done, status.text)
        finally:
            painter.kill()
        content = answer.result()
        if not content or tuple(map(len, content)) != status.sizes:
            stderr.seek(0)
            last_line = stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
            reason = status.error or last_line or "The process that paints it was ended."
            raise FileError(f"Could not write the report. {reason}")
    monitor.check()
    return content
