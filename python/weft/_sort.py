"""Sorting within each segment of a batch."""

import itertools
import math
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from weft import _core
from weft._arrays import NUMBERS, Array, Offsets, expect_type, in_place
from weft._batch import Lists, batch_of, checked_offsets, is_lists, slices
from weft._device import executor_for


@overload
def sort(keys: Array, offsets: ArrayLike, values: Array | None = None, *,
         threads: int | None = None, device: str = "cpu") -> None: ...


@overload
def sort(keys: Lists, *, values: Lists = None, threads: int | None = None,
         device: str = "cpu") -> Any: ...


def sort(keys: Any, offsets: ArrayLike | None = None, values: Any = None, *,
         threads: int | None = None, device: str = "cpu") -> Any:
    """Sorts each segment of a batch, in ascending order.

    NumPy arrays are sorted in place, and are never converted: an array that cannot be sorted where
    it is raises an exception. Arrow and Awkward arrays are immutable, so for them the call returns
    the sorted keys, or the keys and the values, as new arrays.

    Args:
        keys: Integers or floats of 32 or 64 bits. -0 comes before +0, and NaNs come last.
        offsets: Segment i is `keys[offsets[i]:offsets[i + 1]]`. A list array has its own.
        values: An element or a row for each key, which moves with it. Equal keys keep their order.
    """
    executor = executor_for(threads, device)
    if offsets is None:
        return _sorted_lists(executor, keys, values)
    keys = _keys_in_place(keys)
    edges = checked_offsets(offsets, len(keys))
    arrays = {"keys": keys, "offsets": edges}
    if values is not None:
        values = arrays["values"] = _values_in_place(values, len(keys))
    for one, other in itertools.combinations(arrays, 2):
        if np.may_share_memory(arrays[one], arrays[other]):
            raise ValueError(f"{one} and {other} must not overlap")
    _sort(executor, keys, edges, values)
    return None


@overload
def argsort(keys: ArrayLike, offsets: ArrayLike, *, threads: int | None = None,
            device: str = "cpu") -> NDArray[np.int64]: ...


@overload
def argsort(keys: Lists, *, threads: int | None = None, device: str = "cpu") -> Any: ...


def argsort(keys: Any, offsets: ArrayLike | None = None, *, threads: int | None = None,
            device: str = "cpu") -> Any:
    """Returns the indexes that would sort each segment. Equal keys keep their order.

    For values and offsets, they count from the start of `keys`, so `keys[indexes]` is sorted. For a
    list array they count from the start of each list, as those of `awkward.argsort` do. The order
    is that of `sort`.
    """
    executor = executor_for(threads, device)
    batch = batch_of("keys", keys, offsets)
    expect_type("keys", batch.values.dtype, NUMBERS)
    indexes = np.empty(len(batch.values), np.int64)
    for part in slices(executor, batch.offsets):
        _core.argsort(executor, batch.values, batch.offsets[part], indexes)
    if batch.lists is not None:
        indexes -= np.repeat(batch.offsets[:-1], np.diff(batch.offsets))
    return batch.like(indexes)


def _keys_in_place(given: object) -> Array:
    keys = in_place("keys", given)
    if keys.ndim != 1:
        raise ValueError(f"keys must be 1-dimensional, but its shape is {keys.shape}")
    if not (keys.dtype.isnative and keys.flags.aligned):
        raise ValueError("keys must be aligned and in native byte order, to be sorted in place")
    expect_type("keys", keys.dtype, NUMBERS)
    return keys


def _values_in_place(given: object, count: int) -> Array:
    values = in_place("values", given)
    if values.shape[:1] != (count,):
        raise ValueError(f"there are {count} keys, but the shape of values is {values.shape}")
    if values.dtype.hasobject:
        raise TypeError("values cannot hold Python objects: index them with the result of argsort")
    return values


def _sorted_lists(executor: _core.Executor, keys: object, values: object) -> Any:
    batch = batch_of("keys", keys, None)
    expect_type("keys", batch.values.dtype, NUMBERS)
    sorted_keys = batch.values.copy()
    if values is None:
        _sort(executor, sorted_keys, batch.offsets, None)
        return batch.like(sorted_keys)
    if not is_lists(values):
        raise TypeError("values must be an Arrow or Awkward array, since keys is one")
    other = batch_of("values", values, None)
    if not np.array_equal(other.offsets, batch.offsets):
        raise ValueError("the lists of values must be as long as those of keys")
    sorted_values = other.values.copy()
    _sort(executor, sorted_keys, batch.offsets, sorted_values)
    return batch.like(sorted_keys), other.like(sorted_values)


def _sort(executor: _core.Executor, keys: Array, offsets: Offsets, values: Array | None) -> None:
    for part in slices(executor, offsets):
        if values is None:
            _core.sort(executor, keys, offsets[part])
        else:
            _core.sort_pairs(executor, keys, offsets[part], _rows_of_bytes(values))


def _rows_of_bytes(values: Array) -> Array:
    width = values.itemsize * math.prod(values.shape[1:])
    return values.reshape(-1).view(np.uint8).reshape(len(values), width)
