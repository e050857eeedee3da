"""Arrow's arrays. pyarrow is used only if the caller has imported it."""

import sys
from typing import Any

import numpy as np

from weft._arrays import Array, Offsets, offsets_from


def is_array(value: object) -> bool:
    pa = sys.modules.get("pyarrow")
    return pa is not None and isinstance(value, pa.Array | pa.ChunkedArray)


def unpack(name: str, lists: Any) -> tuple[Array, Offsets]:
    """Returns the values and the offsets of a list array. Only chunks are copied, to join them."""
    pa = sys.modules["pyarrow"]
    if not isinstance(lists.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        raise TypeError(f"{name} must be an array of lists, or have offsets, but is {lists.type}")
    refuse_nulls(name, lists)
    if isinstance(lists, pa.ChunkedArray):
        parts = [unpack(name, chunk) for chunk in lists.chunks or [pa.array([], lists.type)]]
        if len(parts) == 1:
            return parts[0]
        return (np.concatenate([values for values, _ in parts]),
                offsets_from(np.concatenate([np.diff(offsets) for _, offsets in parts])))
    if len(lists) == 0:  # its buffer of offsets may be missing
        return _numbers(name, pa.array([], lists.type.value_type)), np.zeros(1, np.int64)
    if isinstance(lists.type, pa.FixedSizeListType):
        offsets = np.arange(len(lists) + 1) * lists.type.list_size
    else:
        offsets = lists.offsets.to_numpy().astype(np.int64, copy=False)
    return _numbers(name, lists.flatten()), offsets - offsets[0] if offsets[0] else offsets


def pack(like: Any, values: Array, offsets: Offsets) -> Any:
    """Returns a list array, which is chunked if `like` is. Its offsets have 32 bits if those of
    `like` do, and if they fit."""
    pa = sys.modules["pyarrow"]
    if values.dtype.kind == "c":
        content = pa.FixedSizeListArray.from_arrays(pa.array(values.view(values.real.dtype)), 2)
    else:
        content = pa.array(values)
    if isinstance(like.type, pa.LargeListType) or offsets[-1] >= 2**31:
        lists = pa.LargeListArray.from_arrays(offsets, content)
    else:
        lists = pa.ListArray.from_arrays(offsets.astype(np.int32), content)
    return pa.chunked_array([lists]) if isinstance(like, pa.ChunkedArray) else lists


def _numbers(name: str, content: Any) -> Array:
    """Arrow has no complex numbers, so a fixed-size list of two floats stands for one."""
    pa = sys.modules["pyarrow"]
    refuse_nulls(name, content)
    kind = content.type
    if kind in (pa.list_(pa.float32(), 2), pa.list_(pa.float64(), 2)):
        parts = _numbers(name, content.flatten())
        return parts.view(np.result_type(parts.dtype, np.complex64))
    if not (pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind)):
        raise TypeError(f"{name} must hold lists of numbers, not of {kind}")
    return np.asarray(content.to_numpy(zero_copy_only=False))


def refuse_nulls(name: str, array: Any) -> None:
    if array.null_count > 0:
        raise ValueError(f"{name} has nulls: drop them or fill them first")
