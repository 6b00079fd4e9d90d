"""Telling a script which argument is of the wrong kind, before it fails somewhere deep inside."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin

from .errors import InvalidValueError

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

# An array passes for a sequence, and a pandas series for a mapping.
_COMMON_KINDS: dict[Any, tuple[str, Callable[[Any], bool]]] = {
    NoneType: ("None", lambda value: value is None),
    str: ("text", lambda value: isinstance(value, str)),
    os.PathLike: ("a path", lambda value: isinstance(value, os.PathLike)),
    Mapping: ("a dict", lambda value: hasattr(value, "items")),
    Iterable: ("a list", lambda value: isinstance(value, Iterable)),
    Sequence: ("a list", lambda value: isinstance(value, Iterable)),
}


def check_kind(value: object, annotation: Any, name: str) -> None:
    """Refuse a value that does not fit. Numbers and arrays are checked where they are used."""
    is_union = get_origin(annotation) in (Union, UnionType)
    wanted = []
    for member in get_args(annotation) if is_union else [annotation]:
        kind = get_origin(member) or member
        if kind in _COMMON_KINDS:
            words, fits = _COMMON_KINDS[kind]
            if fits(value):
                return
        elif _is_own_class(kind) and not isinstance(value, kind):
            words = f"{'an' if kind.__name__[0] in 'AEIOU' else 'a'} {kind.__name__}"
        else:
            return
        wanted.append(words)
    found = "None" if value is None else type(value).__name__
    raise InvalidValueError(f"“{name}” must be {' or '.join(wanted)}, not {found}.", name)


def _is_own_class(kind: Any) -> bool:
    return isinstance(kind, type) and kind.__module__.startswith("fcmstudio.")


def checks_arguments(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """``function``, with ``check_kind`` on each argument that has a name of its own."""
    named = [
        each
        for each in inspect.signature(function).parameters.values()
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    ]
    positional = [each.name for each in named if each.kind is each.POSITIONAL_OR_KEYWORD]
    annotations = {each.name: each.annotation for each in named}

    @wraps(function)
    def checked(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        for name, value in (*zip(positional, args, strict=False), *kwargs.items()):
            if name in annotations:
                check_kind(value, annotations[name], name)
        return function(*args, **kwargs)

    return checked
