"""Telling a script which argument is of the wrong kind, before it fails somewhere deep inside."""

import inspect
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import wraps
from numbers import Integral
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin

from .errors import InvalidValueError

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_Class = TypeVar("_Class", bound=type)

# An array passes for a sequence, and a pandas series for a mapping.
_COMMON_KINDS: dict[Any, tuple[str, Callable[[Any], bool]]] = {
    NoneType: ("None", lambda value: value is None),
    int: ("a whole number", lambda value: isinstance(value, Integral)),
    bool: ("True or False", lambda value: getattr(value, "ndim", 0) == 0 and value in (0, 1)),
    str: ("text", lambda value: isinstance(value, str)),
    os.PathLike: ("a path", lambda value: isinstance(value, os.PathLike)),
    Mapping: ("a dict", lambda value: hasattr(value, "items")),
    Iterable: ("a list", lambda value: isinstance(value, Iterable)),
    Sequence: ("a list", lambda value: isinstance(value, Iterable)),
    tuple: ("a list", lambda value: isinstance(value, Iterable) and not isinstance(value, str)),
}


def check_kind(value: object, annotation: Any, name: str) -> None:
    """Refuse a value that does not fit. Floats and arrays are checked where they are used."""
    if _plainly_fits(value, annotation):
        return
    wanted = []
    for member in _members(annotation):
        kind = get_origin(member) or member
        if kind in _COMMON_KINDS:
            words, fits = _COMMON_KINDS[kind]
            if fits(value):
                _check_items(value, member, name)
                return
        elif _is_own_class(kind) and not isinstance(value, kind):
            words = f"{'an' if kind.__name__[0] in 'AEIOU' else 'a'} {kind.__name__}"
        else:
            return
        wanted.append(words)
    found = "None" if value is None else type(value).__name__
    raise InvalidValueError(f"“{name}” must be {' or '.join(wanted)}, not {found}.", name)


def _plainly_fits(value: object, annotation: Any) -> bool:
    """The usual cases, kept quick for calls that are made for each cell or label."""
    if type(value) is tuple and get_origin(annotation) is tuple:
        return tuple(map(type, value)) == get_args(annotation)
    return annotation in (object, type(value))


def _members(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def _check_items(value: object, annotation: Any, name: str) -> None:
    """Where a list or dict should hold our own objects or pairs. An iterator is not used up."""
    kinds = get_args(annotation)
    if not kinds or not isinstance(value, Collection):
        return
    if get_origin(annotation) is tuple and ... not in kinds:
        if len(value) != len(kinds):
            raise InvalidValueError(f"“{name}” needs {len(kinds)} values, not {value!r}.", name)
        for each, kind in zip(value, kinds, strict=True):
            check_kind(each, kind, name)
        return
    item = kinds[0 if ... in kinds else -1]
    pairs = get_origin(item) is tuple and get_args(item) != (float, float)
    if pairs or all(map(_is_own_class, _members(item))):
        for each in value.values() if isinstance(value, Mapping) else value:
            check_kind(each, item, name)


def _plain(value: Any, annotation: Any) -> Any:
    """A series as the dict that it stands for, and 2.0 as 2 where a whole number is wanted."""
    kinds = [get_origin(member) or member for member in _members(annotation)]
    if int in kinds and isinstance(value, float) and value.is_integer():
        return int(value)
    if Mapping in kinds and getattr(value, "ndim", 0) == 1 and hasattr(value, "items"):
        labelled = dict(value.items())
        if len(labelled) < len(value):
            raise InvalidValueError("A series has the same label twice.")
        if Iterable not in kinds or all(isinstance(label, str) for label in labelled):
            return labelled
    return value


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

    def accepted(name: str, given: Any) -> Any:
        annotation = annotations.get(name, Any)
        if _plainly_fits(given, annotation):
            return given
        check_kind(value := _plain(given, annotation), annotation, name)
        return value

    @wraps(function)
    def checked(*args: Any, **kwargs: Any) -> _Result:
        given: Any = *map(accepted, positional, args), *args[len(positional) :]
        return function(*given, **{name: accepted(name, each) for name, each in kwargs.items()})

    return checked


def checks_methods(kind: _Class) -> _Class:
    """A class whose ``__init__`` and public methods check their arguments."""
    for name, member in list(vars(kind).items()):
        if inspect.isfunction(member) and (name == "__init__" or not name.startswith("_")):
            setattr(kind, name, checks_arguments(member))
    return kind


def check_fields(record: object) -> None:
    """``check_kind`` on each field that the record's class declares."""
    for name, annotation in inspect.get_annotations(type(record)).items():
        check_kind(getattr(record, name), annotation, name)
