"""Scores the variants that bcftools calls from gpualign's records and from bwa's."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

import aligners
import diploid
import variants
from cache import cached
from errors import Errors
from report import Row, more_is_better

KINDS = SNPS, SHORT_INDELS, LONG_INDELS = "SNPs", "short indels", "long indels"


def kind_of(variant: str) -> str:
    *_, reference, alternative = variant.split()
    length = abs(len(reference) - len(alternative))
    return LONG_INDELS if length >= diploid.LONG_INDEL else SHORT_INDELS if length else SNPS


def errors_in(ours: set[str], theirs: set[str]) -> Errors:
    return Errors(len(ours - theirs), len(theirs - ours), len(ours & theirs))


def rows_of(kind: str, all_true: set[str], all_ours: set[str],
            all_theirs: set[str]) -> Iterator[Row]:
    true, ours, theirs = ({variant for variant in each if kind_of(variant) == kind}
                          for each in (all_true, all_ours, all_theirs))
    case = f"{diploid.NAME}, {kind}"
    yield more_is_better(case, "bwa", "% precision", 100 * len(ours & true) / len(ours),
                         100 * len(theirs & true) / len(theirs),
                         f"false: {len(ours - true)} against {len(theirs - true)}")
    yield more_is_better(case, "bwa", "% recall", 100 * len(ours & true) / len(true),
                         100 * len(theirs & true) / len(true),
                         f"missed: {len(true - ours)} against {len(true - theirs)}, "
                         f"of {len(true):,}")


def measure(program: Path, data: Path, cache: Path, folder: Path) -> tuple[list[Row], list[Row]]:
    """Returns the rows for each kind of variant, and the rows that check the totals against their
    accuracy targets."""
    published = data / "human_variants" / "HG001_v3.3.2_chr20.vcf.gz"
    if not published.exists():
        print(f"bench: skipping human_variants, which is not in {data}", file=sys.stderr)
        return [], []
    print(f"bench: {diploid.NAME}", file=sys.stderr)
    workload, truth = diploid.simulate(published, cache)
    reference = workload.reference
    calls_of_bwa = cached(cache / f"{diploid.NAME}.bwa.txt", lambda partial: partial.write_text(
        "\n".join(sorted(variants.calls_from(aligners.records_of_peer("bwa", workload),
                                             reference)))))

    true = variants.listed_in(truth, reference)
    ours = variants.calls_from(aligners.records_of_ours(program, workload, folder), reference)
    theirs = set(calls_of_bwa.read_text().splitlines())
    case = "target for calls"
    return ([row for kind in KINDS for row in rows_of(kind, true, ours, theirs)],
            [errors_in(ours - true, theirs - true).target(case, "false calls"),
             errors_in(true - ours, true - theirs).target(case, "missed variants")])
