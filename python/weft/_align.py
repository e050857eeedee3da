"""Pairwise alignment."""

from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from weft import _checks, _core
from weft._device import executor_for
from weft._table import Table
from weft._texts import Texts, list_of

# These are in the order of weft::sw::Mode and weft::sw::Output.
Mode: TypeAlias = Literal["local", "global", "semi_global", "extension"]
Output: TypeAlias = Literal["score", "ends", "cigar"]


class Alignments(Table):
    """A row for each pair. Positions count from 0, and a range does not include its end."""

    score: NDArray[np.int32]
    query_end: NDArray[np.int64]
    """The ends need `output="ends"` or `output="cigar"`."""
    target_end: NDArray[np.int64]
    query_start: NDArray[np.int64]
    """The starts and the CIGAR need `output="cigar"`."""
    target_start: NDArray[np.int64]
    cigar: NDArray[np.object_]
    """Of M, I and D, without clips. I is a letter that only the query has."""

    if not TYPE_CHECKING:
        def __getattr__(self, name):
            if name in Alignments.__annotations__:
                output = "ends" if name.endswith("_end") else "cigar"
                raise AttributeError(f'{name} was not computed: give align output="{output}"')
            raise AttributeError(f"Alignments has no column {name!r}")


def align(queries: Texts, targets: Texts, *, mode: Mode = "local", output: Output = "score",
          matrix: str | None = None, match: int | None = None, mismatch: int | None = None,
          gap_open: int | None = None, gap_extend: int = 1, band: int | None = None,
          drop_off: int | None = None, end_bonus: int = 0, threads: int | None = None,
          device: str = "cpu") -> Alignments:
    """Aligns each query with its target, under affine gap costs.

    Letters may be of either case. In DNA, U is T, any other letter is N, and a pair with an N costs
    1. With a matrix, a letter that it lacks is X. Any other character raises ValueError.

    Args:
        mode: "local" aligns any parts of the two, and "global" both from end to end.
            "semi_global" aligns the whole query with any part of the target. "extension" starts at
            the start of both.
        output: "score", "ends" or "cigar". Each includes the one before, and takes longer.
        matrix: For protein: a name such as "BLOSUM62", or the text of a matrix in NCBI's format.
        match, mismatch: For DNA: the score of a match and the cost of a mismatch, by default 1
            and 4.
        gap_open, gap_extend: A gap of k letters costs gap_open + k * gap_extend. `gap_open` is 6
            by default, or 11 with a matrix.
        band: For "local" and "extension": the maximum distance from the main diagonal.
        drop_off: For "extension": stop once the score is more than this far below its best.
        end_bonus: For "local" and "extension": the score for each end of the query that the
            alignment reaches but could have left out.
    """
    executor = executor_for(threads, device)
    if matrix is not None and (match is not None or mismatch is not None):
        raise ValueError("give a matrix, or match and mismatch, but not both")
    if gap_open is None:
        gap_open = 6 if matrix is None else 11
    options = {
        "mode": get_args(Mode).index(_checks.one_of("mode", mode, get_args(Mode))),
        "output": get_args(Output).index(_checks.one_of("output", output, get_args(Output))),
        "match": _checks.integer("match", 1 if match is None else match),
        "mismatch": _checks.integer("mismatch", 4 if mismatch is None else mismatch),
        "gap_open": _checks.integer("gap_open", gap_open),
        "gap_extend": _checks.integer("gap_extend", gap_extend),
        **_checks.optional(_checks.integer, band=band, drop_off=drop_off, end_bonus=end_bonus),
        **_checks.optional(_checks.text, matrix=matrix),
    }
    return Alignments(
        _core.align(executor, list_of("queries", queries), list_of("targets", targets), options))
