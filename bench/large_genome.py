"""Indexes a synthetic genome of human size, and maps reads to it. It needs 12 GB of disk."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import accuracy
import workloads
from aligners import OURS, command, run, serial_share
from report import Row, less_is_better, more_is_better

CASE = "synthetic 3.1 Gb"


def measure(programs: Path, folder: Path, pairs: int) -> Iterator[Row]:
    genome, sam, peak = folder / "genome.fa", folder / "out.sam", folder / "peak"
    run([str(programs / "weft-bench-genome"), "3.1e9"], genome)
    workload = workloads.simulate(CASE, genome, pairs, "-r", "0.001")
    watch = ["time", "-f", "%M", "-o", str(peak)]

    def gigabytes() -> float:
        return int(peak.read_text()) * 1024 / 1e9

    seconds = run(watch + command(programs / OURS, "index -t 2 {reference} -o {index}", workload),
                  sam)
    yield less_is_better(f"{CASE}, indexing", "the limit", "wall seconds", seconds.wall, 600.0)
    yield less_is_better(f"{CASE}, indexing", "the limit", "GB", gigabytes(), 16.0)

    loading = min(run(command(programs / OURS, "-t 2 --db {index} /dev/null", workload), sam).cpu
                  for _ in range(2))
    seconds = run(watch + command(programs / OURS, "-t 2 --db {index} {reads}", workload), sam)
    yield less_is_better(f"{CASE}, mapping", "the limit", "GB", gigabytes(), 10.0,
                         f"{loading:.1f} CPU seconds to load, and "
                         f"{(seconds.cpu - loading) / pairs / 2 * 1e6:.1f} us a read")
    score = accuracy.score(sam, simulated=True)
    yield more_is_better(f"{CASE}, mapping", "all reads", "placed right", score.right, 2 * pairs,
                         f"MAPQ >= 30: {score.confident:,}, wrong: {score.confidently_wrong}")
    yield from serial_share(programs / OURS, workload, folder)
