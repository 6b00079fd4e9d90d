"""``fcmstudio [FILE...]``"""

import argparse
import builtins
import gc
import importlib
import os
import sys
from pathlib import Path

from fcmstudio import __version__

_SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def load_qt() -> None:
    """Without the hook for ``__feature__``, which reads the source of each later import."""
    gc.disable()  # imports make little garbage, and the window collects from a timer
    importlib.import_module("PySide6.QtCore")
    builtins.__import__ = vars(builtins).get("__orig_import__", builtins.__import__)


def main() -> int:
    parser = argparse.ArgumentParser("fcmstudio", description="Work with fuzzy cognitive maps.")
    parser.add_argument("files", nargs="*", type=Path, help="a project, or maps to open")
    parser.add_argument("--version", action="version", version=f"FCM Studio {__version__}")
    parser.add_argument(
        "--self-test", action="store_true", help="try every part in the real window, then exit"
    )
    # write_report starts the program with this, to paint in a process of its own.
    parser.add_argument("--paint-report", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    load_qt()
    if arguments.paint_report:
        from fcmstudio.gui.render.report.painter import serve

        gc.enable()
        serve()
        return 0
    if sys.platform == "linux" and not any(map(os.environ.get, _SCREEN_VARIABLES)):
        # Qt would abort, and blame its plug-ins.
        sys.exit("FCM Studio needs a screen, and DISPLAY is not set. On a server, use xvfb-run.")
    if arguments.self_test:
        if arguments.files:
            parser.error("--self-test takes no files")
        from fcmstudio.gui import self_test

        return self_test.run()

    from fcmstudio.gui.app import run

    return run(arguments.files)


if __name__ == "__main__":
    sys.exit(main())
