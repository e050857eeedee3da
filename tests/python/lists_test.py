"""Arrow and Awkward arrays in place of values and offsets."""

import awkward as ak
import numpy as np
import pyarrow as pa
import pytest

import weft
from support import run_python

LISTS = [[3.0, 1.0, 2.0], [], [9.0, 5.0], [7.0]]
PADDED = [[8.0, 0.0], *LISTS, [4.0, 2.0]]

FORMS = {
    "arrow": lambda: pa.array(LISTS),
    "large": lambda: pa.array(LISTS, pa.large_list(pa.float32())),
    "sliced": lambda: pa.array(PADDED)[1:-1],
    "sliced past nulls": lambda: pa.array([None, [None], *LISTS])[2:],
    "chunked": lambda: pa.chunked_array([pa.array(PADDED)[1:2], pa.array(LISTS)[:0], LISTS[1:]]),
    "awkward": lambda: ak.Array(LISTS),
    "awkward sliced": lambda: ak.Array(PADDED)[1:-1],
    "awkward reordered": lambda: ak.Array(LISTS[::-1])[::-1],
    "awkward cut": lambda: ak.Array([[0.0, *own] for own in LISTS])[:, 1:],
    "awkward optional": lambda: ak.Array([None, [None], *LISTS])[2:],
    "awkward from arrow": lambda: ak.from_arrow(pa.array(LISTS)),
}


@pytest.fixture(params=FORMS)
def lists(request):
    return FORMS[request.param]()


def listed(array):
    return array.tolist() if isinstance(array, ak.Array) else array.to_pylist()


def test_results_are_new_arrays_of_the_same_kind(lists):
    result = weft.sort(lists)
    assert type(result) is type(lists)
    assert listed(result) == list(map(sorted, LISTS))
    assert listed(lists) == LISTS
    assert listed(weft.argsort(lists)) == [[1, 2, 0], [], [1, 0], [0]]
    assert listed(weft.scan(lists)) == [[3, 4, 6], [], [9, 14], [7]]
    assert weft.reduce(lists).tolist() == [6, 0, 14, 7]


def test_values_are_sorted_with_their_keys(lists):
    _, values = weft.sort(lists, values=pa.array([[True, False, False], [], [False, True], [True]]))
    assert listed(values) == [[False, False, True], [], [True, False], [True]]
    with pytest.raises(ValueError, match="as long as those of keys"):
        weft.sort(lists, values=pa.array([[1, 2], [3], [4, 5], [6]]))


def test_transforms_can_be_undone(lists):
    spectra = weft.rfft(lists)
    assert listed(spectra)[2] in ([14, 4], [[14, 0], [4, 0]])
    back = listed(weft.irfft(spectra, lengths=list(map(len, LISTS))))
    assert back == [pytest.approx(own) for own in LISTS]
    assert listed(weft.ifft(weft.fft(lists)))[2] in ([9, 5], [[9, 0], [5, 0]])


def test_each_list_may_be_a_matrix(lists):
    shapes = [[1, 3, 1], [0, 0, 0], [2, 1, 2], [1, 1, 1]]
    assert listed(weft.gemm(lists, lists, shapes)) == [[14], [], [81, 45, 45, 25], [49]]
    with pytest.raises(ValueError, match="as long as the shapes say"):
        weft.gemm(lists, lists, shapes[::-1])


def test_lists_may_all_have_one_length():
    rows = [[0, 0], [2, 1], [4, 3]]
    for lists in (pa.array(rows, pa.list_(pa.int32(), 2)), ak.Array(np.array(rows)),
                  ak.to_regular(ak.Array(rows))):
        assert listed(weft.sort(lists[1:])) == [[1, 2], [3, 4]]


def test_there_may_be_no_lists_or_no_values(lists):
    assert listed(weft.sort(lists[:0])) == []
    assert listed(weft.sort(lists[1:2])) == [[]]
    assert listed(weft.sort(pa.chunked_array([], pa.list_(pa.int32())))) == []


@pytest.mark.parametrize("library", [pa.array, ak.Array])
@pytest.mark.parametrize("contents, error", [
    ([[1], None], ValueError), ([[1, None]], ValueError), ([1, 2], TypeError),
    ([[[1]]], TypeError), ([["a"]], TypeError), (["ab"], TypeError), ([[{"x": 1}]], TypeError)])
def test_nulls_and_other_types_are_refused(library, contents, error):
    with pytest.raises(error, match="^values (has|must)"):
        weft.reduce(library(contents))


@pytest.mark.parametrize("library", [pa.array, ak.Array])
def test_flat_arrays_may_be_read_with_offsets_but_never_written(library):
    assert weft.reduce(library([1, 2, 3]), library([0, 2, 3])).tolist() == [3, 3]
    with pytest.raises(ValueError):
        weft.reduce(library([1, None, 3]), [0, 3])
    with pytest.raises(TypeError, match="a NumPy array, to be sorted in place"):
        weft.sort(library([3, 1]), [0, 2])


def test_an_operator_in_the_place_of_offsets_is_pointed_out():
    with pytest.raises(TypeError, match="'max' is in the place of offsets"):
        weft.reduce(pa.array(LISTS), "max")


def test_neither_library_is_imported():
    run = run_python("""
        import sys, weft
        weft.reduce([1], [0, 1]), weft.align(["A"], ["A"])
        print("pyarrow" in sys.modules, "awkward" in sys.modules)""")
    assert run.stdout == "False False\n", run.stderr
