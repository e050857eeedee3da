"""Scores the records of a SAM file."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

UNMAPPED, REVERSE, SECOND_MATE, SECONDARY, SUPPLEMENTARY = 0x4, 0x10, 0x80, 0x100, 0x800
SLACK = 20
CONFIDENT = 30


class Record(NamedTuple):
    name: str
    flag: int
    contig: str
    position: int
    quality: int
    cigar: str
    bases: str

    @property
    def is_mapped(self) -> bool:
        return not self.flag & UNMAPPED

    @property
    def is_confident(self) -> bool:
        return self.is_mapped and self.quality >= CONFIDENT

    @property
    def read(self) -> tuple[str, int]:
        return self.name, self.flag & SECOND_MATE

    @property
    def alignment(self) -> tuple[int, str, int, str]:
        return self.flag & (UNMAPPED | REVERSE), self.contig, self.position, self.cigar


@dataclass
class Accuracy:
    aligned_bases: int = 0
    right: int = 0
    confident: int = 0
    confidently_wrong: int = 0


def records_without(flags: int, sam: Path) -> Iterator[Record]:
    with sam.open() as lines:
        for line in lines:
            if line.startswith("@"):
                continue
            name, flag, contig, position, quality, cigar, _, _, _, bases, _ = line.split("\t", 10)
            if not int(flag) & flags:
                yield Record(name, int(flag), contig, int(position), int(quality), cigar, bases)


def primary_records(sam: Path) -> Iterator[Record]:
    return records_without(SECONDARY | SUPPLEMENTARY, sam)


def bases_in(cigar: str, operations: str) -> int:
    return sum(map(int, re.findall(rf"(\d+)[{operations}]", cigar)))


def aligned_bases_of_all_parts(sam: Path) -> int:
    """Counts the query bases in primary and supplementary alignments."""
    return sum(bases_in(record.cigar, "MI=X")
               for record in records_without(UNMAPPED | SECONDARY, sam))


def is_right(record: Record) -> bool:
    """Whether a simulated read maps within SLACK bases of its origin, allowing for clipping. wgsim
    names a pair after its contig and the positions of its two outer ends."""
    origin, left, right = record.name.rsplit("_", 5)[:3]
    clip = re.search(r"(\d+)[SH]$" if record.flag & REVERSE else r"^(\d+)[SH]", record.cigar)
    clipped = int(clip[1]) if clip else 0
    if record.flag & REVERSE:
        error = record.position - 1 + bases_in(record.cigar, "MDN=X") + clipped - int(right)
    else:
        error = record.position - clipped - int(left)
    return record.contig == origin and abs(error) <= SLACK


def is_near(record: Record) -> bool:
    """Whether the middle of a simulated long read's alignment lies within its true interval."""
    origin, left, right = record.name.rsplit("_", 5)[:3]
    middle = record.position + bases_in(record.cigar, "MD") // 2
    return record.contig == origin and int(left) <= middle <= int(right)


def score(sam: Path, simulated: bool, long: bool = False) -> Accuracy:
    accuracy = Accuracy()
    for record in primary_records(sam):
        if not record.is_mapped:
            continue
        right = not simulated or (is_near(record) if long else is_right(record))
        accuracy.aligned_bases += bases_in(record.cigar, "MI=X")
        accuracy.right += right
        accuracy.confident += record.is_confident
        accuracy.confidently_wrong += record.is_confident and not right
    return accuracy


def expect_valid(sam: Path, reference: Path) -> None:
    """Exits unless samtools can sort the records, and finds nothing to change in MD or NM."""
    by_position = sam.with_suffix(".bam")
    for command in (["sort", "-l0", "-o", str(by_position), str(sam)],
                    ["calmd", "-u", str(by_position), str(reference)]):
        done = subprocess.run(["samtools", *command], stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, text=True)
        if done.returncode != 0 or done.stderr:
            raise SystemExit(f"bench: samtools {command[0]} complains: {done.stderr[:500]}")
