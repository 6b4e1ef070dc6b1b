"""Check raw settings against their types, and say in plain words where they are wrong."""

import difflib
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, get_args

from pydantic import TypeAdapter, ValidationError

from conceptbag.errors import ConfigError

Settings = TypeVar("Settings")

_UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def validate(kind: type[Settings], raw: Any, place: str) -> Settings:
    try:
        return _adapter(kind).validate_python(raw)
    except ValidationError as error:
        raise ConfigError(_describe(error.errors(), kind, place)) from None


def unknown_key(place: str, key: object, known: Iterable[str]) -> str:
    known = list(known)
    close = difflib.get_close_matches(str(key), known, n=1)
    hint = f'Did you mean "{close[0]}"?' if close else f"The keys there are: {', '.join(known)}."
    return f"{place + '.' if place else ''}{key} is an unknown key. {hint}"


def _children(kind: Any) -> dict[str, Any]:
    """The keys of a settings type, or of the one inside a union or a list."""
    if is_dataclass(kind):
        return {field.name: field.type for field in fields(kind)}
    if hasattr(kind, "model_fields"):
        return {name: field.annotation for name, field in kind.model_fields.items()}
    return next(filter(None, map(_children, get_args(kind))), {})


def _walk(kind: Any, place: str, steps: Iterable[int | str]) -> tuple[Any, str]:
    """Follow an error's location, past the steps that only name a branch of a union."""
    for step in steps:
        if isinstance(step, int):
            place += f"[{step}]"
        elif step in _children(kind):
            kind, place = _children(kind)[step], f"{place}.{step}"
    return kind, place


def _describe(errors: list[Any], root: Any, root_place: str) -> str:
    for error in errors:
        if error["type"] in _UNKNOWN_KEY:
            kind, place = _walk(root, root_place, error["loc"][:-1])
            return unknown_key(place, error["loc"][-1], _children(kind))
    places = [_walk(root, root_place, error["loc"])[1] for error in errors]
    place, first = places[0], errors[0]
    if first["type"] == "missing":
        return f"{place} is missing."
    if first["type"] == "value_error":
        return f"{place}: {str(first['ctx']['error']).rstrip('.')}."
    if first["type"] in ("dataclass_type", "model_type"):
        return f"{place} is {first['input']!r}, but should be keys with values."
    expected = [
        error["msg"].removeprefix("Input should be ")
        for error, error_place in zip(errors, places, strict=True)
        if error_place == place
    ]
    return f"{place} is {first['input']!r}, but should be {', or '.join(expected)}."
