"""Draws structural variants of chr20, and simulates HiFi and nanopore reads that carry them."""

from __future__ import annotations

import json
import math
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import tandem_repeats
import workloads
from cache import cached
from workloads import Workload, reverse_complement

CONTIG = "20"
KINDS = DELETION, INSERTION, INVERSION, DUPLICATION, EXPANSION = (
    "deletion", "insertion", "inversion", "duplication", "expansion")
VARIANTS_OF_EACH_KIND = 50
SMALLEST, LARGEST = 50, 50_000
LONGEST_SHORT_UNIT, SHORTEST_MINISATELLITE = 6, 200

COVERAGE = 16
SHORTEST_READ, LONGEST_READ = 500, 50_000
MARGIN = 1000  # A read is kept if it comes this close to its variant.
FLANK = LONGEST_READ + MARGIN  # No read reaches further from its variant.


class Variant(NamedTuple):
    """A variant whose allele replaces the bases from begin to end. For an expansion, those bases
    are the whole tandem repeat."""

    kind: str
    begin: int  # from 0
    end: int
    size: int
    homozygous: bool
    allele: str


class Technology(NamedTuple):
    name: str
    preset: str  # minimap2's name for such reads
    mean_length: int
    length_deviation: int
    error_rates: tuple[float, float]  # minimum and maximum, counting a gap as one error


HIFI = Technology("HiFi", "map-hifi", 15_000, 3000, (0.001, 0.008))
NANOPORE = Technology("nanopore", "map-ont", 9000, 7000, (0.04, 0.08))


def log_uniform(least: float, greatest: float, draw: random.Random) -> float:
    return least * math.pow(greatest / least, draw.random())


def on_either_strand(bases: str, draw: random.Random) -> str:
    return reverse_complement(bases) if draw.random() < 0.5 else bases


def inserted_bases(bases: str, size: int, draw: random.Random) -> str:
    """Half of insertions are random bases, and half are copies of another place."""
    if draw.random() < 0.5:
        return "".join(draw.choices("ACGT", k=size))
    while True:
        source = draw.randrange(len(bases) - size)
        if "N" not in (copy := bases[source:source + size]):
            return on_either_strand(copy, draw)


def expanded(bases: str, repeat: tandem_repeats.Repeat, size: int, draw: random.Random) -> str:
    """Returns the repeat with at least `size` more bases, made of runs of its own units."""
    begin, end, unit = repeat.longest
    units = [bases[at:at + unit] for at in range(begin, end - unit + 1, unit)]
    count = math.ceil(size / unit)
    added: list[str] = []
    while len(added) < count:
        first, last = sorted(draw.sample(range(len(units) + 1), 2))
        added += units[first:last]
    at = begin + unit * draw.randint(0, len(units))
    return bases[repeat.begin:at] + "".join(added[:count]) + bases[at:repeat.end]


def draw_variants(bases: str) -> list[Variant]:
    """Draws the variants, a third of them homozygous. Half of the expansions are in
    microsatellites, and half in minisatellites."""
    draw = random.Random(7)
    repeats = tandem_repeats.repeats_in(bases)
    microsatellites = [each for each in repeats if each.longest.unit <= LONGEST_SHORT_UNIT]
    minisatellites = [each for each in repeats if each.longest.unit > LONGEST_SHORT_UNIT
                      and each.end - each.begin >= SHORTEST_MINISATELLITE]

    def anywhere(kind: str, size: int) -> Variant:
        begin = draw.randrange(len(bases) - size)
        end = begin + size
        if kind == EXPANSION:
            repeat = draw.choice(draw.choice([microsatellites, minisatellites]))
            begin, end, allele = repeat.begin, repeat.end, expanded(bases, repeat, size, draw)
            size = len(allele) - (end - begin)
        elif kind == INSERTION:
            end, allele = begin, inserted_bases(bases, size, draw)
        else:
            old = bases[begin:end]
            allele = {DELETION: "", INVERSION: reverse_complement(old), DUPLICATION: 2 * old}[kind]
        return Variant(kind, begin, end, size, draw.random() < 1 / 3, allele)

    def has_room(variant: Variant) -> bool:
        begin, end = variant.begin - FLANK, variant.end + FLANK
        return (0 <= begin and end <= len(bases) and "N" not in bases[begin:end]
                and all(other.end <= begin or end <= other.begin for other in variants))

    variants: list[Variant] = []
    for kind in KINDS * VARIANTS_OF_EACH_KIND:
        size = round(log_uniform(SMALLEST, LARGEST, draw))
        while not has_room(variant := anywhere(kind, size)):
            pass
        variants.append(variant)
    return sorted(variants, key=lambda variant: variant.begin)


def molecules(haplotype: str, technology: Technology, draw: random.Random) -> Iterator[str]:
    """Simulates a shotgun library of one haplotype, at half of COVERAGE, and yields the molecules
    that come within MARGIN of the allele between its two flanks. Their lengths have a gamma
    distribution."""
    scale = technology.length_deviation ** 2 / technology.mean_length
    spacing = technology.mean_length / (COVERAGE / 2)
    begin = 0
    while (begin := begin + round(draw.expovariate(1 / spacing))) < len(haplotype) - FLANK + MARGIN:
        length = round(draw.gammavariate(technology.mean_length / scale, scale))
        if SHORTEST_READ <= length <= LONGEST_READ and begin + length > FLANK - MARGIN:
            yield haplotype[begin:begin + length]


def as_fastq(bases: str, variants: list[Variant], technology: Technology) -> str:
    """Simulates the reads, in random order as from a sequencer. Each is named after its variant and
    its allele."""
    draw = random.Random(7)
    reads: list[str] = []
    for kind, begin, end, size, homozygous, allele in variants:
        for is_variant in (True, homozygous):
            haplotype = (bases[begin - FLANK:begin] + (allele if is_variant else bases[begin:end])
                         + bases[end:end + FLANK])
            name = f"{kind}_{begin}_{size}_{'alt' if is_variant else 'ref'}"
            for molecule in molecules(haplotype, technology, draw):
                rate = log_uniform(*technology.error_rates, draw)
                read = workloads.with_errors(on_either_strand(molecule, draw), rate, draw)
                quality = chr(33 + round(-10 * math.log10(rate)))
                reads.append(f"@{name}_{len(reads)}\n{read}\n+\n{quality * len(read)}\n")
    draw.shuffle(reads)
    return "".join(reads)


def name_of(technology: Technology) -> str:
    return f"structural {technology.name}"


def simulate(technology: Technology, cache: Path) -> tuple[Workload, list[Variant]]:
    """Returns the reads, and the variants that they carry, which every technology shares."""
    reference = workloads.genome_named("chr20", cache)
    truth = cached(cache / "structural_truth.json", lambda partial: partial.write_text(
        json.dumps(draw_variants(workloads.contigs_of(reference)[CONTIG]))))
    variants = [Variant(*fields) for fields in json.loads(truth.read_text())]
    name = name_of(technology)
    reads = cached(cache / f"{workloads.file_stem(name)}.fq", lambda partial: partial.write_text(
        as_fastq(workloads.contigs_of(reference)[CONTIG], variants, technology)))
    return Workload(name, reference, [reads], preset=technology.preset), variants
