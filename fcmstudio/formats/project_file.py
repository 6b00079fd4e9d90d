"""The project file: readable, versioned JSON."""

import codecs
from pathlib import Path
from typing import Any

import msgspec

from ..engine.errors import FormatError
from ..project import Project
from .files import PathLike, read_bytes, write_bytes

SUFFIX = ".fcmproj"
FORMAT = "fcmstudio-project"
VERSION = 1


class _Header(msgspec.Struct):
    format: str = ""
    version: int = 0


class ProjectFile(msgspec.Struct):
    format: str
    version: int
    project: Project


def save_project(project: Project, path: PathLike) -> None:
    """Write a project. The old file stays whole unless the new one is complete."""
    content = msgspec.json.encode(ProjectFile(FORMAT, VERSION, project))
    write_bytes(path, msgspec.json.format(content, indent=1) + b"\n")


def load_project(path: PathLike) -> Project:
    """Read a project saved by this or an earlier version."""
    name = f"“{Path(path).name}”"
    content = read_bytes(path).removeprefix(codecs.BOM_UTF8)
    try:
        header = msgspec.json.decode(content, type=_Header)
        if header.format != FORMAT or header.version < 1:
            raise FormatError(f"{name} is not an FCM Studio project.")
        if header.version > VERSION:
            raise FormatError(
                f"{name} was saved by a newer FCM Studio (format {header.version}; this one reads "
                f"up to {VERSION}). Update FCM Studio to open it."
            )
        return msgspec.json.decode(content, type=ProjectFile).project.without_loose_ends()
    except msgspec.ValidationError as error:
        raise FormatError(f"{name} holds something it should not: {error}") from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise FormatError(f"{name} is damaged or incomplete: {error}") from error


def project_schema() -> dict[str, Any]:
    """The JSON schema of the project file."""
    return msgspec.json.schema(ProjectFile)
