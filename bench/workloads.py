"""The references and reads that the aligner is measured on."""

from __future__ import annotations

import gzip
import math
import random
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

E_COLI = Path("/usr/share/doc/ragout/examples/E.Coli/references/MG1655-K12.fasta.gz")
BACTERIA = E_COLI.parents[2]
PROTEINS = Path("/usr/share/doc/mmseqs2/example-data")


@dataclass
class Workload:
    name: str
    reference: Path
    reads: list[Path]
    simulated: bool = False
    preset: str = "sr"  # minimap2's name for such reads


def unpack(packed: Path, plain: Path) -> Path:
    plain.write_bytes(gzip.decompress(packed.read_bytes()))
    return plain


def simulate(name: str, reference: Path, pairs: int, *mutations: str) -> Workload:
    stem = "".join(filter(str.isalnum, name))
    reads = [reference.with_name(f"{stem}_{mate}.fq") for mate in (1, 2)]
    subprocess.run(["wgsim", "-S", "7", "-N", str(pairs), "-1", "150", "-2", "150", "-e", "0.005",
                    "-d", "400", "-s", "50", *mutations, str(reference), *map(str, reads)],
                   check=True, capture_output=True)
    return Workload(name, reference, reads, simulated=True)


def with_errors(bases: str, rate: float, draw: random.Random) -> str:
    """A third each are substitutions, insertions and deletions; 30% of gaps grow at each base."""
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
    """The reads are named as by wgsim."""
    records = [text.partition("\n") for text in reference.read_text()[1:].split("\n>")]
    contigs = [(title.split()[0], lines.replace("\n", "").upper()) for title, _, lines in records]
    draw = random.Random(7)
    reads: list[str] = []
    while len(reads) < count:
        (contig, bases), = draw.choices(contigs, [len(bases) for _, bases in contigs])
        begin = draw.randrange(len(bases))
        read = bases[begin:begin + length]
        if len(read) < length or "N" in read:
            continue
        if draw.random() < 0.5:
            read = read[::-1].translate(str.maketrans("ACGT", "TGCA"))
        read = with_errors(read, rate, draw)
        reads.append(f"@{contig}_{begin + 1}_{begin + length}_0:0:0_0:0:0_{len(reads):x}\n"
                     f"{read}\n+\n{'5' * len(read)}\n")
    path = reference.with_name("".join(filter(str.isalnum, name)) + ".fq")
    path.write_text("".join(reads))
    return Workload(name, reference, [path], True, "map-hifi" if rate <= 0.01 else "map-ont")


def gzipped(workload: Workload) -> Workload:
    subprocess.run(["gzip", "-kf", *workload.reads], check=True)
    return replace(workload, name=f"{workload.name}, gzipped",
                   reads=[Path(f"{path}.gz") for path in workload.reads])


def repeated(workload: Workload, times: int) -> Workload:
    reads = [path.with_suffix(".repeated.fq") for path in workload.reads]
    for path, longer in zip(workload.reads, reads):
        longer.write_bytes(path.read_bytes() * times)
    return Workload(f"{workload.name}, {times} times over", workload.reference, reads)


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
    bacteria = folder / "bacteria.fa"
    bacteria.write_bytes(b"".join(gzip.decompress(path.read_bytes()).rstrip() + b"\n"
                                  for path in sorted(BACTERIA.glob("*/references/*.fasta.gz"))))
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
