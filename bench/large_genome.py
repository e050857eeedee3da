"""Indexes a synthetic genome, and maps reads to it. At the human size, it needs 12 GB of disk."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import accuracy
import workloads
from aligners import OURS, command, race, run
from report import Row, less_is_better, more_is_better

HUMAN_GIGABASES = 3.1


def measure(programs: Path, folder: Path, gigabases: float, pairs: int,
            repeats: int) -> Iterator[Row]:
    case = f"synthetic {gigabases} Gb"
    scale = gigabases / HUMAN_GIGABASES  # the limits are for a genome of human size
    genome = folder / "genome.fa"
    run([str(programs / "weft-bench-genome"), f"{gigabases}e9"], genome)
    workload = workloads.simulate(case, genome, pairs, "-r", "0.001")

    def ours(template: str) -> list[str]:
        return command(programs / OURS, template, workload)

    indexing = race({"log": ours("index -t 2 {reference} -o {index}")}, folder, repeats)["log"]
    yield less_is_better(f"{case}, indexing", "the limit", "wall seconds", indexing.wall,
                         600 * scale)
    yield less_is_better(f"{case}, indexing", "the limit", "GB", indexing.megabytes / 1000,
                         16 * scale)

    usage = race({"loading": ours("-t 2 --db {index} /dev/null"),
                  "mapping": ours("-t 2 --db {index} {reads}")}, folder, repeats)
    loading, mapping = usage["loading"], usage["mapping"]
    yield less_is_better(f"{case}, mapping", "the limit", "GB", mapping.megabytes / 1000,
                         10 * scale, f"{loading.cpu:.1f} CPU seconds to load, and "
                         f"{(mapping.cpu - loading.cpu) / pairs / 2 * 1e6:.1f} us a read")
    score = accuracy.score(folder / "mapping", simulated=True)
    yield more_is_better(f"{case}, mapping", "all reads", "placed right", score.right, 2 * pairs,
                         f"MAPQ >= 30: {score.confident:,}, wrong: {score.confidently_wrong}")
