"""Fourier transforms of each signal of a batch. Signs and scales are those of numpy.fft."""

from collections.abc import Callable
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from weft import _core
from weft._arrays import (COMPLEXES, REALS, Array, DType, Offsets, expect_type, integers_of,
                          offsets_from)
from weft._batch import Batch, Lists, batch_of, slices
from weft._device import executor_for


@overload
def fft(signals: ArrayLike, offsets: ArrayLike, *, threads: int | None = None,
        device: str = "cpu") -> Array: ...


@overload
def fft(signals: Lists, *, threads: int | None = None, device: str = "cpu") -> Any: ...


def fft(signals: Any, offsets: ArrayLike | None = None, *, threads: int | None = None,
        device: str = "cpu") -> Any:
    """Returns the spectrum of each signal, laid out like the signals.

    Args:
        signals: Complex numbers or floats, whose precision the result keeps. A signal may have any
            length up to 2**27.
        offsets: Signal i is `signals[offsets[i]:offsets[i + 1]]`. A list array has its own.
    """
    return _transform(_core.fft_forward, executor_for(threads, device), "signals", signals, offsets)


@overload
def ifft(spectra: ArrayLike, offsets: ArrayLike, *, threads: int | None = None,
         device: str = "cpu") -> Array: ...


@overload
def ifft(spectra: Lists, *, threads: int | None = None, device: str = "cpu") -> Any: ...


def ifft(spectra: Any, offsets: ArrayLike | None = None, *, threads: int | None = None,
         device: str = "cpu") -> Any:
    """The inverse of `fft`. It divides each signal by its length."""
    return _transform(_core.fft_inverse, executor_for(threads, device), "spectra", spectra, offsets)


@overload
def rfft(signals: ArrayLike, offsets: ArrayLike, *, threads: int | None = None,
         device: str = "cpu") -> tuple[Array, Offsets]: ...


@overload
def rfft(signals: Lists, *, threads: int | None = None, device: str = "cpu") -> Any: ...


def rfft(signals: Any, offsets: ArrayLike | None = None, *, threads: int | None = None,
         device: str = "cpu") -> Any:
    """Returns the spectra of real signals: their values and their offsets, or a list array.

    The spectrum of n samples has n // 2 + 1 values, and that of an empty signal has none.
    """
    executor = executor_for(threads, device)
    batch = batch_of("signals", signals, offsets)
    expect_type("signals", batch.values.dtype, REALS)
    edges = offsets_from(_spectrum_lengths(np.diff(batch.offsets)))
    spectra = np.empty(edges[-1], _complex_type(batch.values.dtype))
    for part in slices(executor, batch.offsets):
        _core.fft_forward(executor, batch.values, batch.offsets[part], spectra, edges[part])
    return batch.like(spectra, edges)


@overload
def irfft(spectra: ArrayLike, offsets: ArrayLike, *, lengths: ArrayLike,
          threads: int | None = None, device: str = "cpu") -> tuple[Array, Offsets]: ...


@overload
def irfft(spectra: Lists, *, lengths: ArrayLike, threads: int | None = None,
          device: str = "cpu") -> Any: ...


def irfft(spectra: Any, offsets: ArrayLike | None = None, *, lengths: ArrayLike,
          threads: int | None = None, device: str = "cpu") -> Any:
    """The inverse of `rfft`. It returns the signals and their offsets, or a list array.

    Args:
        lengths: The length of each signal. A spectrum does not show whether that is odd or even.
    """
    executor = executor_for(threads, device)
    batch = batch_of("spectra", spectra, offsets)
    values = _as_complex("spectra", batch)
    samples = integers_of("lengths", lengths)
    if len(samples) != len(batch):
        raise ValueError(f"there are {len(batch)} spectra, but {len(samples)} lengths")
    wrong = np.flatnonzero(_spectrum_lengths(samples) != np.diff(batch.offsets))
    if len(wrong) > 0:
        at = wrong[0]
        raise ValueError(f"spectrum {at} has {np.diff(batch.offsets)[at]} values, so its signal "
                         f"cannot have {samples[at]} samples")
    edges = offsets_from(samples)
    signals = np.empty(edges[-1], values.real.dtype)
    for part in slices(executor, edges):
        _core.fft_inverse(executor, values, batch.offsets[part], signals, edges[part])
    return batch.like(signals, edges)


def _transform(routine: Callable[..., None], executor: _core.Executor, name: str, values: Any,
               offsets: ArrayLike | None) -> Any:
    """Runs a transform from complex values to complex values, whose lengths do not change."""
    batch = batch_of(name, values, offsets)
    inputs = _as_complex(name, batch)
    outputs = np.empty_like(inputs)
    for part in slices(executor, batch.offsets):
        routine(executor, inputs, batch.offsets[part], outputs, batch.offsets[part])
    return batch.like(outputs)


def _complex_type(dtype: DType) -> DType:
    return np.result_type(dtype, np.complex64)


def _as_complex(name: str, batch: Batch) -> Array:
    expect_type(name, batch.values.dtype, COMPLEXES + REALS)
    return batch.values.astype(_complex_type(batch.values.dtype), copy=False)


def _spectrum_lengths(samples: Array) -> Array:
    return np.where(samples == 0, 0, samples // 2 + 1)
