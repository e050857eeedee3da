"""Totals and running totals within each segment of a batch."""

from typing import Any, Literal, TypeAlias, get_args, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from weft import _checks, _core
from weft._arrays import NUMBERS, Array, DType, expect_type
from weft._batch import Lists, batch_of, slices
from weft._device import executor_for

Operator: TypeAlias = Literal["sum", "min", "max"]

# Values that must be converted are taken a few at a time, so that their copy stays in the cache.
_CONVERTED_FOR_A_THREAD = 1 << 18


def reduce(values: ArrayLike | Lists, offsets: ArrayLike | None = None, op: Operator = "sum", *,
           dtype: DTypeLike | None = None, threads: int | None = None,
           device: str = "cpu") -> Array:
    """Returns a NumPy array with the sum, the minimum or the maximum of each segment.

    "min" and "max" skip NaNs. An empty segment gives 0 for "sum", the type's highest value for
    "min", and its lowest for "max". For floats those are the infinities.

    Args:
        values: Integers or floats of 32 or 64 bits. "sum" also takes narrower integers, and bools.
        offsets: Segment i is `values[offsets[i]:offsets[i + 1]]`. A list array has its own.
        dtype: The type to compute in. By default it is that of the values, except that integers
            are summed in 64 bits, as NumPy sums them. A sum of integers wraps around.
    """
    executor = executor_for(threads, device)
    batch = batch_of("values", values, offsets)
    totals = np.empty(len(batch), _result_type(batch.values.dtype, op, dtype))
    converts = totals.dtype != batch.values.dtype
    for part in slices(executor, batch.offsets, _CONVERTED_FOR_A_THREAD if converts else None):
        numbers, edges = batch.values, batch.offsets[part]
        if converts:
            numbers, edges = numbers[edges[0]:edges[-1]].astype(totals.dtype), edges - edges[0]
        _core.reduce(executor, numbers, edges, op, totals[part.start:part.stop - 1])
    return totals


@overload
def scan(values: ArrayLike, offsets: ArrayLike, op: Operator = "sum", *, exclusive: bool = False,
         dtype: DTypeLike | None = None, threads: int | None = None,
         device: str = "cpu") -> Array: ...


@overload
def scan(values: Lists, *, op: Operator = "sum", exclusive: bool = False,
         dtype: DTypeLike | None = None, threads: int | None = None,
         device: str = "cpu") -> Any: ...


def scan(values: Any, offsets: ArrayLike | None = None, op: Operator = "sum", *,
         exclusive: bool = False, dtype: DTypeLike | None = None, threads: int | None = None,
         device: str = "cpu") -> Any:
    """Returns each segment's running sums, minima or maxima, laid out like the values.

    With `exclusive`, each result leaves out its own value. The other arguments are as for `reduce`.
    """
    executor = executor_for(threads, device)
    exclusive = _checks.flag("exclusive", exclusive)
    batch = batch_of("values", values, offsets)
    totals = np.empty(len(batch.values), _result_type(batch.values.dtype, op, dtype))
    for part in slices(executor, batch.offsets):
        numbers, edges = batch.values, batch.offsets[part]
        if totals.dtype != numbers.dtype:
            totals[edges[0]:edges[-1]] = numbers[edges[0]:edges[-1]]
            numbers = totals
        _core.scan(executor, numbers, edges, op, exclusive, totals)
    return batch.like(totals)


def _result_type(own: DType, op: str, given: DTypeLike | None) -> DType:
    _checks.one_of("op", op, get_args(Operator))
    if given is not None:
        result = np.dtype(given)
        expect_type("dtype", result, NUMBERS)
        if not np.can_cast(own, result):
            raise TypeError(f"values of {own} do not all fit in {result}")
        return result
    if op == "sum" and own.kind in "biu":
        return np.dtype(np.uint64 if own.kind == "u" else np.int64)
    expect_type("values", own, NUMBERS)
    return own
