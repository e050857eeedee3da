"""Scores any mapper's alignments by one rule, since each mapper defines its AS tag differently."""

from __future__ import annotations

import re

from accuracy import Record

# The defaults of both gpualign and bwa. A gap of k bases costs GAP_OPEN + k * GAP_EXTEND.
MATCH, MISMATCH, AMBIGUOUS, GAP_OPEN, GAP_EXTEND = 1, 4, 1, 6, 1


def pair_score(base: str, reference_base: str) -> int:
    if base not in "ACGT" or reference_base not in "ACGT":
        return -AMBIGUOUS
    return MATCH if base == reference_base else -MISMATCH


def local_score(record: Record, contigs: dict[str, str]) -> int:
    """Returns the best score of any stretch of the CIGAR, so that it does not matter whether a
    mapper clips a poor end. An unmapped read scores 0."""
    if not record.is_mapped:
        return 0
    contig = contigs[record.contig]
    in_read, in_contig = 0, record.position - 1
    score = best = 0
    for digits, operation in re.findall(r"(\d+)(\D)", record.cigar):
        length = int(digits)
        if operation in "M=X":
            for step in map(pair_score, record.bases[in_read:in_read + length],
                            contig[in_contig:in_contig + length]):
                score = max(score + step, 0)
                best = max(best, score)
        elif operation in "ID":
            score = max(score - GAP_OPEN - length * GAP_EXTEND, 0)
        in_read += length * (operation in "MIS=X")
        in_contig += length * (operation in "MD=X")
    return best
