"""``fcmstudio [FILE...]``"""

import argparse
import sys
from pathlib import Path

from fcmstudio import __version__


def main() -> int:
    parser = argparse.ArgumentParser("fcmstudio", description="Work with fuzzy cognitive maps.")
    parser.add_argument("files", nargs="*", type=Path, help="a project, or maps to open")
    parser.add_argument("--version", action="version", version=f"FCM Studio {__version__}")
    arguments = parser.parse_args()

    from fcmstudio.gui.app import run

    return run(arguments.files)


if __name__ == "__main__":
    sys.exit(main())
