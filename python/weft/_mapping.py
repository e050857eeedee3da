"""Mapping reads to a reference."""

import warnings

import numpy as np
from numpy.typing import NDArray

from weft import _checks, _core
from weft._device import executor_for
from weft._table import Table
from weft._texts import Texts, lists_of


class Index:
    """A reference genome and its seeds, which several aligners can share."""

    def __init__(self, file: _checks.Path, *, threads: int | None = None) -> None:
        """Builds the index of a FASTA file, plain or gzipped, or opens one that was saved.

        Do not write to a saved index while it is open: replace it by renaming another file.
        """
        self._index = _core.Index.load(executor_for(threads, "cpu"), _checks.existing_path(file))
        for warning in self._index.warnings():
            warnings.warn(warning, stacklevel=2)

    def save(self, file: _checks.Path) -> None:
        """Writes the file that `gpualign index` writes."""
        self._index.save(_checks.path(file))

    @property
    def contigs(self) -> dict[str, int]:
        """The length of each contig, by name."""
        return self._index.contigs()


class Mappings(Table):
    """A row for each read, in the order of the reads. Each read of a pair is followed by its mate.

    Positions count from 0, and a range does not include its end. A read that did not map has -1 for
    its positions and its edit distance, and an empty contig and CIGAR.
    """

    read: NDArray[np.int64]
    """The index of the read, or of its pair, in the call."""
    is_mate: NDArray[np.bool_]
    mapped: NDArray[np.bool_]
    contig: NDArray[np.object_]
    start: NDArray[np.int64]
    """On the contig's forward strand."""
    end: NDArray[np.int64]
    reverse: NDArray[np.bool_]
    read_start: NDArray[np.int64]
    """On the read as it was given."""
    read_end: NDArray[np.int64]
    cigar: NDArray[np.object_]
    """Of M, I and D, along the contig's forward strand, without clips."""
    score: NDArray[np.int32]
    mapq: NDArray[np.int32]
    edit_distance: NDArray[np.int64]
    proper_pair: NDArray[np.bool_]
    split: NDArray[np.bool_]
    """Whether the read aligns in several parts. `Aligner(supplementary=True)` gives them all."""
    supplementary: NDArray[np.bool_]
    secondary: NDArray[np.bool_]


class Aligner:
    """Maps DNA reads of any length. Several threads may call `map` at once."""

    def __init__(self, reference: _checks.Path | Index, *, preset: str | None = None,
                 match: int | None = None, mismatch: int | None = None,
                 gap_open: int | None = None, gap_extend: int | None = None,
                 clip: int | None = None, min_score: int | None = None,
                 insert_size: tuple[float, float] | None = None, supplementary: bool = False,
                 secondary: bool = False, threads: int | None = None, device: str = "cpu") -> None:
        """Each option that is left out has the default of gpualign's flag.

        Args:
            reference: A FASTA file, a saved index, or an `Index`.
            preset: -x, such as "sr", "map-ont" or "map-hifi". By default each call learns the kind
                of reads from its own reads.
            match, mismatch, gap_open, gap_extend, clip, min_score: -A, -B, -O, -E, -L and -T.
            insert_size: -I: the mean and the standard deviation. By default each call learns them
                from its own pairs.
            supplementary: Adds a row for each further part of a split read, after its first row.
            secondary: Adds rows for other places where a read aligns, after those.
        """
        executor = executor_for(threads, device)
        options = {
            "secondary": _checks.flag("secondary", secondary),
            **_checks.optional(_checks.text, preset=preset),
            **_checks.optional(_mean_and_deviation, insert_size=insert_size),
            **_checks.optional(_checks.integer, match=match, mismatch=mismatch, gap_open=gap_open,
                               gap_extend=gap_extend, clip=clip, min_score=min_score),
        }
        self._supplementary = _checks.flag("supplementary", supplementary)
        self._index = (reference if isinstance(reference, Index)
                       else Index(reference, threads=threads))
        self._aligner = _core.Aligner.make(executor, self._index._index, options)

    @property
    def index(self) -> Index:
        """The index that it maps to."""
        return self._index

    def map(self, reads: Texts, mates: Texts | None = None, *, names: Texts | None = None,
            qualities: Texts | None = None, mate_qualities: Texts | None = None) -> Mappings:
        """Maps a batch of reads or pairs, as gpualign maps a file of them.

        Pass thousands at a time: that keeps the threads busy, and each call learns the insert size
        from its own pairs.

        Args:
            mates: The second read of each pair.
            names: One for each read or pair. A name decides among places that are equally good.
            qualities, mate_qualities: As in FASTQ.
        """
        if mates is None and mate_qualities is not None:
            raise TypeError("mate_qualities needs mates")
        columns = self._aligner.map(lists_of(reads=reads, mates=mates, names=names,
                                             qualities=qualities, mate_qualities=mate_qualities))
        rows = Mappings(columns)
        owners = 2 * rows.read + rows.is_mate
        rows.split = np.isin(owners, owners[rows.supplementary]) & ~rows.secondary
        if self._supplementary or not rows.supplementary.any():
            return rows
        return rows[~rows.supplementary]


def _mean_and_deviation(name: str, value: object) -> tuple[float, float]:
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise TypeError(f"{name} must be a mean and a standard deviation, such as (400, 50)")
    return _checks.real(name, value[0]), _checks.real(name, value[1])
