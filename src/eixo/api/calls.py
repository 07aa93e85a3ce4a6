"""A call written back as source code, for the report to say how it was made."""

import json
import os
from collections.abc import Callable, Mapping
from functools import cache
from inspect import Parameter, signature
from pathlib import PurePath

import numpy as np

MOST_SPELLED_OUT = 200
PATHS = ("data", "matrix", "path", "folder")


def written_call(name: str, function: Callable[..., object], given: Mapping[str, object]) -> str:
    """With the arguments that are not at their defaults. A table stands as its argument's name."""
    arguments = []
    for key, parameter in _parameters(function).items():
        value, default = given.get(key, parameter.default), parameter.default
        if parameter.kind is Parameter.VAR_KEYWORD and isinstance(value, dict):
            arguments += [written_keywords(value)] if value else []
        elif key in PATHS:
            is_path = isinstance(value, str | os.PathLike)
            arguments.append(_literal(portable(value)) or key if is_path else key)
        elif key == "annotations" and isinstance(value, str | os.PathLike):
            arguments.append(f"{key}={_literal(portable(value))}")
        elif key != "self" and not (type(value) is type(default) and value == default):
            arguments.append(f"{key}={_literal(value) or key}")
    return f"{name}({', '.join(arguments)})"


def written_keywords(given: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={_literal(value) or name}" for name, value in given.items())


def portable(path: object) -> str:
    """As it was typed, unless that would tell a reader of the author's own folders."""
    typed = PurePath(str(path))
    return typed.name if typed.anchor or str(typed).startswith(("~", "..")) else str(path)


@cache
def _parameters(function: Callable[..., object]) -> Mapping[str, Parameter]:
    return signature(function).parameters


def _literal(value: object) -> str | None:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if value is None or isinstance(value, int | float | range):
        return repr(value)
    if not isinstance(value, list | tuple | dict) or len(value) > MOST_SPELLED_OUT:
        return None
    items = [_literal(item) for item in value]
    if isinstance(value, dict):
        pairs = zip(items, map(_literal, value.values()), strict=True)
        items = [key and item and f"{key}: {item}" for key, item in pairs]
    joined = ", ".join(filter(None, items))
    if None in items:
        return None
    return f"{{{joined}}}" if isinstance(value, dict) else f"[{joined}]"
