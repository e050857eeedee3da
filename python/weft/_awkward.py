"""Awkward's arrays. awkward is used only if the caller has imported it."""

import sys
from typing import Any

import numpy as np

from weft._arrays import Array, Offsets


def is_array(value: object) -> bool:
    ak = sys.modules.get("awkward")
    return ak is not None and isinstance(value, ak.Array)


def unpack(name: str, lists: Any) -> tuple[Array, Offsets]:
    """Returns the values and the offsets of an array of lists. The values are copied only if the
    lists do not lie end to end."""
    ak = sys.modules["awkward"]
    if lists.ndim != 2 or lists.fields:
        raise TypeError(f"{name} must be lists of numbers, or have offsets, but is {lists.type}")
    layout = lists.layout
    if not (isinstance(layout, ak.contents.ListOffsetArray) and layout.content.is_numpy):
        if ak.any(ak.is_none(lists, axis=0)) or ak.any(ak.is_none(lists, axis=1)):
            raise ValueError(f"{name} has None in it: drop it or fill it first")
        layout = ak.to_packed(ak.drop_none(lists)).layout
    if not (layout.is_list or layout.is_numpy):
        raise TypeError(f"{name} must be lists of numbers, but is {lists.type}")
    layout = layout.to_ListOffsetArray64(True)
    offsets = np.asarray(layout.offsets.data, np.int64)
    if not (layout.content.is_numpy or layout.content.is_unknown):
        raise TypeError(f"{name} must be lists of numbers of one type, but is {lists.type}")
    return ak.to_numpy(layout.content[:int(offsets[-1])]), offsets


def pack(values: Array, offsets: Offsets) -> Any:
    ak = sys.modules["awkward"]
    content = ak.contents.NumpyArray(values)
    return ak.Array(ak.contents.ListOffsetArray(ak.index.Index64(offsets), content))
