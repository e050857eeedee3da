"""Checks of single arguments. Each returns its argument as a plain Python value."""

import numbers
import operator
import os
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np

Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]

_T = TypeVar("_T")


def wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def integer(name: str, value: Any, least: int = 0, most: int = 2**31 - 1) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise wrong_type(name, "an integer", value)
    number = operator.index(value)
    if not least <= number <= most:
        bound = f"at least {least}" if number < least else f"at most {most}"
        raise ValueError(f"{name} must be {bound}, not {number}")
    return number


def real(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise wrong_type(name, "a number", value)
    return float(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise wrong_type(name, "True or False", value)
    return bool(value)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong_type(name, "a str", value)
    value.encode()  # It raises an exception at a lone surrogate.
    return str(value)


def one_of(name: str, value: object, choices: Sequence[str]) -> str:
    if text(name, value) not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return str(value)


def path(value: Path) -> bytes:
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise ValueError("a path cannot hold a null byte")
    # The library would take "-" for a standard stream.
    return b"./-" if encoded == b"-" else encoded


def existing_path(value: Path) -> bytes:
    """Raises the usual OSError if there is no such file."""
    encoded = path(value)
    os.stat(value)
    return encoded


def optional(check: Callable[[str, Any], _T], **arguments: object) -> dict[str, _T | None]:
    """Applies a check to each of the arguments that is not None."""
    return {name: None if value is None else check(name, value)
            for name, value in arguments.items()}
