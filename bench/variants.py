"""Compares the variants that two aligners' records lead to."""

from __future__ import annotations

import subprocess
from pathlib import Path

from report import Row, more_is_better
from workloads import Workload

PIPELINE = """set -o pipefail
samtools fixmate -m "$1" - | samtools sort | samtools markdup - - | bcftools mpileup -f "$2" - |
  bcftools call -mv | bcftools norm -f "$2" -m -both |
  bcftools query -i 'QUAL>=30' -f '%CHROM %POS %REF %ALT\\n'"""


def calls_from(sam: Path, reference: Path) -> set[str]:
    done = subprocess.run(["bash", "-c", PIPELINE, "pipeline", sam, reference],
                          capture_output=True, text=True, check=True)
    return set(done.stdout.splitlines())


def concordance(ours: Path, bwa: Path, workload: Workload) -> Row:
    own, theirs = (calls_from(sam, workload.reference) for sam in (ours, bwa))
    return more_is_better(workload.name, "bwa", "of its calls", len(own & theirs), len(theirs),
                          f"and {len(own - theirs)} more")
