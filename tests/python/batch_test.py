"""What all the ragged routines ask of offsets, layouts and options."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_equal

import weft
from support import ODD_LAYOUTS, random_batch

READERS = [weft.argsort, weft.reduce, weft.scan, weft.fft, weft.ifft, weft.rfft]
ROUTINES = [weft.sort, *READERS]


@pytest.mark.parametrize("offsets, error, message", [
    ([0, 3, 2, 4], ValueError, r"offsets\[2\] is 2, which is less"),
    ([0, -1, 4], ValueError, "cannot include -1"),
    (np.array([0, 2**63, 4], np.uint64), ValueError, f"cannot include {2**63}"),
    ([0, 5], ValueError, "from 0 to 4, the number of values, but run from 0 to 5"),
    ([0, 2], ValueError, "but run from 0 to 2"),
    ([2, 4], ValueError, "but run from 2 to 4"),
    ([], ValueError, "but are empty"),
    ([[0, 4]], ValueError, "1-dimensional"),
    (4, ValueError, "1-dimensional"),
    ([0.0, 4.0], TypeError, "integers, not float64"),
    ([False, True], TypeError, "integers, not bool"),
    (None, TypeError, "without offsets"),
])
def test_wrong_offsets_are_refused_before_anything_is_written(offsets, error, message):
    values = np.array([4.0, 3, 2, 1])
    for routine in ROUTINES:
        with pytest.raises(error, match=message):
            routine(values, offsets)
    assert values.tolist() == [4, 3, 2, 1]


@pytest.mark.parametrize("form", [*ODD_LAYOUTS, list, np.int32, np.uint16, np.uint64])
def test_offsets_may_be_any_integers(random, form):
    values, offsets = random_batch(random, "float64")
    assert_equal(weft.reduce(values, form(offsets)), weft.reduce(values, offsets))


@pytest.mark.parametrize("layout", [*ODD_LAYOUTS, list])
def test_values_that_are_only_read_may_have_any_layout(random, layout):
    values, offsets = random_batch(random, "float64", count=20)
    for routine in READERS:
        assert_equal(routine(layout(values), offsets), routine(values, offsets))


@pytest.mark.parametrize("offsets", [[0], [0, 0, 0]])
def test_batches_and_items_may_be_empty(offsets):
    nothing = np.empty(0, np.float32)
    weft.sort(nothing, offsets, np.empty(0))
    assert weft.reduce(nothing, offsets).tolist() == offsets[1:]
    for routine in (weft.argsort, weft.scan, weft.fft, weft.ifft):
        assert routine(nothing, offsets).shape == (0,)
    assert weft.rfft(nothing, offsets)[1].tolist() == offsets


@pytest.mark.parametrize("routine", [weft.sort, weft.reduce])
def test_plain_arrays_are_not_copied(routine):
    values = np.ones(1 << 20, np.float32)
    offsets = np.arange(0, len(values) + 1, 256)
    tracemalloc.start()
    routine(values, offsets)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < offsets.nbytes


@pytest.mark.parametrize("options, error, message", [
    ({"threads": 0}, ValueError, "threads must be at least 1, not 0"),
    ({"threads": 1.5}, TypeError, "threads must be an integer, not float"),
    ({"device": "cuda"}, ValueError, "'cpu', 'gpu' or 'gpu:N', not 'cuda'"),
    ({"device": 0}, TypeError, "device must be a str"),
    ({"device": "gpu:999"}, weft.DeviceError, "there is no GPU"),
])
def test_wrong_options_are_refused(options, error, message):
    for routine in ROUTINES:
        with pytest.raises(error, match=message):
            routine(np.ones(1), [0, 1], **options)


def test_threads_do_not_change_an_answer(random, capfd):
    keys, offsets = random_batch(random, "int64", count=3000)
    for routine in (weft.argsort, weft.reduce, weft.scan):
        assert_equal(routine(keys, offsets, threads=1), routine(keys, offsets, threads=1000))
    assert capfd.readouterr().err == ""
