"""Simulates Illumina reads from a diploid region of chr20 whose variants are known."""

from __future__ import annotations

import gzip
import random
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import workloads
from cache import cached
from workloads import Workload

NAME = "calls"
CONTIG = "20"
REGION = range(10_000_000, 12_000_000)
COVERAGE = 30
LONG_INDEL, LONGEST_INDEL = 10, 100
LONG_INDEL_SPACING = 4000


class Site(NamedTuple):
    begin: int  # from 0
    reference: str
    alleles: tuple[str, ...]  # one for each haplotype


def published_sites(vcf: Path) -> Iterator[Site]:
    """Yields the variants in REGION of the file's one sample. An unphased genotype is taken in the
    order written."""
    with gzip.open(vcf, "rt") as lines:
        for line in lines:
            if line.startswith("#"):
                continue
            contig, position, _, reference, alternatives, *_, sample = line.split("\t")
            if contig == CONTIG and int(position) - 1 in REGION:
                alleles = [reference, *alternatives.split(",")]
                genotype = re.split("[|/]", sample.partition(":")[0])
                yield Site(int(position) - 1, reference, tuple(alleles[int(i)] for i in genotype))


def long_indels(bases: str) -> Iterator[Site]:
    """Yields evenly spaced indels. Half are deletions, a quarter insert random bases, and a quarter
    duplicate the bases that follow. A third are homozygous."""
    draw = random.Random(7)
    for begin in REGION[LONG_INDEL_SPACING // 2::LONG_INDEL_SPACING]:
        length = draw.randint(LONG_INDEL, LONGEST_INDEL)
        anchor, following = bases[begin], bases[begin + 1:begin + 1 + length]
        novel = "".join(draw.choices("ACGT", k=length))
        removed, added = draw.choice([(following, ""), (following, ""), ("", novel),
                                      ("", following)])
        old, new = anchor + removed, anchor + added
        yield Site(begin, old, draw.choice([(old, new), (new, old), (new, new)]))


def without_overlaps(sites: list[Site]) -> Iterator[Site]:
    end = 0
    for site in sorted(sites):
        if site.begin >= end:
            yield site
            end = site.begin + len(site.reference)


def haplotype(bases: str, sites: list[Site], which: int) -> str:
    parts = []
    at = REGION.start
    for site in sites:
        parts += [bases[at:site.begin], site.alleles[which]]
        at = site.begin + len(site.reference)
    return "".join(parts) + bases[at:REGION.stop]


def as_vcf(sites: list[Site]) -> str:
    lines = ["##fileformat=VCFv4.2", f"##contig=<ID={CONTIG}>",
             "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO"]
    lines += [f"{CONTIG}\t{site.begin + 1}\t.\t{site.reference}\t{allele}\t.\t.\t."
              for site in sites for allele in sorted(set(site.alleles) - {site.reference})]
    return "\n".join(lines) + "\n"


def simulate(published: Path, cache: Path) -> tuple[Workload, Path]:
    """Returns the reads, and a VCF file of the variants that they carry."""
    reference = workloads.genome_named("chr20", cache)

    def write_reads_and_truth(truth: Path) -> None:
        bases = workloads.contigs_of(reference)[CONTIG]
        sites = list(without_overlaps([*published_sites(published), *long_indels(bases)]))
        haplotypes = cache / f"{NAME}_haplotypes.fa"
        haplotypes.write_text("".join(f">haplotype{which + 1}\n{haplotype(bases, sites, which)}\n"
                                      for which in (0, 1)))
        subprocess.run(["art_illumina", "-ss", "HS25", "-l", "150", "-p", "-m", "400", "-s", "50",
                        "-f", str(COVERAGE / 2), "-rs", "7", "-na", "-i", haplotypes,
                        "-o", cache / f"{NAME}_"], check=True, capture_output=True)
        truth.write_text(as_vcf(sites))

    truth = cached(cache / f"{NAME}_truth.vcf", write_reads_and_truth)
    return Workload(NAME, reference, [cache / f"{NAME}_{mate}.fq" for mate in (1, 2)]), truth
