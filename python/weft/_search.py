"""Searching a database of sequences."""

import warnings
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from weft import _checks, _core
from weft._device import executor_for
from weft._table import Table
from weft._texts import Texts, lists_of


class Hits(Table):
    """A row for each local alignment, in the order of the queries, and then from the best target
    down. A query that has no hit has no row. Positions count from 0, and a range does not include
    its end."""

    query: NDArray[np.int64]
    """The index of the query in the call."""
    target: NDArray[np.object_]
    start: NDArray[np.int64]
    """On the target's forward strand."""
    end: NDArray[np.int64]
    reverse: NDArray[np.bool_]
    query_start: NDArray[np.int64]
    """On the query as it was given."""
    query_end: NDArray[np.int64]
    cigar: NDArray[np.object_]
    identities: NDArray[np.int64]
    score: NDArray[np.int32]
    bit_score: NDArray[np.float64]
    """NaN, like `evalue`, under scores that have no such statistics."""
    evalue: NDArray[np.float64]
    frame: NDArray[np.int32]
    """1 to 3 or -1 to -3 for a translated query, whose CIGAR counts residues. Otherwise 0."""


class Searcher:
    """Searches a database of protein or DNA. Several threads may call `search` at once."""

    def __init__(self, database: _checks.Path, *, protein: bool = True, translate: bool = False,
                 sensitivity: Literal["exact", "high", "fast"] | None = None,
                 max_evalue: float | None = None, max_targets: int | None = None,
                 max_hsps: int | None = None, matrix: str | None = None, match: int | None = None,
                 mismatch: int | None = None, gap_open: int | None = None,
                 gap_extend: int | None = None, genetic_code: int | None = None,
                 memory: int | None = None, temp: _checks.Path | None = None,
                 threads: int | None = None, device: str = "cpu") -> None:
        """Each option that is left out has the default of gpualign's flag.

        Args:
            database: A FASTA file, plain or gzipped, or one that `gpualign index` saved.
            protein: False for a database of DNA.
            translate: The queries are DNA, and are translated in six frames by `genetic_code`.
            sensitivity: "exact" by default. "high" and "fast" miss some weak hits.
            max_evalue, max_targets, max_hsps: --evalue, --top and --max-hsps.
            matrix: For protein, such as "BLOSUM62".
            match, mismatch: For DNA.
            memory, temp: The most bytes to use, and the folder for what does not fit in them.
        """
        executor = executor_for(threads, device)
        if translate and not protein:
            raise ValueError("translated queries need a database of protein")
        options = {
            "protein": _checks.flag("protein", protein),
            "translate": _checks.flag("translate", translate),
            "memory": None if memory is None else _checks.integer("memory", memory, most=2**63),
            "temp": None if temp is None else _checks.existing_path(temp),
            **_checks.optional(_checks.real, max_evalue=max_evalue),
            **_checks.optional(_checks.text, sensitivity=sensitivity, matrix=matrix),
            **_checks.optional(_checks.integer, max_targets=max_targets, max_hsps=max_hsps,
                               match=match, mismatch=mismatch, gap_open=gap_open,
                               gap_extend=gap_extend, genetic_code=genetic_code),
        }
        self._searcher = _core.Searcher.make(executor, _checks.existing_path(database), options)
        for warning in self._searcher.warnings():
            warnings.warn(warning, stacklevel=2)

    def search(self, queries: Texts) -> Hits:
        """Returns the hits of a batch of queries."""
        return Hits(self._searcher.search(lists_of(queries=queries)))
