"""Ragged batches, from any of the libraries that hold them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from weft import _arrow, _awkward, _checks, _core
from weft._arrays import Array, Offsets, array_of, integers_of

Lists: TypeAlias = Any
"""An Arrow list array, or an Awkward array of lists."""

# A slice takes each thread some tens of milliseconds. Its indexes must fit in 32 bits.
_VALUES_FOR_A_THREAD = 1 << 23
_MAX_VALUES_IN_A_SLICE = 1 << 31


@dataclass(frozen=True)
class Batch:
    """Values, and valid offsets that cover them all."""

    values: Array
    offsets: Offsets
    lists: Lists = None
    """The list array that they come from, if any."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def like(self, values: Array, offsets: Offsets | None = None) -> Any:
        """Returns results in the caller's form: a list array, or else the values. Offsets are given
        if they differ from the batch's, and are then returned too."""
        if self.lists is None:
            return values if offsets is None else (values, offsets)
        offsets = self.offsets if offsets is None else offsets
        if _arrow.is_array(self.lists):
            return _arrow.pack(self.lists, values, offsets)
        return _awkward.pack(values, offsets)


def is_lists(value: object) -> bool:
    return _arrow.is_array(value) or _awkward.is_array(value)


def batch_of(name: str, values: object, offsets: object) -> Batch:
    """Takes values and offsets, or a list array and None."""
    if offsets is not None:
        if is_lists(values) and isinstance(offsets, str):
            raise TypeError(f"{offsets!r} is in the place of offsets: give it by its keyword")
        if _arrow.is_array(values):
            _arrow.refuse_nulls(name, values)
        flat = array_of(name, values)
        return Batch(flat, checked_offsets(offsets, len(flat)))
    if not is_lists(values):
        raise _checks.wrong_type(f"without offsets, {name}", "an Arrow or Awkward array", values)
    flat, edges = (_arrow if _arrow.is_array(values) else _awkward).unpack(name, values)
    return Batch(array_of(name, flat), checked_offsets(edges, len(flat)), values)


def checked_offsets(given: object, size: int) -> Offsets:
    offsets = integers_of("offsets", given)
    falls = offsets[1:] < offsets[:-1]
    if falls.any():
        at = falls.argmax() + 1
        raise ValueError(f"offsets[{at}] is {offsets[at]}, which is less than the one before it")
    if len(offsets) == 0 or offsets[0] != 0 or offsets[-1] != size:
        fault = f"run from {offsets[0]} to {offsets[-1]}" if len(offsets) else "are empty"
        raise ValueError(f"offsets must run from 0 to {size}, the number of values, but {fault}")
    return offsets


def slices(executor: _core.Executor, offsets: Offsets,
           values_for_a_thread: int | None = None) -> Iterator[slice]:
    """Cuts a batch between its items, so that Python can handle signals between the library's
    calls. Each slice selects the offsets of some items, with the one that ends the last."""
    size = (values_for_a_thread or _VALUES_FOR_A_THREAD) * executor.threads
    size = min(size, _MAX_VALUES_IN_A_SLICE)
    first = 0
    while first < len(offsets) - 1:
        fitting = int(np.searchsorted(offsets, offsets[first] + size, "right")) - 1
        end = max(min(fitting, first + size), first + 1)
        yield slice(first, end + 1)
        first = end
