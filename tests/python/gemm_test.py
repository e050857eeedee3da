import numpy as np
import pytest
from numpy.testing import assert_array_equal

import weft


def random_products(random, dtype):
    """Small whole numbers, whose products are exact. Some sides are 0."""
    shapes = random.integers(0, 24, (80, 3))
    return shapes, *([random.integers(-9, 9, shape[sides]).astype(dtype) for shape in shapes]
                     for sides in ([0, 1], [1, 2], [0, 2]))


def flat(matrices):
    return np.concatenate(matrices, axis=None)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_products_of_matrices_that_lie_end_to_end_are_numpys(random, slicing, dtype):
    shapes, a, b, c = random_products(random, dtype)
    products = list(map(np.matmul, a, b))
    values, offsets = weft.gemm(flat(a), flat(b), shapes)
    assert_array_equal(values, flat(products), strict=True)
    assert np.diff(offsets).tolist() == [product.size for product in products]

    added = flat(c)
    values, _ = weft.gemm(flat(a), flat(b), shapes, alpha=2, beta=-3, c=added)
    assert_array_equal(values, 2 * flat(products) - 3 * flat(c))
    assert_array_equal(added, flat(c))


def test_sequences_of_matrices_may_have_any_layout(random):
    _, a, b, c = random_products(random, "float64")
    results = weft.gemm(list(map(np.asfortranarray, a)), b, c=c)
    for result, *own in zip(results, a, b, c, strict=True):
        assert_array_equal(result, own[0] @ own[1] + own[2], strict=True)
    assert weft.gemm([], []) == []
    assert weft.gemm(np.empty(0), np.empty(0), [])[1].tolist() == [0]


@pytest.mark.parametrize("arguments, error, message", [
    ((np.ones(6), np.ones(5), [[2, 3, 2]]), ValueError, "give b 6 values, but it has 5"),
    ((np.ones(6), np.ones(6), [[2, -3, 2]]), ValueError, "cannot include -3"),
    ((np.ones(6), np.ones(6), [[2, 3]]), ValueError, r"rows of \(m, k, n\)"),
    ((np.ones(0), np.ones(0), [[2**32, 2**32, 0]]), ValueError, "at most"),
    ((np.ones(0), np.ones(0), [[2**30, 2**30, 0]] * 16), ValueError, "more values than"),
    ((np.ones(1), np.ones(1, "f4"), [[1, 1, 1]]), TypeError, "b is of float32"),
    (([1], [1], [[1, 1, 1]]), TypeError, "not int64"),
    ((np.ones(6), np.ones(6)), TypeError, "needs shapes"),
    (([np.ones((2, 3))], [np.ones((2, 3))]), ValueError, r"b\[0\] must be \(3, 3\)"),
    (([np.ones((2, 2))], []), ValueError, "a has 1 matrices, but b has 0"),
])
def test_wrong_shapes_and_types_are_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        weft.gemm(*arguments)
