"""Scores the primary records of a SAM file."""

from __future__ import annotations

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

REVERSE, NOT_COUNTED = 0x10, 0x4 | 0x100 | 0x800
SLACK = 20
CONFIDENT = 30


@dataclass
class Accuracy:
    aligned_bases: int = 0
    right: int = 0
    confident: int = 0
    confidently_wrong: int = 0


def bases_in(cigar: str, operations: str) -> int:
    return sum(map(int, re.findall(rf"(\d+)[{operations}]", cigar)))


def is_right(name: str, flag: int, contig: str, position: int, cigar: str) -> bool:
    """wgsim names a pair after its contig and its two outer ends."""
    origin, left, right = name.rsplit("_", 5)[:3]
    clip = re.search(r"(\d+)[SH]$" if flag & REVERSE else r"^(\d+)[SH]", cigar)
    clipped = int(clip[1]) if clip else 0
    if flag & REVERSE:
        error = position - 1 + bases_in(cigar, "MDN=X") + clipped - int(right)
    else:
        error = position - clipped - int(left)
    return contig == origin and abs(error) <= SLACK


def is_near(name: str, contig: str, position: int, cigar: str) -> bool:
    """For a long read: whether the middle of its alignment lies within its origin."""
    origin, left, right = name.rsplit("_", 5)[:3]
    return contig == origin and int(left) <= position + bases_in(cigar, "MD") // 2 <= int(right)


def score(sam: Path, simulated: bool, long: bool = False) -> Accuracy:
    accuracy = Accuracy()
    with sam.open() as lines:
        for line in lines:
            if line.startswith("@"):
                continue
            name, flag, contig, position, quality, cigar, _ = line.split("\t", 6)
            if int(flag) & NOT_COUNTED:
                continue
            right = not simulated or (is_near(name, contig, int(position), cigar) if long else
                                      is_right(name, int(flag), contig, int(position), cigar))
            confident = int(quality) >= CONFIDENT
            accuracy.aligned_bases += bases_in(cigar, "MI=X")
            accuracy.right += right
            accuracy.confident += confident
            accuracy.confidently_wrong += confident and not right
    return accuracy


def expect_valid(sam: Path, reference: Path) -> None:
    """samtools must sort the records, and find nothing to change in MD or NM."""
    by_position = sam.with_suffix(".bam")
    for command in (["sort", "-l0", "-o", str(by_position), str(sam)],
                    ["calmd", "-u", str(by_position), str(reference)]):
        done = subprocess.run(["samtools", *command], stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, text=True)
        if done.returncode != 0 or done.stderr:
            raise SystemExit(f"bench: samtools {command[0]} complains: {done.stderr[:500]}")
