"""Measures the tables in data/tables, from which plain calls and gpualign choose their designs."""

from __future__ import annotations

import argparse
import math
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tuner import RAGGED, ROOT, Subject, log

MOST_DESIGNS = 12


def runs_here(*targets: str) -> list[list[str]]:
    """Returns the tuner's flags for all cores and for one core, under each SIMD target."""
    simd = [["--simd", target] for target in targets] or [[]]
    counts = sorted({len(os.sched_getaffinity(0)), 1}, reverse=True)
    return [["--threads", str(count), *flags] for flags in simd for count in counts]


def few_that_suffice(rows: list[dict[str, str]]) -> list[str]:
    """Greedily chooses designs, each time the one that most reduces the rows' best times."""
    designs = [name for name in rows[0] if "=" in name]
    times = {name: [float(row[name]) for row in rows] for name in designs}
    best = times[designs[0]]
    chosen: list[str] = []
    while designs and len(chosen) < MOST_DESIGNS:
        with_each = {name: [min(pair) for pair in zip(best, times[name])] for name in designs}
        chosen.append(min(designs, key=lambda name: sum(map(math.log, with_each[name]))))
        designs.remove(chosen[-1])
        best = with_each[chosen[-1]]
    return chosen


def measure_table(subject: Subject, runs: list[list[str]], seconds: float,
                  files: Sequence[str] = ()) -> None:
    """Searches each input under each set of flags in `runs`. Then measures the best few designs on
    all of them, into the store named `table`. If there are no `files`, the inputs are generated."""
    flags = [*(files or ["--workload", "all"]), "--time", str(seconds)]
    if subject.name in RAGGED:
        flags += ["--set", f"{subject.name}.link.capacity=65536"]
    log(f"measuring a table for {subject.name}")
    for run in runs:
        subject.explore("search", *flags, *run)
    designs = few_that_suffice(subject.rows("search", "table"))
    starts = [word for design in designs for word in ("--start", design)]
    # A table needs two points, even if the default won on every input.
    budget = 1 if len(designs) > 1 else 2
    for run in runs:
        subject.explore("table", *flags, *run, "--budget", budget, *starts)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev tables", description=__doc__)
    parser.add_argument("designs", nargs="*", default=[*RAGGED, "map_reads", "search"])
    parser.add_argument("--simd", nargs="*", default=[], help="the best target by default")
    parser.add_argument("--seconds", type=float, default=30, help="for each of a run's two passes")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="weft-tables-") as folder:
        for name in args.designs:
            subject = Subject(name, Path(folder))
            measure_table(subject, runs_here(*args.simd), args.seconds)
            (ROOT / "data" / "tables" / f"{name}.csv").write_text(subject.export("table", "table"))
            log(subject.run("assess", "table"))


if __name__ == "__main__":
    main()
