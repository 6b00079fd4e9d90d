"""Writing a report of a project, as one HTML or PDF file.

Qt paints the figures and pages, in a process of its own (``gui.report``). So a script needs neither
Qt nor a display, the window cannot freeze, and Cancel takes effect at once.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import IO, Annotated, Any

import msgspec

from ..engine.errors import FileError, InvalidValueError
from ..engine.monitor import UNWATCHED, Monitor
from ..engine.settings import Setting, Settings
from ..project import Project
from .files import PathLike, write_bytes

FORMATS = {"html": "Web page (HTML)", "pdf": "PDF document"}
#: The argument that makes the program a painter of reports.
PAINTER_FLAG = "--paint-report"


class ReportSettings(Settings, frozen=True):
    format: Annotated[
        str, Setting("Format", "Either is one file that needs nothing else.", choices=FORMATS)
    ] = "html"
    paper: Annotated[
        str,
        Setting(
            "Paper",
            "The size of the pages.",
            choices={"A4": "A4", "Letter": "US Letter"},
            applies=lambda settings: settings.format == "pdf",
        ),
    ] = "A4"
    uncertainty: Annotated[
        str,
        Setting(
            "Uncertainty",
            "Runs each scenario with many other weights, which takes longer.",
            choices={
                "chosen": "Where I changed its settings",
                "all": "For every scenario",
                "none": "Leave out",
            },
        ),
    ] = "chosen"
    participants: Annotated[
        bool,
        Setting("Each participant's map", "Otherwise the study's maps are only summarised."),
    ] = False
    rows: Annotated[
        int, Setting("Most rows", "A longer table is cut here, and says so.", 10, 200_000)
    ] = 500


class Request(msgspec.Struct):
    project: Project
    title: str
    settings: ReportSettings


class Status(msgspec.Struct):
    """A line of the painter's output. The last has an error, or the size of what follows it."""

    done: float = 0.0
    text: str = "Starting"
    error: str = ""
    size: int = 0


def write_report(
    project: Project,
    path: PathLike,
    title: str = "",
    *,
    monitor: Monitor = UNWATCHED,
    **settings: Any,
) -> None:
    """Write a report to a path that ends in .html or .pdf. Its title is by default the file's.

    ``settings`` are those of ``ReportSettings``: ``paper``, ``uncertainty``, ``participants``
    and ``rows``.
    """
    path = Path(path)
    kind = {".html": "html", ".htm": "html", ".pdf": "pdf"}.get(path.suffix.lower())
    if kind is None:
        raise InvalidValueError(f"A report's name must end in .html or .pdf, unlike “{path.name}”.")
    chosen = ReportSettings(kind).replace(**settings)
    if chosen.format != kind:
        raise InvalidValueError(f"“{path.name}” is no name for a {FORMATS[chosen.format]}.")
    if not path.absolute().parent.is_dir():  # known before the work, not after it
        raise FileError(f"Could not save “{path.name}”: its folder does not exist.")
    request = Request(project.without_loose_ends(), title or path.stem, chosen)
    write_bytes(path, _painted(msgspec.json.encode(request), monitor))


def _start_painter(complaints: IO[bytes]) -> "subprocess.Popen[bytes]":
    command, environment = [sys.executable], dict(os.environ)
    if getattr(sys, "frozen", False):
        command.append(PAINTER_FLAG)
    else:
        # The same modules as here, and none that merely lie in the working folder.
        command += ["-P", "-m", "fcmstudio.gui.report"]
        home = str(Path(__file__).parents[2])
        folders = sys.path if home in sys.path else [home, *sys.path]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    if sys.platform != "win32":  # there, Qt's offscreen platform has no fonts
        environment["QT_QPA_PLATFORM"] = "offscreen"
    for name in ("QT_QPA_PLATFORMTHEME", "QT_SCALE_FACTOR", "QT_FONT_DPI"):
        environment.pop(name, None)
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=complaints, env=environment)


def _painted(request: bytes, monitor: Monitor) -> bytes:
    status = Status()

    def converse(painter: "subprocess.Popen[bytes]") -> bytes:
        nonlocal status
        assert painter.stdin and painter.stdout
        with suppress(OSError), painter.stdin:  # a painter that died is reported below
            painter.stdin.write(request)
        for line in painter.stdout:
            with suppress(msgspec.DecodeError):  # a library may print, too
                status = msgspec.json.decode(line, type=Status)
            if status.size:
                return painter.stdout.read(status.size)
        return b""

    with (
        tempfile.TemporaryFile() as complaints,
        _start_painter(complaints) as painter,
        ThreadPoolExecutor(1) as listener,
    ):
        try:
            answer = listener.submit(converse, painter)
            while not wait([answer], timeout=0.05).done:
                monitor.progress(status.done, status.text)
        finally:
            painter.kill()
        content = answer.result()
        if not content or len(content) < status.size:
            complaints.seek(0)
            last_words = complaints.read().decode(errors="replace").strip().rpartition("\n")[2]
            reason = status.error or last_words or "The process that paints it was ended."
            raise FileError(f"Could not write the report. {reason}")
    monitor.check()
    return content
