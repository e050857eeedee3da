"""Compares the variants that two aligners' records lead to."""

from __future__ import annotations

import subprocess
from pathlib import Path

from report import Row, more_is_better
from workloads import Workload

NORMALISE = 'bcftools norm -Ou -f "$2" -m -both'
QUERY = "bcftools query -f '%CHROM %POS %REF %ALT\\n'"
CALL = """samtools fixmate -u -m "$1" - | samtools sort -u | samtools markdup -u - - |
  bcftools mpileup -Ou -f "$2" - | bcftools call -Ou -mv"""


def printed_by(pipeline: str, file: Path, reference: Path) -> set[str]:
    done = subprocess.run(["bash", "-o", "pipefail", "-c", pipeline, "pipeline", file, reference],
                          capture_output=True, text=True, check=True)
    return set(done.stdout.splitlines())


def calls_from(sam: Path, reference: Path) -> set[str]:
    """Calls variants, and returns each as a normalised "CHROM POS REF ALT" with one ALT allele."""
    return printed_by(f"{CALL} | {NORMALISE} | {QUERY} -i 'QUAL>=30'", sam, reference)


def listed_in(vcf: Path, reference: Path) -> set[str]:
    """Returns the variants of a VCF file, in the form that `calls_from` gives."""
    return printed_by(f'{NORMALISE} "$1" | {QUERY}', vcf, reference)


def concordance(ours: Path, bwa: Path, workload: Workload) -> Row:
    own, theirs = (calls_from(sam, workload.reference) for sam in (ours, bwa))
    return more_is_better(workload.name, "bwa", "of its calls", len(own & theirs), len(theirs),
                          f"and {len(own - theirs)} more")
