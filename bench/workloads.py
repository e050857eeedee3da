"""The references and reads that the aligner is measured on."""

from __future__ import annotations

import gzip
import math
import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from cache import cached

E_COLI = Path("/usr/share/doc/ragout/examples/E.Coli/references/MG1655-K12.fasta.gz")
BACTERIA = E_COLI.parents[2]
PROTEINS = Path("/usr/share/doc/mmseqs2/example-data")
GENOMES = {
    "chr20": Path("/usr/share/doc/vt/examples/ref/20.fa.gz"),
    "falciparum": Path("/usr/share/doc/smalt/test/data/genome_1.fa.gz"),
    "dictyostelium": Path("/usr/share/spaln/seqdb/dictdisc_g.gf.gz"),
}
CHR_X = Path("/usr/share/doc/smalt/test/data/hs37chrXtrunc.fa.gz")
TWO_CHROMOSOMES = "chr20 and chrX 2x150"


@dataclass
class Workload:
    name: str
    reference: Path
    reads: list[Path]
    simulated: bool = False
    preset: str = "sr"  # minimap2's name for such reads


def file_stem(name: str) -> str:
    return re.sub(r"\W+", "_", name)


def unpack(packed: Path, plain: Path) -> Path:
    plain.write_bytes(gzip.decompress(packed.read_bytes()))
    return plain


def joined(packed: list[Path], plain: Path) -> Path:
    """Unpacks several FASTA files into one."""
    return cached(plain, lambda partial: partial.write_bytes(
        b"".join(gzip.decompress(path.read_bytes()).rstrip() + b"\n" for path in packed)))


def genome_named(name: str, cache: Path) -> Path:
    return joined([GENOMES[name]], cache / f"{name}.fa")


def contigs_of(reference: Path) -> dict[str, str]:
    records = [text.partition("\n") for text in reference.read_text()[1:].split("\n>")]
    return {title.split()[0]: lines.replace("\n", "").upper() for title, _, lines in records}


def simulate(name: str, reference: Path, pairs: int, *options: str) -> Workload:
    """Simulates read pairs with wgsim. `options` are wgsim's, and override the defaults here."""
    first, second = (reference.with_name(f"{file_stem(name)}_{mate}.fq") for mate in (1, 2))
    cached(second, lambda partial: subprocess.run(
        ["wgsim", "-S", "7", "-N", str(pairs), "-1", "150", "-2", "150", "-e", "0.005",
         "-d", "400", "-s", "50", *options, reference, first, partial],
        check=True, capture_output=True))
    return Workload(name, reference, [first, second], simulated=True)


def reverse_complement(bases: str) -> str:
    return bases[::-1].translate(str.maketrans("ACGT", "TGCA"))


def with_errors(bases: str, rate: float, draw: random.Random) -> str:
    """Adds sequencing errors: a third each are substitutions, insertions and deletions. A gap is
    extended by each further base with probability 0.3."""
    parts = []
    at = 0
    while (error := at + int(draw.expovariate(-math.log1p(-rate)))) < len(bases):
        parts.append(bases[at:error])
        kind, length = draw.randrange(3), 1 + int(draw.expovariate(-math.log(0.3)))
        if kind == 0:
            parts.append(draw.choice("ACGT".replace(bases[error], "")))
        elif kind == 1:
            parts += draw.choices("ACGT", k=length)
        at = error + (1, 0, length)[kind]
    return "".join(parts) + bases[at:]


def simulate_long(name: str, reference: Path, count: int, rate: float,
                  length: int = 10_000) -> Workload:
    """Simulates long reads, and names them after their origin as wgsim does."""
    contigs = list(contigs_of(reference).items())
    draw = random.Random(7)
    reads: list[str] = []
    while len(reads) < count:
        (contig, bases), = draw.choices(contigs, [len(bases) for _, bases in contigs])
        begin = draw.randrange(len(bases))
        read = bases[begin:begin + length]
        if len(read) < length or "N" in read:
            continue
        if draw.random() < 0.5:
            read = reverse_complement(read)
        read = with_errors(read, rate, draw)
        reads.append(f"@{contig}_{begin + 1}_{begin + length}_0:0:0_0:0:0_{len(reads):x}\n"
                     f"{read}\n+\n{'5' * len(read)}\n")
    path = reference.with_name(f"{file_stem(name)}.fq")
    path.write_text("".join(reads))
    return Workload(name, reference, [path], True, "map-hifi" if rate <= 0.01 else "map-ont")


def rewritten(workload: Workload, how: str, folder: Path,
              change: Callable[[bytes], bytes]) -> Workload:
    """Writes a copy of each file of reads into the folder, with its bytes changed."""
    name = f"{workload.name}, {how}"
    copies = [folder / file_stem(f"{name} {mate}") for mate in range(len(workload.reads))]
    for path, copy in zip(workload.reads, copies):
        copy.write_bytes(change(path.read_bytes()))
    return replace(workload, name=name, reads=copies)


def for_mapping(data: Path, folder: Path, pairs: int) -> Iterator[Workload]:
    def reference_of(name: str) -> Path | None:
        if (data / name).is_dir():
            return unpack(data / name / "ref.fa.gz", folder / f"{name}.fa")
        print(f"bench: skipping {name}, which is not in {data}", file=sys.stderr)
        return None

    if human := reference_of("human_genome"):
        yield simulate("human 2x150", human, pairs, "-r", "0.001")
    e_coli = unpack(E_COLI, folder / "e_coli.fa")
    yield simulate("E. coli 2x150", e_coli, pairs, "-r", "0.001")
    yield simulate("E. coli 2x150, 4% diverged", e_coli, pairs, "-r", "0.04", "-R", "0.1", "-h")
    bacteria = joined(sorted(BACTERIA.glob("*/references/*.fasta.gz")), folder / "bacteria.fa")
    yield simulate("16 bacteria 2x150", bacteria, pairs, "-r", "0.001")
    for name, genome in [("human", human), ("E. coli", e_coli)]:
        if genome:
            yield simulate(f"{name} 2x50", genome, pairs, "-r", "0.001", "-1", "50", "-2", "50")
            yield simulate(f"{name} 2x250", genome, pairs, "-r", "0.001", "-1", "250", "-2", "250",
                           "-d", "600")
            single = simulate(f"{name} 1x150", genome, 2 * pairs, "-r", "0.001")
            yield replace(single, reads=single.reads[:1])
    for name in ("human_illumina", "hiv_illumina"):
        if reference := reference_of(name):
            yield Workload(name, reference, [data / name / f"reads_{m}.fq.gz" for m in (1, 2)])
    for (name, genome), percent in product([("human", human), ("E. coli", e_coli)], [1, 8, 15]):
        if genome:
            yield simulate_long(f"{name} 10 kb, {percent}% errors", genome, pairs // 50,
                                percent / 100)
    if reference := reference_of("lambda_long"):
        yield Workload("lambda_long", reference, [data / "lambda_long" / "reads.fq.gz"],
                       preset="map-ont")
    if (hifi := data / "human_hifi" / "reads.fq.gz").exists():
        yield Workload("human_hifi", genome_named("chr20", folder), [hifi], preset="map-hifi")
    strain = unpack(E_COLI.with_name("DH1.fasta.gz"), folder / "dh1.fa")
    yield Workload("E. coli DH1 assembly", e_coli, [strain], preset="asm5")


def two_chromosomes(cache: Path) -> Workload:
    """500,000 reads from chr20 and 70 Mb of chrX, whose index is far larger than a CPU's cache."""
    reference = joined([GENOMES["chr20"], CHR_X], cache / "chr20_and_chrX.fa")
    return simulate(TWO_CHROMOSOMES, reference, 250_000, "-r", "0.001")


def for_accuracy(name: str, reference: Path, mates: int, length: int) -> Workload:
    """20,000 reads with 1% errors, from a genome that differs at 1% of its bases. 30% of those
    differences are indels, and an indel is extended by each further base with probability 0.7."""
    workload = simulate(name, reference, 20_000 // mates, "-S", str(1000 * mates + length),
                        "-1", str(length), "-2", str(length), "-d", str(max(400, 2 * length + 100)),
                        "-e", "0.01", "-r", "0.01", "-R", "0.3", "-X", "0.7")
    return replace(workload, reads=workload.reads[:mates])


def for_search(folder: Path) -> Workload:
    """256 reads of 70 to 200 bases, with 3% substitutions, from 400 kb of E. coli."""
    lines = gzip.decompress(E_COLI.read_bytes()).decode().splitlines()
    bases = "".join(lines[1:])[:400_000]
    draw = random.Random(1)
    reads = []
    for number in range(256):
        begin = draw.randrange(len(bases) - 200)
        read = "".join(draw.choice("ACGT") if draw.random() < 0.04 else base
                       for base in bases[begin:begin + draw.randint(70, 200)])
        reads.append(f">r{number}\n{read}\n")
    workload = Workload("exhaustive 256 x 400 kb", folder / "target.fa", [folder / "queries.fa"])
    workload.reference.write_text(f">target\n{bases}\n")
    workload.reads[0].write_text("".join(reads))
    return workload


def for_proteins(folder: Path) -> Workload:
    """The first 16 queries of Debian's mmseqs2-examples, against its database."""
    queries = unpack(PROTEINS / "QUERY.fasta.gz", folder / "protein_queries.fa")
    queries.write_text("\n>".join(queries.read_text().split("\n>")[:16]) + "\n")
    return Workload("16 proteins x UniProt sample",
                    unpack(PROTEINS / "DB.fasta.gz", folder / "proteins.fa"), [queries])
