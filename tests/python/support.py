"""Seeded input, and plain references for the routines."""

import gzip
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WEFT_BINARY_DIR", SOURCE / "build"))
LAMBDA = SOURCE / "data" / "lambda"

NUMBERS = ["int32", "uint32", "int64", "uint64", "float32", "float64"]


def random_offsets(random, count=150, longest=300):
    """Most items are short, some are empty, and a few are long."""
    lengths = (longest * random.random(count) ** 4).astype(np.int64)
    return np.concatenate([[0], np.cumsum(lengths)])


def random_values(random, size, dtype):
    dtype = np.dtype(dtype)
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return random.integers(limits.min, limits.max, size, dtype, endpoint=True)
    parts = 2 if dtype.kind == "c" else 1
    return random.standard_normal(parts * size).astype(np.finfo(dtype).dtype).view(dtype)


def random_batch(random, dtype, **shape):
    offsets = random_offsets(random, **shape)
    return random_values(random, offsets[-1], dtype), offsets


def items(values, offsets):
    return [values[start:end] for start, end in zip(offsets, offsets[1:])]


def each(function, values, offsets):
    """Joins the function's results for the items that are not empty."""
    return np.concatenate([function(item) for item in items(values, offsets) if len(item)])


def stable_order(keys, offsets):
    return np.lexsort((keys, np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))))


def unaligned(array):
    copy = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype)
    copy[:] = array
    return copy


def strided(array):
    return np.repeat(array, 2)[::2]


def byte_swapped(array):
    return array.astype(array.dtype.newbyteorder())


def read_only(array):
    return np.frombuffer(array.tobytes(), array.dtype)


ODD_LAYOUTS = [unaligned, strided, byte_swapped, read_only]


def random_text(random, length, letters="ACGT"):
    return "".join(random.choice(list(letters), length))


def mutated(random, text, rate=0.1, letters="ACGT"):
    """Replaces some letters with none, one or two others."""
    return "".join(random_text(random, random.integers(3), letters) if random.random() < rate
                   else letter for letter in text)


def reverse_complement(bases):
    return bases[::-1].translate(str.maketrans("ACGT", "TGCA"))


def lambda_genome():
    return "".join(gzip.open(LAMBDA / "ref.fa.gz", "rt").read().splitlines()[1:])


def lambda_reads(mate):
    """Returns the names, the bases and the qualities."""
    lines = gzip.open(LAMBDA / f"reads_{mate}.fq.gz", "rt").read().splitlines()
    return [line[1:].split()[0].removesuffix(f"/{mate}") for line in lines[::4]], *(
        lines[start::4] for start in (1, 3))


def write_fasta(path, sequences):
    path.write_text("".join(f">s{i}\n{letters}\n" for i, letters in enumerate(sequences)))
    return path


def assert_same_table(got, expected):
    np.testing.assert_equal(got.to_dict(), expected.to_dict())


def run_python(script, **environment):
    """Runs a script in a new process. The time limit only turns a hang into a failure."""
    return subprocess.run([sys.executable, "-c", textwrap.dedent(script)], capture_output=True,
                          text=True, timeout=240, env=os.environ | environment)
