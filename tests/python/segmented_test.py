import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import weft
from support import NUMBERS, items, random_batch

FUNCTIONS = {"sum": np.add, "min": np.minimum, "max": np.maximum}


def running_totals(item, op):
    """Starts with the operator's identity."""
    if item.dtype.kind == "f":
        lowest, highest = -np.inf, np.inf
    else:
        lowest, highest = np.iinfo(item.dtype).min, np.iinfo(item.dtype).max
    identity = np.array([{"sum": 0, "min": highest, "max": lowest}[op]], item.dtype)
    return FUNCTIONS[op].accumulate(np.concatenate([identity, item]))


def assert_agree(got, expected):
    assert got.dtype == expected.dtype
    if got.dtype.kind == "f":
        assert_allclose(got, expected, rtol=0, atol=1000 * np.finfo(got.dtype).eps)
    else:
        assert_array_equal(got, expected)


@pytest.mark.parametrize("op", FUNCTIONS)
@pytest.mark.parametrize("dtype", NUMBERS)
def test_totals_and_their_types_are_numpys(random, slicing, dtype, op):
    values, offsets = random_batch(random, dtype)
    totals = [running_totals(item, op) for item in items(values, offsets)]
    assert_agree(weft.reduce(values, offsets, op), np.array([own[-1] for own in totals]))
    assert_agree(weft.scan(values, offsets, op), np.concatenate([own[1:] for own in totals]))
    assert_agree(weft.scan(values, offsets, op, exclusive=True),
                 np.concatenate([own[:-1] for own in totals]))


def test_narrow_integers_are_summed_in_64_bits_unless_a_type_is_given():
    values = np.full(3, 2**30, np.int32)
    assert weft.reduce(values, [0, 3]).tolist() == [3 * 2**30]
    assert weft.reduce(values, [0, 3], dtype=np.int32).tolist() == [-2**30]
    assert weft.scan(np.array([True, False, True]), [0, 3]).tolist() == [1, 1, 2]


def test_minima_and_maxima_skip_nans():
    values = np.array([np.nan, 2, 1, np.nan])
    assert weft.reduce(values, [0, 3, 4], "min").tolist() == [1, np.inf]
    assert weft.reduce(values, [0, 3, 4], "max").tolist() == [2, -np.inf]


@pytest.mark.parametrize("routine", [weft.reduce, weft.scan])
def test_wrong_types_and_operators_are_refused(routine):
    with pytest.raises(ValueError, match="'sum', 'min', 'max', not 'mean'"):
        routine([1.0], [0, 1], "mean")
    with pytest.raises(TypeError, match="not complex128"):
        routine([1j], [0, 1])
    with pytest.raises(TypeError, match="float64 do not all fit in int32"):
        routine([1.5], [0, 1], dtype="int32")
