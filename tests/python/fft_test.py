import numpy as np
import pytest

import weft
from support import each, random_batch


def assert_close(got, expected, dtype):
    assert got.dtype == dtype
    assert np.linalg.norm(got - expected) < 10 * np.finfo(dtype).eps * np.linalg.norm(expected)


@pytest.mark.parametrize("dtype", ["complex64", "complex128", "float32", "float64"])
def test_complex_transforms_are_numpys(random, slicing, dtype):
    signals, offsets = random_batch(random, dtype, count=60, longest=1500)
    precise = signals.astype(np.complex128)
    result = np.result_type(dtype, np.complex64)
    assert_close(weft.fft(signals, offsets), each(np.fft.fft, precise, offsets), result)
    assert_close(weft.ifft(signals, offsets), each(np.fft.ifft, precise, offsets), result)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_real_transforms_are_numpys_and_can_be_undone(random, slicing, dtype):
    signals, offsets = random_batch(random, dtype, count=60, longest=1500)
    spectra, edges = weft.rfft(signals, offsets)
    assert_close(spectra, each(np.fft.rfft, signals.astype(np.float64), offsets),
                 np.result_type(dtype, np.complex64))
    before = spectra.copy()
    back, back_offsets = weft.irfft(spectra, edges, lengths=np.diff(offsets))
    assert_close(back, signals, dtype)
    assert back_offsets.tolist() == offsets.tolist()
    assert (spectra == before).all()


def test_wrong_types_and_lengths_are_refused():
    with pytest.raises(TypeError, match="float32 or float64, not complex128"):
        weft.rfft([1j], [0, 1])
    with pytest.raises(TypeError, match="not int64"):
        weft.fft([1], [0, 1])
    with pytest.raises(ValueError, match="spectrum 1 has 2 values, so its signal cannot have 4"):
        weft.irfft([1j, 1, 1], [0, 1, 3], lengths=[1, 4])
    with pytest.raises(ValueError, match="2 spectra, but 1 lengths"):
        weft.irfft([1j, 1, 1], [0, 1, 3], lengths=[1])
