"""Times the aligner and the kernels beside their peers. docs/benchmarks.md gives the method."""

from __future__ import annotations

import argparse
import dataclasses
import json
import tempfile
from pathlib import Path

import aligners
import contests
import large_genome
import live_tuning
import recorded_tuning
from report import Row, rows_printed_by, table

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "build" / "bin"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("suite", nargs="?", choices=["align", "kernels", "genome", "gpu", "tuner"],
                        help="the first two by default")
    parser.add_argument("--json", action="store_true", help="print the rows as a JSON list")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data",
                        help="genomes and tuning spaces; their cases are skipped if absent")
    parser.add_argument("--pairs", type=int, default=100_000, help="in each simulated set")
    parser.add_argument("--repeats", type=int, default=3, help="the median is reported")
    args = parser.parse_args()

    rows: list[Row] = []
    if args.suite in (None, "align"):
        with tempfile.TemporaryDirectory(prefix="weft-bench-") as folder:
            rows += aligners.measure(PROGRAMS, args.data, Path(folder), args.pairs, args.repeats)
    # The aligner's suite includes its kernel and the strategies that it runs under.
    families = ["smith_waterman", "binning", "compaction", "two threads"]
    if args.suite != "align":
        families += ["examples", "write once", "sort", "fft", "gemm", "reduce"]
    if args.suite == "gpu":
        for name in ["gpu", "cub", "cufft", "cublas"]:
            rows += rows_printed_by(PROGRAMS / f"bench-{name}")
    elif args.suite == "genome":
        with tempfile.TemporaryDirectory(prefix="weft-bench-") as folder:
            rows += large_genome.measure(PROGRAMS, Path(folder), args.pairs)
    elif args.suite == "tuner":
        with tempfile.TemporaryDirectory(prefix="weft-bench-") as folder:
            rows += recorded_tuning.measure(args.data, Path(folder))
            rows += live_tuning.measure(Path(folder))
        rows += rows_printed_by(PROGRAMS / "weft-bench-choice")
    else:
        rows += contests.measure(PROGRAMS, families, 2 * args.repeats + 1)
    if args.suite in (None, "kernels"):
        rows += rows_printed_by(PROGRAMS / "weft-bench-fft-error")
    print(json.dumps(list(map(dataclasses.asdict, rows)), indent=2) if args.json else table(rows))


if __name__ == "__main__":
    main()
