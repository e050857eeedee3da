"""Batches of strings."""

from collections.abc import Iterable, Mapping, Set
from typing import Any, TypeAlias

import numpy as np

from weft import _arrow, _awkward, _checks

Texts: TypeAlias = Iterable[str] | Iterable[bytes]
"""A list or another iterable of str or bytes, or a NumPy, Arrow or Awkward array of them."""


def list_of(name: str, texts: Any) -> list[Any]:
    """Returns a new list. The extension module checks its elements as it copies them."""
    if isinstance(texts, str | bytes | bytearray):
        raise TypeError(f"{name} must be a batch of strings: put a single one in a list")
    if _arrow.is_array(texts):
        return list(texts.to_pylist())
    if _awkward.is_array(texts) or isinstance(texts, np.ndarray):
        if texts.ndim != 1:
            raise ValueError(f"{name} must be 1-dimensional")
        return list(texts.tolist())
    if isinstance(texts, Mapping | Set) or not isinstance(texts, Iterable):
        raise _checks.wrong_type(name, "a sequence of strings", texts)
    return list(texts)


def lists_of(**batches: Texts | None) -> dict[str, list[Any] | None]:
    """Returns a list for each batch that is given. All must be as long as the first."""
    (first, texts), *others = batches.items()
    leading = list_of(first, texts)
    lists: dict[str, list[Any] | None] = {first: leading}
    for name, texts in others:
        own = lists[name] = None if texts is None else list_of(name, texts)
        if own is not None and len(own) != len(leading):
            raise ValueError(f"there are {len(leading)} {first}, but {len(own)} {name}")
    return lists
