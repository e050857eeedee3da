"""Measures how gpualign's time and memory grow with its input, and how it gains from threads."""

from __future__ import annotations

import gzip
import json
import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import accuracy
import whole_job
import workloads
from aligners import OURS, Usage, command, our_command, race, run
from report import Row, less_is_better, more_is_better
from workloads import Workload

NAME = "scaling"
TIMES = 10


def repeated(workload: Workload, folder: Path) -> Workload:
    return workloads.rewritten(workload, f"{TIMES} times over", folder, lambda text: TIMES * text)


def growth(case: str, large: Usage, small: Usage) -> Iterator[Row]:
    yield less_is_better(case, "once", "CPU seconds", large.cpu, small.cpu)
    yield less_is_better(case, "once", "MB", large.megabytes, small.megabytes)


def more_reads(ours: Path, workload: Workload, folder: Path, repeats: int) -> Iterator[Row]:
    larger = repeated(workload, folder)
    usage = race({name: [*arguments, "-o", "/dev/null"] for name, arguments in [
        ("small", our_command(ours, workload)), ("large", our_command(ours, larger)),
        ("one thread", our_command(ours, larger, threads=1))]}, folder, repeats)
    yield from growth(larger.name, usage["large"], usage["small"])
    yield less_is_better(f"two threads/{larger.name}", "one thread", "wall seconds",
                         usage["large"].wall, usage["one thread"].wall)


def more_to_sort(ours: Path, workload: Workload, folder: Path, repeats: int) -> Iterator[Row]:
    """With so little memory, both sorts spill to files."""
    flags = ["--sort", "--mark-duplicates", "--memory", "100M", "-o", str(folder / "sorted.bam")]
    larger = repeated(workload, folder)
    usage = race({"small": our_command(ours, workload) + flags,
                  "large": our_command(ours, larger) + flags}, folder, repeats)
    yield from growth(larger.name, usage["large"], usage["small"])


def serial_share(ours: Path, gzipped: Workload, folder: Path, repeats: int) -> Iterator[Row]:
    """Compares each serial step with the work that all threads share. The serial steps overlap, so
    the least of these ratios is the greatest number of cores that can be kept busy."""
    def bgzf(text: bytes) -> bytes:
        return subprocess.run(["bgzip", "-l", "4"], input=text, stdout=subprocess.PIPE,
                              check=True).stdout

    def stats_of(reads: Workload) -> dict[str, float]:
        run([*our_command(ours, reads), "--fixed", "-o", str(folder / OURS), "--stats",
             str(folder / "stats")], folder / "log")
        return dict(json.loads((folder / "stats").read_text()))

    plain = workloads.rewritten(gzipped, "inflated", folder, gzip.decompress)
    for reads in (plain, workloads.rewritten(plain, "then BGZF", folder, bgzf), gzipped):
        runs = [stats_of(reads) for _ in range(repeats)]
        seconds = {step: median(each[f"{step}_seconds"] for each in runs)
                   for step in ("reading", "writing", "working")}
        working = seconds.pop("working")
        if reads is gzipped:  # igzip stands in for gpualign, since both inflate with ISA-L
            inflate = ["sh", "-c", 'igzip -t < "$0"', str(reads.reads[0])]
            seconds["inflating"] = race({"igzip": inflate}, folder, repeats)["igzip"].cpu
        for step, own in seconds.items():
            yield less_is_better(f"{reads.name}: {step}", "shared work", "ms", 1000 * own,
                                 1000 * working)


def many_contigs(ours: Path, folder: Path, repeats: int) -> Iterator[Row]:
    """Indexes a million random contigs of 300 bases, and maps 100,000 reads without errors."""
    draw = random.Random(1)
    workload = Workload("a million contigs", folder / "contigs.fa", [folder / "contig_reads.fa"])
    with workload.reference.open("w") as contigs, workload.reads[0].open("w") as reads:
        for number in range(1_000_000):
            bases = draw.randbytes(300).translate(64 * b"ACGT").decode()
            contigs.write(f">c{number}\n{bases}\n")
            if number % 10 == 0:  # accuracy.score finds a read's origin in a name like wgsim's
                reads.write(f">c{number}_1_150_0:0:0_0:0:0_0\n{bases[:150]}\n")
    usage = race({"indexing": command(ours, "index -t 2 {reference} -o {index}", workload),
                  "mapping": command(ours, "-t 2 --db {index} {reads}", workload)}, folder, repeats)
    yield more_is_better(
        workload.name, "all reads", "placed right",
        accuracy.score(folder / "mapping", simulated=True).right, 100_000,
        "; ".join(f"{step} takes {each.cpu:.1f} CPU seconds and {each.megabytes:.0f} MB"
                  for step, each in usage.items()))


def long_query(ours: Path, chromosome: Path, folder: Path, repeats: int) -> Row:
    workload = Workload("chr20 to itself", chromosome, [chromosome], preset="asm5")
    usage = race({OURS: our_command(ours, workload)}, folder, repeats)[OURS]
    known = sum(len(bases) - bases.count("N")
                for bases in workloads.contigs_of(chromosome).values())
    return more_is_better(workload.name, "all but N", "bases aligned",
                          accuracy.aligned_bases_of_all_parts(folder / OURS), known,
                          f"{usage.cpu:.1f} CPU seconds and {usage.megabytes:.0f} MB")


def measure(ours: Path, cache: Path, folder: Path, repeats: int) -> Iterator[Row]:
    print(f"bench: {NAME}", file=sys.stderr)
    # These reads' qualities vary. wgsim's are all equal, and would inflate unrealistically fast.
    deep = whole_job.deep_reads(cache)
    yield from serial_share(ours, deep, folder, repeats)
    yield from more_reads(ours, workloads.two_chromosomes(cache), folder, repeats)
    yield from more_to_sort(ours, deep, folder, repeats)
    yield from many_contigs(ours, folder, repeats)
    yield long_query(ours, workloads.genome_named("chr20", cache), folder, repeats)
