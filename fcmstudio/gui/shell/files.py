"""New, Open, Save and Close, without ever losing work."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QMenu

from ...engine.maps import CognitiveMap
from ...engine.monitor import UNWATCHED, Monitor
from ...formats.project_file import SUFFIX, load_project, save_project
from ...project import MapEntry, Project
from ..core import dialogs
from ..core.context import AppContext
from ..core.escaping import menu_text
from ..core.jobs import Job
from ..widgets import run_for_project
from .autosave import Autosave, RecoveryCopy, SourceFile, Stamp, claim_abandoned
from .recent import forget_file, recent_files, remember_file

_PROJECTS = {"FCM Studio project": [SUFFIX]}


def _is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def _stamp(path: Path) -> Stamp | None:
    """Tells whether a file has been written since."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def placed_project(path: Path, monitor: Monitor = UNWATCHED) -> Project:
    """A project whose concepts all have positions; one saved by a script may lack them."""
    from ...engine.maps.layout import with_all_placed

    project = load_project(path)
    for entry in project.entries:
        if any(concept.x is None for concept in entry.map.concepts):
            project = project.with_entry(
                entry.with_map(with_all_placed(entry.map, monitor=monitor))
            )
    return project


class Files(QObject):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._context, self._document, self._window = context, context.document, context.window
        self._autosave = Autosave(context, self._origin)
        self._stamp: Stamp | None = None
        self._saving = self._held = False

    def _origin(self) -> SourceFile:
        path = self._document.path
        return SourceFile(path, self._stamp) if path else SourceFile(self._document.source)

    @contextmanager
    def _holding(self) -> Iterator[None]:
        """Jobs end while a question waits, and none may put another project under the answer."""
        before, self._held = self._held, True
        try:
            yield
        finally:
            self._held = before

    # Starting and opening

    def new(self) -> None:
        if self.may_close():
            self._document.reset(Project().with_maps([CognitiveMap()]))
            self._context.show_workspace("map")

    def close(self) -> None:
        if self.may_close():
            self._document.reset(Project())
            self._context.show_workspace("")

    def choose_and_open(self) -> None:
        from ...formats.maps import SUFFIXES

        kinds = {"Projects and maps": [SUFFIX, *SUFFIXES], **_PROJECTS}
        self.open(dialogs.choose_files(self._window, "Open", kinds))

    def open(self, paths: Sequence[Path]) -> None:
        """Files are read first, so a bad one leaves the open project as it was."""
        projects = [path for path in paths if _is_project(path)]
        if projects and len(paths) > 1:
            dialogs.tell(self._window, "Open a project by itself, without other files.")
        elif projects:
            self._open_project(projects[0])
        elif paths:
            from ..importing import read_files

            self._context.superseded.emit()
            read_files(self._context, paths, lambda entries: self._open_maps(entries, paths))

    def open_at_start(self, paths: Sequence[Path]) -> None:
        """Open files, and build their workspace while they are read."""
        self.open(paths)
        if paths:
            self._context.show_workspace("map")
            self._wait_for_quick_jobs()

    def _wait_for_quick_jobs(self) -> None:
        """So that the first frame shows the map. Slow work goes on with its progress showing."""
        loop, poll = QEventLoop(), QTimer(interval=2)
        jobs = [job for job in self._window.findChildren(Job) if job.running]

        def leave_when_done() -> None:
            if not any(job.running and job.elapsed < 2 for job in jobs):
                loop.quit()

        poll.timeout.connect(leave_when_done)
        poll.start()
        loop.exec()
        poll.stop()

    def open_copy(self, path: Path, then: Callable[[], object]) -> None:
        """Open a project that must not be saved over, such as an example. ``then`` shows it."""
        self._open_project(path, show_copy=then)

    def take_dropped(self, paths: Sequence[Path]) -> None:
        """Maps join a project that has content. Anything else is opened."""
        if self._document.has_content and not any(map(_is_project, paths)):
            from ..importing import read_files

            read_files(self._context, paths, lambda maps: self._document.add_maps("Import", maps))
        else:
            # After the drop has returned: a question would block the program it came from.
            QTimer.singleShot(0, self, lambda: self.open(paths))

    def _open_project(self, path: Path, show_copy: Callable[[], object] | None = None) -> None:
        stamp = _stamp(path)
        if stamp is None:
            forget_file(path)

        def show(project: Project) -> None:
            if not self.may_close():
                return
            if _stamp(path) != stamp:  # the answer was to save, to this very file
                self._open_project(path, show_copy)
                return
            self._stamp = stamp
            self._document.reset(project, None if show_copy else path.absolute(), source=path)
            if show_copy:
                show_copy()
                return
            remember_file(path)
            if project.study.aggregates:  # rather than the first participant's map
                self._document.show_map(project.study.aggregates[0].map_id)
            self._context.show_workspace(
                "models" if project.models and not project.entries else "map"
            )

        title = f"Opening {path.name}"
        self._context.superseded.emit()
        run_for_project(self._context, title, lambda monitor: placed_project(path, monitor), show)

    def _open_maps(self, entries: list[MapEntry], paths: Sequence[Path]) -> None:
        if self.may_close():
            self._document.reset(Project().with_maps(entries), source=paths[0])
            self._context.show_workspace("map")
            if len(paths) == 1:
                remember_file(paths[0])

    def fill_recent_menu(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(menu_text(path.name), partial(self.open, [path]))
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)

    # Saving

    def save(self) -> bool:
        """Whether the project was saved."""
        path = self._document.path
        if self._saving:  # or its own write would pass for someone else's
            return False
        if path is None:
            return self.save_as()
        if _stamp(path) not in (self._stamp, None):
            with self._holding():
                answer = dialogs.ask(
                    self._window,
                    f"“{path.name}” has changed on disk since you opened it.",
                    "Replacing it would lose those changes.",
                    ["Save a copy…", "Replace"],
                )
            if answer != "Replace":
                return answer is not None and self.save_as()
        return self._write(path)

    def save_as(self) -> bool:
        name = Path(self._document.title).stem
        with self._holding():
            path = dialogs.choose_save(self._window, "Save project", name, _PROJECTS)
        return path is not None and self._write(path.absolute())

    def _write(self, path: Path) -> bool:
        """Writes on a worker, and keeps the window painting until the answer is known."""
        if self._saving:
            return False
        project, errors = self._document.project, list[BaseException]()
        job, loop = Job(self), QEventLoop()
        job.start(lambda _: save_project(project, path), lambda _: None, None, errors.append)
        job.ended.connect(loop.quit)
        self._saving = True
        self._context.notify(f"Saving {path.name}…")
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        self._saving = False
        job.deleteLater()
        if errors:
            self._context.notify("Not saved.")
            self._context.show_error(errors[0])
            return False
        self._stamp = _stamp(path)
        self._document.mark_saved(project, path)
        remember_file(path)
        self._context.notify(f"Saved {path.name}.")
        return True

    # Leaving

    def may_close(self) -> bool:
        """Ask about anything that would be lost."""
        self._context.commit_typing()
        if self._saving or self._held:
            return False
        with self._holding():
            return self._ask_to_close()

    def _may_leave(self, describe: Callable[[], str]) -> bool:
        if not (work := describe()):
            return True
        if describe not in self._context.ways_to_keep:
            return bool(dialogs.ask(self._window, work, "It will be lost.", ["Discard"]))
        words, keep = self._context.ways_to_keep[describe]
        answer = dialogs.ask(self._window, work, "", [words, "Discard"])
        if answer == words:
            keep()
        return answer is not None

    def _ask_to_close(self) -> bool:
        if not all(map(self._may_leave, list(self._context.unfinished_work))):
            return False
        if not self._document.modified:
            return True
        answer = dialogs.ask(
            self._window,
            f"Save the changes to “{self._document.title}”?",
            "They will be lost if you don’t.",
            ["Save", "Don’t save"],
        )
        # A job's result may arrive during the save, and then needs one too.
        while answer == "Save" and self._document.modified:
            if not self.save():
                return False
        return answer is not None

    def finish(self) -> None:
        self._autosave.close()

    def offer_recovery(self) -> None:
        """Offer the work of a process that was killed. Cancel keeps it for the next start."""
        while recovery := claim_abandoned():
            origin, time = recovery.origin.file, recovery.saved_at
            answer = dialogs.ask(
                self._window,
                f"Recover the unsaved work on “{origin.name if origin else 'Untitled'}”?",
                f"FCM Studio did not close normally. This is from {time:%d %b, %H:%M}.",
                ["Recover", "Discard"],
            )
            if answer == "Discard":
                recovery.discard()
                recovery.lock.unlock()
                continue
            if answer:
                self._recover(recovery)
            else:
                recovery.lock.unlock()
            return

    def _recover(self, recovery: RecoveryCopy) -> None:
        """A copy that is not taken up stays for the next start."""
        origin, stamp = recovery.origin

        def show(project: Project) -> None:
            if not self.may_close():
                recovery.lock.unlock()
                return
            self._stamp = stamp
            self._autosave.adopt(recovery)
            self._document.reset(project, origin if stamp else None, origin, unsaved=True)

        self._context.superseded.emit()
        job = run_for_project(
            self._context, "Recovering your work", lambda _: load_project(recovery.copy), show
        )
        job.ended.connect(lambda how: None if how == "done" else recovery.lock.unlock())
