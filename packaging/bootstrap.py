"""Set up and start FCM Studio from a checkout, with nothing but Python 3.11 or later.

python3 packaging/bootstrap.py run [FILE...]   open the application
python3 packaging/bootstrap.py test            run every check
python3 packaging/bootstrap.py oldest          run the tests on the oldest versions admitted
python3 packaging/bootstrap.py bench [NAME...] print the benchmarks beside their baselines
python3 packaging/bootstrap.py build           make the wheel and the one-folder program in dist/
"""

from __future__ import annotations  # lets an old Python reach the message that it is too old

import argparse
import ctypes
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
ENVIRONMENT, OLDEST = ROOT / ".venv", ROOT / ".venv-oldest"
INTERPRETER = "Scripts/python.exe" if os.name == "nt" else "bin/python"
PYTHON = ENVIRONMENT / INTERPRETER
PIP = ("-m", "pip", "--quiet", "--disable-pip-version-check")
# Building NumPy or Qt from source would take long, and then fail for want of a compiler.
INSTALL = (*PIP, "install", "--only-binary=:all:")
LINUX = sys.platform == "linux"

# What Qt loads on Linux, and the Debian package that has it.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
TEST_PROGRAMS = {"xvfb-run": "xvfb", "xauth": "xauth"}


def call(*command: str | Path, folder: Path = ROOT, **variables: str) -> None:
    # Packages on the caller's PYTHONPATH would stand in for the pinned ones.
    environment = {**os.environ, "PYTHONPATH": str(ROOT), **variables}
    status = subprocess.call(list(map(str, command)), cwd=folder, env=environment)
    if status:
        sys.exit(status)


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def ensure_system_packages(programs: dict[str, str]) -> None:
    if sys.platform != "linux":
        return
    missing = {name: package for name, package in LIBRARIES.items() if not can_load(name)}
    missing |= {name: package for name, package in programs.items() if not shutil.which(name)}
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing["a font"] = "fonts-dejavu-core"
    if subprocess.run([sys.executable, "-c", "import ensurepip"], capture_output=True).returncode:
        missing["Python's venv"] = f"python{sys.version_info[0]}.{sys.version_info[1]}-venv"
    if not missing:
        return
    if not shutil.which("apt-get"):
        sys.exit(f"Install these with your system's package manager: {', '.join(missing)}")
    install = ["apt-get", "install", "-y", "--no-install-recommends", *missing.values()]
    prefix = [] if os.geteuid() == 0 else ["sudo"]
    question = (
        f"These system packages are needed: {' '.join(missing.values())}\nInstall them? [y/N] "
    )
    unattended = bool(os.environ.get("CI"))
    if prefix and not (unattended or (sys.stdin.isatty() and input(question).lower()[:1] == "y")):
        sys.exit(f"Run this, then try again: sudo apt-get update && sudo {' '.join(install)}")
    call(*prefix, "apt-get", "update")
    call(*prefix, *install, DEBIAN_FRONTEND="noninteractive")


def dependencies() -> list[str]:
    import tomllib  # an older Python must reach its message

    return list(
        tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    )


def install(group: str, pins: Path) -> None:
    """The pinned versions where this system has their wheels, and otherwise the nearest."""

    def succeeds(*wanted: str | Path) -> bool:
        environment = {**os.environ, "PYTHONPATH": ""}
        return not subprocess.call(list(map(str, [PYTHON, *INSTALL, *wanted])), env=environment)

    if group == "bench":
        # The peers ask for old versions of what we use, and for much that they do not need.
        call(PYTHON, *PIP, "install", "--no-deps", "--requirement", pins)
    elif not succeeds("--requirement", pins):
        print("The pinned versions cannot be installed here. Trying others that fit.", flush=True)
        unpinned = re.sub(r"==[\w.]+(?=;|$)", "", pins.read_text(), flags=re.M).splitlines()
        if not succeeds(*(dependencies() if group == "run" else unpinned)):
            sys.exit(
                f"A package named above could not be installed for Python "
                f"{platform.python_version()} on {platform.system()} {platform.machine()}. "
                "FCM Studio needs a network for its first start, and a 64-bit Python for which "
                "its packages have wheels: 3.11 to 3.14 have. On Windows on Arm, use the x64 "
                "Python. Delete .venv after changing Python."
            )


def ensure_python_packages(*groups: str) -> None:
    """Install each list of pinned versions, unless that very list is in already."""
    ready = ENVIRONMENT / "ready"  # holds the place, since an environment cannot be moved
    if not (PYTHON.exists() and ready.exists() and ready.read_bytes() == bytes(ROOT)):
        call(sys.executable, "-m", "venv", "--clear", ENVIRONMENT)
        ready.write_bytes(bytes(ROOT))
    for group in groups:
        pins, stamp = HERE / f"requirements-{group}.txt", ENVIRONMENT / f"installed-{group}"
        digest = hashlib.sha256(pins.read_bytes()).hexdigest()
        if not stamp.exists() or stamp.read_text() != digest:
            print(f"Installing the packages in {pins.name}", flush=True)
            install(group, pins)
            stamp.write_text(digest)


def compile_source() -> None:
    """Where Python is told not to keep bytecode, every start would compile the source again."""
    subprocess.call([PYTHON, "-m", "compileall", "-qq", ROOT / "fcmstudio"])


def run(arguments: list[str]) -> None:
    ensure_system_packages({})
    ensure_python_packages("run")
    compile_source()
    call(PYTHON, "-P", "-m", "fcmstudio", *arguments, folder=Path.cwd())


def self_test(*program: str | Path) -> None:
    if LINUX:
        screen = "xvfb-run", "--auto-servernum", "--server-args=-screen 0 1366x768x24"
        call(*screen, *program, "--self-test", QT_QPA_PLATFORM="xcb")
    else:
        call(*program, "--self-test")


def test(arguments: list[str]) -> None:
    ensure_system_packages(TEST_PROGRAMS)
    ensure_python_packages("run", "test")
    call(PYTHON, "-m", "ruff", "check", ".")
    call(PYTHON, "-m", "ruff", "format", "--check", ".")
    call(PYTHON.with_name("lint-imports"))
    with ThreadPoolExecutor() as other_core:
        types = other_core.submit(call, PYTHON, "-m", "mypy", "--platform=linux")
        compile_source()
        self_test(PYTHON, "-m", "fcmstudio")
    types.result()
    call(PYTHON, "-m", "pytest", "--numprocesses=2", *arguments, QT_QPA_PLATFORM="offscreen")


def oldest(arguments: list[str]) -> None:
    if sys.version_info[:2] != (3, 11):
        sys.exit("Run this with Python 3.11, the oldest that is admitted.")
    ensure_system_packages({})
    call(sys.executable, "-m", "venv", OLDEST)
    python, lowest = OLDEST / INTERPRETER, [each.replace(">=", "==") for each in dependencies()]
    tools = "pytest", "pytest-qt", "pytest-xdist", "hypothesis", "pandas"
    call(python, *INSTALL, *lowest, *tools, "--constraint", HERE / "requirements-test.txt")
    call(python, "-m", "pytest", "--numprocesses=2", *arguments, QT_QPA_PLATFORM="offscreen")


def bench(arguments: list[str]) -> None:
    ensure_system_packages({})
    ensure_python_packages("run", "test", "bench")
    call(PYTHON, "-m", "tests.benchmarks", *arguments)


def build(arguments: list[str]) -> None:
    ensure_system_packages({"objdump": "binutils", **TEST_PROGRAMS})
    ensure_python_packages("run", "build")
    call(PYTHON, *PIP, "wheel", "--no-deps", "--wheel-dir", "dist", ".")
    call(PYTHON, "-m", "PyInstaller", "--noconfirm", *arguments, HERE / "fcmstudio.spec")
    self_test(ROOT / "dist" / "fcmstudio" / "fcmstudio")


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("FCM Studio needs Python 3.11 or later.")
    tasks = {task.__name__: task for task in (run, test, oldest, bench, build)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=tasks)
    try:
        tasks[parser.parse_args(sys.argv[1:2]).task](sys.argv[2:])
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
