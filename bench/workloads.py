"""The references and reads that the aligner is measured on."""

from __future__ import annotations

import gzip
import random
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

E_COLI = Path("/usr/share/doc/ragout/examples/E.Coli/references/MG1655-K12.fasta.gz")
PROTEINS = Path("/usr/share/doc/mmseqs2/example-data")


@dataclass
class Workload:
    name: str
    reference: Path
    reads: list[Path]
    simulated: bool = False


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
    for name in ("human_illumina", "hiv_illumina"):
        if reference := reference_of(name):
            yield Workload(name, reference, [data / name / f"reads_{m}.fq.gz" for m in (1, 2)])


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
