"""Runs first in the frozen program, so that a browser it opens does not load our libraries."""

import os

if "LD_LIBRARY_PATH" in os.environ:
    os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    # Makes the copy of ourselves that paints a report set the path up again.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
