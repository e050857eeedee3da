"""Times the Python package on one thread, beside what a Python user would otherwise call."""

from __future__ import annotations

import random
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import awkward as ak
import mappy
import numpy as np
import parasail

import weft
import workloads
from report import Row, more_is_better

Entries = dict[str, Callable[[], Any]]
OURS = "weft"


def race(case: str, unit: str, amount: float, entries: Entries, repeats: int,
         check: Callable[[Any, Any], str]) -> Row:
    """Runs the entries in turn, and compares our median CPU time with that of the fastest peer.
    `check(ours, theirs)` fails if their results differ, and otherwise returns a note."""
    results = {name: run() for name, run in entries.items()}
    seconds: dict[str, list[float]] = {name: [] for name in entries}
    for _ in range(repeats):
        for name, run in entries.items():
            start = time.process_time()
            run()
            seconds[name].append(time.process_time() - start)
    rates = {name: amount / statistics.median(own) for name, own in seconds.items()}
    peer = max(rates.keys() - {OURS}, key=rates.__getitem__)
    return more_is_better(case, peer, unit, rates[OURS], rates[peer],
                          check(results[OURS], results[peer]))


def expect_equal(ours: Any, theirs: Any) -> str:
    if not np.array_equal(ours, theirs):
        raise SystemExit("bench: the results differ")
    return ""


def alignment_rows(repeats: int) -> Iterator[Row]:
    """Each query is the middle of its target, with 3% errors."""
    draw = random.Random(1)
    targets = ["".join(draw.choices("ACGT", k=220)) for _ in range(20_000)]
    queries = [workloads.with_errors(target[35:], 0.03, draw)[:150] for target in targets]
    matrix = parasail.matrix_create("ACGT", 1, -4)

    def scores(name: str) -> Callable[[], list[int]]:
        align = getattr(parasail, name)
        return lambda: [align(query, target, 7, 1, matrix).score
                        for query, target in zip(queries, targets)]

    def with_cigars(name: str) -> Callable[[], list[int]]:
        align = getattr(parasail, name)
        return lambda: [(found := align(query, target, 7, 1, matrix), found.cigar.decode)[0].score
                        for query, target in zip(queries, targets)]

    cells = len(queries) * 150 * 220 / 1e9
    ways = ["striped_8", "striped_16", "striped_sat", "scan_16"]
    entries: Entries = {f"parasail sw_{way}": scores(f"sw_{way}") for way in ways}
    entries[OURS] = lambda: weft.align(queries, targets, threads=1).score
    yield race("align 150x220", "GCUPS", cells, entries, repeats, expect_equal)
    entries[OURS] = lambda: weft.align(queries, targets, output="ends", threads=1).score
    yield race("align 150x220, with ends", "GCUPS", cells, entries, repeats, expect_equal)

    entries = {f"parasail sw_trace_{way}": with_cigars(f"sw_trace_{way}") for way in ways[1:]}
    entries[OURS] = lambda: weft.align(queries, targets, output="cigar", threads=1).score
    yield race("align 150x220, with CIGARs", "GCUPS", cells, entries, repeats, expect_equal)


def mapping_row(name: str, reference: Path, repeats: int) -> Row:
    """Both start from a list of strings and an index in memory, and find CIGARs."""
    lines = workloads.simulate(name, reference, 50_000, "-r", "0.001").reads[0].read_text().split()
    reads = lines[1::4]
    origins = [title.rsplit("_", 5)[1:3] for title in lines[::4]]
    ours, theirs = weft.Aligner(reference, threads=1), mappy.Aligner(str(reference), preset="sr")
    buffer = mappy.ThreadBuffer()

    def start_by_mappy(read: str) -> int:
        return next((hit.r_st for hit in theirs.map(read, buf=buffer)), -1)

    def share_right(starts: list[int]) -> float:
        """wgsim names the first and the last base of the read's fragment."""
        return statistics.fmean(min(abs(start - int(first)), abs(start + 150 - int(last))) <= 20
                                for start, (first, last) in zip(starts, origins))

    entries: Entries = {OURS: lambda: ours.map(reads).start,
                        "mappy": lambda: list(map(start_by_mappy, reads))}
    return race(f"map {name} 1x150", "k reads/s", len(reads) / 1e3, entries, repeats,
                lambda *starts: "{:.2%} at their origin, against {:.2%}".format(
                    *map(share_right, starts)))


def sorting_row(dtype: str, repeats: int) -> Row:
    """Both take an Awkward array, and return a new one."""
    draw = np.random.default_rng(1)
    lengths = draw.integers(1, 64, 200_000, endpoint=True)
    lists = ak.unflatten((draw.random(lengths.sum()) * 2**31).astype(dtype), lengths)
    entries: Entries = {OURS: lambda: weft.sort(lists, threads=1),
                        "awkward.sort": lambda: ak.sort(lists),
                        "awkward.sort, unstable": lambda: ak.sort(lists, stable=False)}
    return race(f"sort {dtype}, lengths 1..64", "M keys/s", lengths.sum() / 1e6, entries, repeats,
                lambda *results: expect_equal(*map(ak.flatten, results)))


def measure(data: Path, folder: Path, wanted: Callable[[str], object],
            repeats: int) -> Iterator[Row]:
    if wanted("align"):
        yield from alignment_rows(repeats)
    if wanted("map"):
        genomes = {"human": data / "human_genome" / "ref.fa.gz", "E. coli": workloads.E_COLI}
        for name, packed in genomes.items():
            if packed.exists():
                reference = workloads.unpack(packed, folder / f"{workloads.file_stem(name)}.fa")
                yield mapping_row(name, reference, repeats)
    if wanted("sort"):
        yield from (sorting_row(dtype, repeats) for dtype in ("int32", "float32", "float64"))
