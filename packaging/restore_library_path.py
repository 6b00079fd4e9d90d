"""Runs first in the frozen program, so that a browser it opens does not load our libraries."""

import os

if "LD_LIBRARY_PATH" in os.environ:
    os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
