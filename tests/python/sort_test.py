import numpy as np
import pytest
from numpy.testing import assert_array_equal

import weft
from support import (NUMBERS, ODD_LAYOUTS, each, random_batch, random_offsets, stable_order,
                     unaligned)


@pytest.mark.parametrize("dtype", NUMBERS)
def test_each_segment_is_sorted_in_place(random, slicing, dtype):
    keys, offsets = random_batch(random, dtype)
    expected = each(np.sort, keys, offsets)
    assert weft.sort(keys, offsets) is None
    assert_array_equal(keys, expected, strict=True)


def test_nans_come_last_and_minus_zero_before_zero():
    keys = np.array([np.nan, 0.0, -np.nan, np.inf, -0.0, -np.inf])
    weft.sort(keys, [0, 6])
    assert_array_equal(keys, [-np.inf, 0, 0, np.inf, np.nan, np.nan])
    assert np.signbit(keys[1:3]).tolist() == [True, False]


@pytest.mark.parametrize("key_type", ["uint32", "float64"])
@pytest.mark.parametrize("value_type", ["u1", "f4", ">i4", "i8", "c16", "U5", "M8[s]", "i2,f8"])
def test_values_move_with_their_keys_and_ties_keep_their_order(random, slicing, key_type,
                                                               value_type):
    offsets = random_offsets(random)
    keys = random.integers(0, 20, offsets[-1]).astype(key_type)
    values = np.arange(len(keys)).astype(value_type)
    order = stable_order(keys, offsets)
    expected = keys[order], values[order]
    weft.sort(keys, offsets, values=values)
    assert_array_equal(keys, expected[0])
    assert_array_equal(values, expected[1])


@pytest.mark.parametrize("make", [lambda n: np.arange(3.0 * n).reshape(n, 3),
                                  lambda n: np.empty((n, 0)),
                                  lambda n: unaligned(np.arange(n, dtype=np.int32))])
def test_values_may_be_rows_or_unaligned(random, make):
    keys, offsets = random_batch(random, "int32")
    values = make(len(keys))
    expected = values[stable_order(keys, offsets)]
    weft.sort(keys, offsets, values)
    assert_array_equal(values, expected)


@pytest.mark.parametrize("dtype", NUMBERS)
def test_argsort_is_stable_and_leaves_the_keys_alone(random, slicing, dtype):
    pool, offsets = random_batch(random, dtype)
    keys = random.choice(pool[:40], len(pool))
    keys.flags.writeable = False
    assert_array_equal(weft.argsort(keys, offsets), stable_order(keys, offsets), strict=True)


@pytest.mark.parametrize("layout", ODD_LAYOUTS)
def test_keys_that_would_need_a_copy_are_refused_by_sort_but_not_by_argsort(layout):
    keys = layout(np.array([3, 1, 2]))
    with pytest.raises(ValueError, match="keys must be .*, to be sorted in place"):
        weft.sort(keys, [0, 3])
    assert weft.argsort(keys, [0, 3]).tolist() == [1, 2, 0]


@pytest.mark.parametrize("keys, error, message", [
    ([3, 1, 2], TypeError, "a NumPy array, to be sorted in place, not list"),
    (np.array([3, 1, 2], np.int16), TypeError, "float64, not int16"),
    (np.array([3, 1, 2], object), TypeError, "not object"),
    (np.ma.array([3, 1, 2], mask=[0, 1, 0]), TypeError, "masked"),
    (np.zeros((3, 1)), ValueError, "1-dimensional"),
    (np.array(3), ValueError, "1-dimensional"),
])
def test_wrong_keys_are_refused(keys, error, message):
    with pytest.raises(error, match=message):
        weft.sort(keys, [0, 3])


@pytest.mark.parametrize("values, error, message", [
    ([1, 2, 3], TypeError, "values must be a NumPy array"),
    (np.zeros(4), ValueError, "3 keys, but the shape of values is"),
    (np.zeros(6)[::2], ValueError, "values must be contiguous"),
    (np.zeros(3, object), TypeError, "Python objects"),
])
def test_wrong_values_are_refused_before_a_key_moves(values, error, message):
    keys = np.array([3, 1, 2])
    with pytest.raises(error, match=message):
        weft.sort(keys, [0, 3], values)
    assert keys.tolist() == [3, 1, 2]


def test_arrays_that_overlap_are_refused():
    memory = np.array([0, 3, 2, 1, 0, 0, 0])
    with pytest.raises(ValueError, match="keys and values must not overlap"):
        weft.sort(memory[:3], [0, 3], memory[2:5])
    with pytest.raises(ValueError, match="keys and offsets must not overlap"):
        weft.sort(memory[1:4], memory[:2])
    weft.sort(memory[:3], [0, 3], memory[3:6])
    assert memory.tolist() == [0, 2, 3, 1, 0, 0, 0]


def test_a_file_is_sorted_through_its_memory_map(tmp_path):
    np.array([3, 1, 2], np.int32).tofile(tmp_path / "keys")
    weft.sort(np.memmap(tmp_path / "keys", np.int32), [0, 3])
    assert np.fromfile(tmp_path / "keys", np.int32).tolist() == [1, 2, 3]
