"""Products of matrices of different shapes."""

from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from weft import _checks, _core
from weft._arrays import REALS, Array, Offsets, array_of, expect_type, integers_of, offsets_from
from weft._batch import Batch, Lists, batch_of, is_lists, slices
from weft._device import executor_for

_MAX_SIDE = 2**31 - 1
# Work is counted in units of this many multiply-adds, which take about as long as one key's sort.
_MULTIPLY_ADDS_IN_A_UNIT = 128


@overload
def gemm(a: Array, b: Array, shapes: ArrayLike, *, alpha: float = 1, beta: float | None = None,
         c: Array | None = None, threads: int | None = None,
         device: str = "cpu") -> tuple[Array, Offsets]: ...


@overload
def gemm(a: Lists, b: Lists, shapes: ArrayLike, *, alpha: float = 1, beta: float | None = None,
         c: Lists = None, threads: int | None = None, device: str = "cpu") -> Any: ...


@overload
def gemm(a: Sequence[ArrayLike], b: Sequence[ArrayLike], *, alpha: float = 1,
         beta: float | None = None, c: Sequence[ArrayLike] | None = None,
         threads: int | None = None, device: str = "cpu") -> list[Array]: ...


def gemm(a: Any, b: Any, shapes: ArrayLike | None = None, *, alpha: float = 1,
         beta: float | None = None, c: Any = None, threads: int | None = None,
         device: str = "cpu") -> Any:
    """Returns `alpha * A @ B + beta * C` for each product of a batch.

    With `shapes`, the matrices of each of `a`, `b` and `c` lie end to end, row by row, in a NumPy
    array. The result is such an array and its offsets. They may also be list arrays with a list for
    each matrix, and the result is then a list array.

    Without `shapes`, each is a sequence of 2-dimensional arrays, and so is the result. That form
    copies the matrices, and takes some microseconds for each.

    Args:
        a, b, c: All of float32, or all of float64. None of them is changed.
        shapes: A row (m, k, n) for each product: A has m rows and k columns, and B has n columns.
        beta: It needs `c`, and is 1 by default.
    """
    executor = executor_for(threads, device)
    if c is None and beta is not None:
        raise TypeError("beta needs c")
    scales = (_checks.real("alpha", alpha),
              float(c is not None) if beta is None else _checks.real("beta", beta))
    given = {"a": a, "b": b} | ({} if c is None else {"c": c})
    if shapes is None:
        return _multiply_sequences(executor, given, scales)
    sides = _checked_shapes(shapes)
    batches = {name: _matrices(name, value, sides) for name, value in given.items()}
    return batches["a"].like(*_multiply(executor, batches, sides, scales))


def _checked_shapes(shapes: ArrayLike) -> Array:
    sides = integers_of("shapes", shapes if np.size(shapes) else np.empty((0, 3)), dimensions=2)
    if sides.shape[1] != 3:
        raise ValueError(f"shapes must have rows of (m, k, n), but its shape is {sides.shape}")
    if sides.max(initial=0) > _MAX_SIDE:
        raise ValueError(f"the sides of a matrix are at most {_MAX_SIDE}")
    return sides


def _own_shapes(name: str, sides: Array) -> tuple[Array, Array]:
    """Returns the rows and the columns of each of the matrices A, B or C."""
    m, k, n = sides.T
    return {"a": (m, k), "b": (k, n), "c": (m, n)}[name]


def _offsets_of(name: str, sides: Array) -> Offsets:
    offsets = offsets_from(np.multiply(*_own_shapes(name, sides)))
    if offsets.min() < 0:
        raise ValueError(f"the shapes give {name} more values than an array can hold")
    return offsets


def _matrices(name: str, given: object, sides: Array) -> Batch:
    offsets = _offsets_of(name, sides)
    if is_lists(given):
        batch = batch_of(name, given, None)
        if not np.array_equal(batch.offsets, offsets):
            raise ValueError(f"the lists of {name} must be as long as the shapes say")
        return batch
    values = array_of(name, given)
    if len(values) != offsets[-1]:
        raise ValueError(f"the shapes give {name} {offsets[-1]} values, but it has {len(values)}")
    return Batch(values, offsets)


def _multiply(executor: _core.Executor, batches: dict[str, Batch], sides: Array,
              scales: tuple[float, float]) -> tuple[Array, Offsets]:
    a, b = batches["a"], batches["b"]
    expect_type("a", a.values.dtype, REALS)
    for name, batch in batches.items():
        if batch.values.dtype != a.values.dtype:
            raise TypeError(f"a is of {a.values.dtype}, but {name} is of {batch.values.dtype}")
    offsets = _offsets_of("c", sides)
    c = batches["c"].values.copy() if "c" in batches else np.empty(offsets[-1], a.values.dtype)
    work = np.diff(offsets) * (sides[:, 1] / _MULTIPLY_ADDS_IN_A_UNIT) + 8
    for part in slices(executor, offsets_from(work.astype(np.int64))):
        first = part.start
        _core.gemm(executor, a.values[a.offsets[first]:], b.values[b.offsets[first]:],
                   c[offsets[first]:], sides[first:part.stop - 1], *scales)
    return c, offsets


def _multiply_sequences(executor: _core.Executor, given: dict[str, Any],
                        scales: tuple[float, float]) -> list[Array]:
    if any(is_lists(value) or getattr(value, "ndim", 3) != 3 for value in given.values()):
        raise TypeError("gemm needs shapes, unless it is given sequences of matrices")
    lists = {name: [array_of(f"{name}[{i}]", matrix, 2) for i, matrix in enumerate(value)]
             for name, value in given.items()}
    for name, own in lists.items():
        if len(own) != len(lists["a"]):
            raise ValueError(f"a has {len(lists['a'])} matrices, but {name} has {len(own)}")
    if not lists["a"]:
        return []
    sides = _checked_shapes([(*a.shape, b.shape[1]) for a, b in zip(lists["a"], lists["b"])])
    batches = {name: _joined(name, own, sides) for name, own in lists.items()}
    c, offsets = _multiply(executor, batches, sides, scales)
    return [c[start:start + m * n].reshape(m, n)
            for start, (m, _, n) in zip(offsets.tolist(), sides.tolist())]


def _joined(name: str, matrices: list[Array], sides: Array) -> Batch:
    rows, columns = _own_shapes(name, sides)
    for i, wanted in enumerate(zip(rows.tolist(), columns.tolist())):
        if matrices[i].shape != wanted:
            raise ValueError(f"the shape of {name}[{i}] must be {wanted}, not {matrices[i].shape}")
    return Batch(np.concatenate(matrices, axis=None), _offsets_of(name, sides))
