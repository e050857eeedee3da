"""Calls structural variants with Sniffles and cuteSV, and matches the calls with the truth."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path
from typing import NamedTuple

import aligners
from cache import cached
from structural_variants import DELETION, DUPLICATION, EXPANSION, INSERTION, INVERSION, Variant
from workloads import Workload

CALLERS = SNIFFLES, CUTESV = "Sniffles", "cuteSV"

# cuteSV's help suggests these for each kind of read. Sniffles has one setting for all.
CUTESV_OPTIONS = {
    "map-hifi": "--max_cluster_bias_INS 1000 --diff_ratio_merging_INS 0.9 "
                "--max_cluster_bias_DEL 1000 --diff_ratio_merging_DEL 0.5",
    "map-ont": "--max_cluster_bias_INS 100 --diff_ratio_merging_INS 0.3 "
               "--max_cluster_bias_DEL 100 --diff_ratio_merging_DEL 0.3",
}
# The minimum number of supporting reads, which is what Sniffles chooses at our coverage. cuteSV's
# default of 10 is for deeper coverage.
CUTESV_SUPPORT = 3

MAXIMUM_DISTANCE = 500
MINIMUM_SIZE_RATIO = 0.7
SVTYPES = {DELETION: ["DEL"], INSERTION: ["INS"], INVERSION: ["INV"],
           DUPLICATION: ["DUP", "INS"], EXPANSION: ["DUP", "INS"]}


class Call(NamedTuple):
    svtype: str
    position: int
    size: int  # 0 for a breakend

    def resembles(self, first: int, last: int, size: int) -> bool:
        """Whether the call has about this size, and begins near the range from first to last."""
        return (first - MAXIMUM_DISTANCE <= self.position <= last + MAXIMUM_DISTANCE
                and min(self.size, size) >= MINIMUM_SIZE_RATIO * max(self.size, size))

    def finds(self, variant: Variant) -> bool:
        """Whether the call matches a true variant. A duplication or an expansion may be called
        anywhere in the sequence that it repeats."""
        last = variant.end if variant.kind in (DUPLICATION, EXPANSION) else variant.begin
        return (self.svtype in SVTYPES[variant.kind]
                and self.resembles(variant.begin, last, variant.size))

    def agrees_with(self, other: Call) -> bool:
        return (self.svtype == other.svtype
                and self.resembles(other.position, other.position, other.size))


def run(*arguments: str | Path) -> None:
    aligners.run(list(map(str, arguments)), Path(os.devnull))


def indexed_bam(sam: Path) -> Path:
    bam = sam.with_suffix(".bam")
    return cached(bam, lambda partial: run("samtools", "sort", "-u", "-O", "bam", "--write-index",
                                           "-o", f"{partial}##idx##{bam}.bai", sam))


def write_calls(caller: str, bam: Path, workload: Workload, vcf: Path) -> None:
    if caller == SNIFFLES:
        run("sniffles", "--threads", "1", "--allow-overwrite", "--input", bam, "--vcf", vcf)
        return
    with tempfile.TemporaryDirectory(prefix="weft-bench-") as scratch:
        run("cuteSV", "--threads", "1", "--min_support", str(CUTESV_SUPPORT),
            *CUTESV_OPTIONS[workload.preset].split(), bam, workload.reference, vcf, scratch)


def calls_from(sam: Path, caller: str, workload: Workload) -> list[Call]:
    """Returns the calls that pass the caller's filters. The VCF is kept beside the SAM file."""
    vcf = cached(sam.with_suffix(f".{caller}.vcf"),
                 lambda partial: write_calls(caller, indexed_bam(sam), workload, partial))
    calls = []
    for line in vcf.read_text().splitlines():
        if line.startswith("#"):
            continue
        _, position, _, _, _, _, filters, fields, *_ = line.split("\t")
        info = dict(field.split("=", 1) for field in fields.split(";") if "=" in field)
        if filters == "PASS":
            calls.append(Call(info["SVTYPE"], int(position), abs(int(info.get("SVLEN", 0)))))
    return calls
