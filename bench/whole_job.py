"""Times the whole job, from gzipped FASTQ to a sorted BAM file with its duplicates marked."""

from __future__ import annotations

import gzip
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import aligners
import workloads
from cache import cached
from errors import outcome
from report import Row, less_is_better
from workloads import Workload

NAME = "whole job"
PEER = "minibwa"
MIN_SPEED = 5.5
MAX_SIZE = 1.12


def deep_reads(cache: Path) -> Workload:
    """A million reads from ART that cover chr20:10-15 Mb thirty times, for chr20 and chrX."""
    reference = workloads.two_chromosomes(cache).reference
    first, second = (cache / f"deep_{mate}.fq.gz" for mate in (1, 2))

    def write(partial: Path) -> None:
        region = cache / "deep.fa"
        region.write_text(f">20\n{workloads.contigs_of(reference)['20'][10**7:15 * 10**6]}\n")
        subprocess.run(["art_illumina", "-ss", "HS25", "-l", "150", "-p", "-m", "400", "-s", "50",
                        "-f", "30", "-rs", "7", "-na", "-i", region, "-o", cache / "deep_"],
                       check=True, capture_output=True)
        for plain, packed in [(first.with_suffix(""), first), (second.with_suffix(""), partial)]:
            packed.write_bytes(gzip.compress(plain.read_bytes(), compresslevel=4))
            plain.unlink()

    return Workload(NAME, reference, [first, cached(second, write)])


def measure(ours: Path, peers: list[str], cache: Path, folder: Path, repeats: int) -> Iterator[Row]:
    if PEER not in peers:
        print(f"bench: skipping the {NAME}: {PEER} is not among the peers", file=sys.stderr)
        return
    print(f"bench: {NAME}", file=sys.stderr)
    workload = deep_reads(cache)
    own, other, again = (folder / f"{name}.bam" for name in (aligners.OURS, PEER, "again"))
    pipeline = (f"{shlex.join(aligners.peer_command(PEER, workload))} | samtools fixmate -u -m - - "
                "| samtools sort -u | samtools markdup --write-index - " + shlex.quote(str(other)))
    times = aligners.race({
        aligners.OURS: [*aligners.our_command(ours, workload), "--sort", "--mark-duplicates",
                        "-o", str(own)],
        PEER: ["bash", "-o", "pipefail", "-c", pipeline]}, folder, repeats)
    ours_cpu, their_cpu = times[aligners.OURS].cpu, times[PEER].cpu
    yield less_is_better(NAME, f"{PEER} | samtools", "CPU seconds", ours_cpu, their_cpu,
                         outcome(their_cpu >= MIN_SPEED * ours_cpu, f"at least {MIN_SPEED}x"))

    aligners.run(["samtools", "view", "-b", str(own)], again)
    size, their_size = own.stat().st_size, again.stat().st_size
    yield less_is_better(NAME, "samtools, same records", "bytes", size, their_size,
                         outcome(size <= MAX_SIZE * their_size, f"at most {MAX_SIZE}x"))
