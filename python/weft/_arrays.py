"""Checks of NumPy arrays, and the conversions that lose nothing."""

from collections.abc import Collection
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from weft import _checks

Array: TypeAlias = NDArray[Any]
Offsets: TypeAlias = NDArray[np.int64]
DType: TypeAlias = np.dtype[Any]

REALS: tuple[DType, ...] = (np.dtype(np.float32), np.dtype(np.float64))
COMPLEXES: tuple[DType, ...] = (np.dtype(np.complex64), np.dtype(np.complex128))
NUMBERS: tuple[DType, ...] = (*map(np.dtype, ("int32", "uint32", "int64", "uint64")), *REALS)


def array_of(name: str, value: object, dimensions: int = 1) -> Array:
    """Returns an array that the library can read. It is a copy only if the value is not contiguous,
    aligned and in this machine's byte order."""
    _refuse_masked(name, value)
    array = np.asarray(value)
    if array.ndim != dimensions:
        raise ValueError(f"{name} must be {dimensions}-dimensional, but its shape is {array.shape}")
    if array.flags.c_contiguous and array.flags.aligned and array.dtype.isnative:
        return array
    return array.astype(array.dtype.newbyteorder("="), order="C")


def integers_of(name: str, value: object, dimensions: int = 1) -> NDArray[np.int64]:
    """Returns sizes or offsets, none of which may be negative."""
    array = array_of(name, value, dimensions)
    if array.size > 0 and array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    integers = array.astype(np.int64, copy=False)
    if array.size > 0 and integers.min() < 0:
        raise ValueError(f"{name} cannot include {array.flat[integers.argmin()]}")
    return integers


def offsets_from(lengths: Array) -> Offsets:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def expect_type(name: str, dtype: DType, allowed: Collection[DType]) -> None:
    if dtype not in allowed:
        *others, last = map(str, allowed)
        raise TypeError(f"{name} must be of {', '.join(others)} or {last}, not {dtype}")


def in_place(name: str, value: object) -> Array:
    """Returns an array that the library can write to. It is never a copy."""
    _refuse_masked(name, value)
    if not isinstance(value, np.ndarray):
        raise _checks.wrong_type(name, "a NumPy array, to be sorted in place", value)
    for is_so, wanted in ((value.flags.writeable, "writeable"),
                          (value.flags.c_contiguous, "contiguous")):
        if not is_so:
            raise ValueError(f"{name} must be {wanted}, to be sorted in place")
    return np.asarray(value)


def _refuse_masked(name: str, value: object) -> None:
    if type(value) is not np.ndarray and isinstance(value, np.ma.MaskedArray):
        raise TypeError(f"{name} cannot be a masked array, since its mask would be ignored")
