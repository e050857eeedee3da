"""Counts the Hi-C pairs that pairtools keeps from gpualign's records, and from bwa's."""

from __future__ import annotations

import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import aligners
import workloads
from errors import outcome
from report import Row, more_is_better
from workloads import Workload

NAME = "Hi-C"
PAIRS = 50_000
SITE = "GATC"


def simulate(reference: Path, folder: Path) -> Workload:
    """Each fragment of 300 to 500 bases holds one ligation of two DpnII sites, which are 1 kb to
    10 Mb apart. The reads have 150 bases, with 0.5% errors."""
    draw = random.Random(1)
    (bases,) = workloads.contigs_of(reference).values()

    def arm(near: int, length: int) -> str:
        """The bases that lead up to the next site, on either strand."""
        site = bases.find(SITE, near % len(bases))
        if draw.random() < 0.5:
            return bases[max(site - length, 0):site]
        return workloads.reverse_complement(bases[site + len(SITE):site + len(SITE) + length])

    files = [folder / f"hi_c_{mate}.fq" for mate in (1, 2)]
    with files[0].open("w") as first, files[1].open("w") as second:
        for number in range(PAIRS):
            place, length = draw.randrange(len(bases)), draw.randint(300, 500)
            left = draw.randint(20, length - 20)
            other = arm(place + int(10 ** draw.uniform(3, 7)), length - left)
            fragment = arm(place, left) + 2 * SITE + workloads.reverse_complement(other)
            strands = [fragment, workloads.reverse_complement(fragment)]
            for file, strand in zip([first, second], strands):
                read = workloads.with_errors(strand[:150], 0.005, draw)
                file.write(f"@{number}\n{read}\n+\n{'I' * len(read)}\n")
    return Workload(NAME, reference, files)


def kept_pairs(program: str | Path, workload: Workload, folder: Path) -> int:
    """Both sides of a kept pair are unique, or were rescued from a read that spans the ligation."""
    sam, sizes = folder / "hi_c.sam", folder / "hi_c.sizes"
    aligners.run(aligners.command(program, "mem -5SP -T0 -t 2 {reference} {reads}", workload), sam)
    sizes.write_text("".join(f"{name}\t{len(bases)}\n"
                             for name, bases in workloads.contigs_of(workload.reference).items()))
    pairs = subprocess.run(
        ["pairtools", "parse", "--min-mapq", "30", "--drop-sam", "-c", sizes, sam],
        stdout=subprocess.PIPE, text=True, check=True).stdout
    kinds = Counter(line.split("\t")[7] for line in pairs.splitlines() if line[0] != "#")
    return kinds["UU"] + kinds["UR"] + kinds["RU"]


def measure(program: Path, cache: Path, folder: Path) -> Row:
    print(f"bench: {NAME}", file=sys.stderr)
    workload = simulate(workloads.genome_named("chr20", cache), folder)
    aligners.peer_command("bwa", workload)
    ours, theirs = kept_pairs(program, workload, folder), kept_pairs("bwa", workload, folder)
    return more_is_better(f"{NAME}, {PAIRS:,} pairs", "bwa", "pairs kept", ours, theirs,
                          outcome(ours >= 0.99 * theirs, "at least 99%"))
