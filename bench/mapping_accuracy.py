"""Compares gpualign's primary records with bwa's, read by read, on simulated reads."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import aligners
import workloads
from accuracy import CONFIDENT, Record, is_right, primary_records
from errors import Errors, outcome
from report import Row, more_is_better
from rescoring import local_score

LENGTHS = [35, 50, 100, 150, 250]
SCORE_MARGIN = 10
READS_FOR_EACH_LOW_SCORE = 4000
CONFIDENT_PERCENT = 98

LOW_UNIT = f"score {SCORE_MARGIN} below the other"
CONFIDENT_UNIT = f"MAPQ >= {CONFIDENT}"
WRONG_UNIT = f"wrong at {CONFIDENT_UNIT}"


@dataclass
class Comparison:
    reads: int = 0
    our_confident: int = 0
    their_confident: int = 0
    confidently_wrong: Errors = field(default_factory=Errors)
    low_scores: Errors = field(default_factory=Errors)

    def __add__(self, other: Comparison) -> Comparison:
        return Comparison(self.reads + other.reads, self.our_confident + other.our_confident,
                          self.their_confident + other.their_confident,
                          self.confidently_wrong + other.confidently_wrong,
                          self.low_scores + other.low_scores)

    def rows(self, case: str) -> Iterator[Row]:
        yield self.low_scores.row(case, LOW_UNIT, f"of {self.reads:,} reads")
        yield more_is_better(case, "bwa", CONFIDENT_UNIT, self.our_confident, self.their_confident)
        yield self.confidently_wrong.row(case, WRONG_UNIT)

    def targets(self) -> Iterator[Row]:
        case = "target for mapping"
        limit = self.reads // READS_FOR_EACH_LOW_SCORE
        yield self.low_scores.row(case, LOW_UNIT, outcome(
            self.low_scores.ours <= limit,
            f"at most {limit}, which is 1 read in {READS_FOR_EACH_LOW_SCORE:,}"))
        yield more_is_better(
            case, "bwa", CONFIDENT_UNIT, self.our_confident, self.their_confident,
            outcome(100 * self.our_confident >= CONFIDENT_PERCENT * self.their_confident,
                    f"at least {CONFIDENT_PERCENT}% of bwa's"))
        yield self.confidently_wrong.target(case, WRONG_UNIT)


def is_confidently_wrong(record: Record) -> bool:
    return record.is_confident and not is_right(record)


def compare(our_sam: Path, their_sam: Path, contigs: dict[str, str]) -> Comparison:
    """Compares the files record by record, since both mappers keep the order of their input."""
    comparison = Comparison()
    for ours, theirs in zip(primary_records(our_sam), primary_records(their_sam), strict=True):
        if ours.read != theirs.read:
            raise SystemExit(f"bench: {our_sam} has {ours.name} where bwa has {theirs.name}")
        comparison.reads += 1
        comparison.our_confident += ours.is_confident
        comparison.their_confident += theirs.is_confident
        comparison.confidently_wrong.count(is_confidently_wrong(ours), is_confidently_wrong(theirs))
        if ours.alignment != theirs.alignment:
            lead = local_score(ours, contigs) - local_score(theirs, contigs)
            comparison.low_scores.count(lead <= -SCORE_MARGIN, lead >= SCORE_MARGIN)
    return comparison


def measure(ours: Path, cache: Path, folder: Path,
            wanted: Callable[[str], object]) -> tuple[list[Row], list[Row]]:
    """Returns the rows for each set of reads whose name `wanted` accepts and for their sums, and
    the rows that check the grand total against the accuracy targets."""
    rows: list[Row] = []
    sums: dict[str, Comparison] = {}
    for genome, mates in product(workloads.GENOMES, [1, 2]):
        sets = {name: length for length in LENGTHS if wanted(name := f"{genome} {mates}x{length}")}
        if not sets:
            continue
        reference = workloads.genome_named(genome, cache)
        contigs = workloads.contigs_of(reference)
        total = Comparison()
        for name, length in sets.items():
            print(f"bench: {name}", file=sys.stderr)
            workload = workloads.for_accuracy(name, reference, mates, length)
            comparison = compare(aligners.records_of_ours(ours, workload, folder),
                                 aligners.records_of_peer("bwa", workload), contigs)
            rows += comparison.rows(name)
            total += comparison
        sums[f"sum of {genome}, {'single' if mates == 1 else 'paired'}"] = total
    for name, total in sums.items():
        rows += total.rows(name)
    return rows, list(sum(sums.values(), Comparison()).targets()) if sums else []
