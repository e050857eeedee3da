"""Measures the aligner and the kernels beside their peers. docs/benchmarks.md gives the method."""

from __future__ import annotations

import argparse
import dataclasses
import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import aligners
import call_accuracy
import contests
import diploid
import hi_c
import lane_race
import large_genome
import live_tuning
import long_read_accuracy
import mapping_accuracy
import matrix_prediction
import model_error
import noisy_tuning
import protein_search
import recorded_tuning
import scaling
import search_accuracy
import stencil_tuning
import unseen_families
import whole_job
import workloads
from report import Row, rows_printed_by, table

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "build" / "bin"
CACHE = ROOT / "build" / "bench-data"

# The aligner's suite includes its kernel and the strategies that it runs under.
ALIGNER_FAMILIES = ["smith_waterman", "binning", "compaction", "two threads"]
OTHER_FAMILIES = ["examples", "write once", "sort", "fft", "gemm", "reduce"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench", description=__doc__,
        epilog=f"The larger references, their reads and the peers' indexes are kept in {CACHE}, "
        "with their results for accuracy. Delete it after changing a peer or a simulation.")
    parser.add_argument("suite", nargs="?", help="the first two by default",
                        choices=["align", "kernels", "accuracy", "search", "genome", "gpu",
                                 "tuner", "python"])
    parser.add_argument("--json", action="store_true", help="print the rows as a JSON list")
    parser.add_argument("--only", default="", metavar="PATTERN",
                        help="run the parts whose names match this regular expression: align has "
                        f"'small genomes', '{workloads.TWO_CHROMOSOMES}', '{whole_job.NAME}', "
                        f"'{scaling.NAME}' and 'searches'; kernels "
                        f"has '{lane_race.NAME}' and families such as 'fft'; "
                        "accuracy has sets such as 'falciparum 1x35', "
                        f"'{diploid.NAME}', '{hi_c.NAME}', 'structural HiFi', "
                        "'structural nanopore', "
                        f"'{long_read_accuracy.REAL}' and '{search_accuracy.NAME}'; search has "
                        "'exact', 'high', 'fast', 'translated' and 'scop40'; python has "
                        "'align', 'map' and 'sort'")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data",
                        help="genomes, variants and tuning spaces; their cases are skipped if "
                        "absent")
    parser.add_argument("--pairs", type=int, default=100_000,
                        help="in each simulated set of 'small genomes', and of genome")
    parser.add_argument("--gigabases", type=float, default=large_genome.HUMAN_GIGABASES,
                        help="the size of the synthetic reference of the suite 'genome'")
    parser.add_argument("--repeats", type=int, default=3, help="the median is reported")
    parser.add_argument("--gpualign", type=Path, default=PROGRAMS / aligners.OURS, metavar="PATH",
                        help="the program for align, accuracy and search to measure")
    parser.add_argument("--peers", nargs="+", choices=aligners.PEERS,
                        default=list(filter(shutil.which, aligners.PEERS)),
                        help="the mappers for align to time; by default those on the PATH")
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="save the SAM files that gpualign writes for accuracy here")
    args = parser.parse_args()
    args.wanted = re.compile(args.only).search
    return args


def contest_rows(families: list[str], args: argparse.Namespace) -> list[Row]:
    return contests.measure(PROGRAMS, list(filter(args.wanted, families)), 2 * args.repeats + 1)


def aligner_rows(args: argparse.Namespace, folder: Path) -> Iterator[Row]:
    if args.wanted("small genomes"):
        yield from aligners.small_genomes(args.gpualign, args.peers, args.data, folder, args.pairs,
                                          args.repeats)
    if args.wanted(workloads.TWO_CHROMOSOMES):
        yield from aligners.mapping(args.gpualign, args.peers, workloads.two_chromosomes(CACHE),
                                    folder, args.repeats)
    if args.wanted(whole_job.NAME):
        yield from whole_job.measure(args.gpualign, args.peers, CACHE, folder, args.repeats)
    if args.wanted(scaling.NAME):
        yield from scaling.measure(args.gpualign, CACHE, folder, args.repeats)
    if args.wanted("searches"):
        yield from aligners.searches(args.gpualign, folder, args.repeats)


def kernel_rows(args: argparse.Namespace, folder: Path) -> Iterator[Row]:
    yield from contest_rows(ALIGNER_FAMILIES + OTHER_FAMILIES, args)
    if args.wanted("fft error"):
        yield from rows_printed_by(PROGRAMS / "weft-bench-fft-error")
    if args.wanted(lane_race.NAME):
        yield from lane_race.measure(PROGRAMS, folder)


def accuracy_rows(args: argparse.Namespace, folder: Path) -> list[Row]:
    """Returns the rows of measurements, followed by the rows that check accuracy targets."""
    rows, targets = mapping_accuracy.measure(args.gpualign, CACHE, folder, args.wanted)
    if args.wanted(diploid.NAME):
        call_rows, call_targets = call_accuracy.measure(args.gpualign, args.data, CACHE, folder)
        rows += call_rows
        targets += call_targets
    long_rows, long_targets = long_read_accuracy.measure(args.gpualign, args.data, CACHE, folder,
                                                         args.wanted)
    rows += long_rows
    targets += long_targets
    if args.wanted(hi_c.NAME):
        targets.append(hi_c.measure(args.gpualign, CACHE, folder))
    if args.wanted(search_accuracy.NAME):
        targets += search_accuracy.measure(args.gpualign, args.data, folder)
    return rows + targets


def protein_rows(args: argparse.Namespace, folder: Path) -> Iterator[Row]:
    yield from protein_search.measure(args.gpualign, CACHE, folder, args.wanted, args.repeats)
    if args.wanted("scop40"):
        yield from search_accuracy.measure_filters(args.gpualign, args.data, folder)


def tuner_search_rows(args: argparse.Namespace, folder: Path) -> Iterator[Row]:
    if args.wanted("replay"):
        yield from recorded_tuning.measure(args.data)
    if args.wanted("a tenth"):
        yield from live_tuning.measure(folder)
    if args.wanted("stencil"):
        yield stencil_tuning.measure(folder)
    if args.wanted("noise"):
        yield from noisy_tuning.measure(folder)


def prediction_rows(args: argparse.Namespace, folder: Path) -> Iterator[Row]:
    if args.wanted("matrices"):
        yield from matrix_prediction.measure(args.data, folder)
    if args.wanted("unseen families"):
        yield from unseen_families.measure(folder)
    if args.wanted("machine model"):
        yield from model_error.measure(folder)
    if args.wanted("choice"):
        yield from rows_printed_by(PROGRAMS / "weft-bench-choice")


def measure(args: argparse.Namespace, folder: Path) -> list[Row]:
    match args.suite:
        case "align":
            return [*aligner_rows(args, folder), *contest_rows(ALIGNER_FAMILIES, args)]
        case "kernels":
            return list(kernel_rows(args, folder))
        case "accuracy":
            return accuracy_rows(args, folder)
        case "search":
            return list(protein_rows(args, folder))
        case "genome":
            return list(large_genome.measure(PROGRAMS, folder, args.gigabases, args.pairs,
                                             args.repeats))
        case "gpu":
            return [row for name in ["gpu", "cub", "cufft", "cublas"]
                    for row in rows_printed_by(PROGRAMS / f"bench-{name}")]
        case "tuner":
            return [*tuner_search_rows(args, folder), *prediction_rows(args, folder)]
        case "python":
            import python_package  # it needs the packages in build/venv
            return list(python_package.measure(args.data, folder, args.wanted,
                                               2 * args.repeats + 1))
    return [*aligner_rows(args, folder), *kernel_rows(args, folder)]


def main() -> None:
    args = parse_arguments()
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="weft-bench-") as folder:
        rows = measure(args, Path(folder))
        if args.keep:
            args.keep.mkdir(parents=True, exist_ok=True)
            for sam in Path(folder).glob("*.sam"):
                shutil.move(sam, args.keep / sam.name)
    if not rows:
        raise SystemExit("bench: nothing was measured")
    print(json.dumps(list(map(dataclasses.asdict, rows)), indent=2) if args.json else table(rows))


if __name__ == "__main__":
    main()
