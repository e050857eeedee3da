"""Weft: fast routines for batches of items of different sizes, and a read aligner.

A ragged batch is a NumPy array of values with an array of offsets, in which item i is
`values[offsets[i]:offsets[i + 1]]`. An Arrow list array or an Awkward array can take the place of
both.

Calls release the GIL, and Ctrl-C ends them. Two keywords say where the work is done:

threads
    The maximum number of threads. By default it is the number of cores that the process may use.
device
    "cpu", "gpu", or "gpu:N" for the GPU with the number N.
"""

from weft._align import Alignments, align
from weft._core import DeviceError
from weft._core import version as __version__
from weft._design import Design
from weft._device import gpu_count
from weft._fft import fft, ifft, irfft, rfft
from weft._gemm import gemm
from weft._mapping import Aligner, Index, Mappings
from weft._search import Hits, Searcher
from weft._segmented import reduce, scan
from weft._sort import argsort, sort
from weft._table import Table
from weft._tune import Trial, Tuning, tune

__all__ = [
    "Aligner", "Alignments", "Design", "DeviceError", "Hits", "Index", "Mappings", "Searcher",
    "Table", "Trial", "Tuning", "__version__", "align", "argsort", "fft", "gemm", "gpu_count",
    "ifft", "irfft", "reduce", "rfft", "scan", "sort", "tune",
]
