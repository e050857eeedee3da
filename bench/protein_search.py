"""Times each sensitivity of protein search beside its peer, on Swiss-Prot, and counts the pairs of
a query and a target that each finds."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import aligners
import workloads
from cache import cached
from errors import outcome
from report import Row, less_is_better, more_is_better

SWISS_PROT = "/usr/share/metastudent-data/dataset_201401/BPO/goasp.fasta"
EVALUE = "1e-5"
TARGETS = "500"
NOWHERE = Path("/dev/null")

Scores = dict[tuple[str, str], int]


@dataclass
class Contest:
    name: str
    queries: str
    flags: str
    peer: str
    peer_flags: str
    min_speed: float


DIAMOND = f"--very-sensitive --quiet -p 2 -e {EVALUE} -k {TARGETS} -f 6 qseqid sseqid score"
CONTESTS = [
    Contest("exact", "20 proteins", "", "swipe",
            f"-a 2 -e {EVALUE} -v {TARGETS} -b {TARGETS} -m 7 -d {{db}} -i {{queries}}", 2.5),
    Contest("high", "20 proteins", "--sensitivity high", "blastp",
            f"-num_threads 2 -evalue {EVALUE} -max_target_seqs {TARGETS} -outfmt 6 "
            "-db {db} -query {queries}", 3),
    Contest("fast", "500 proteins", "--sensitivity fast", "diamond",
            f"blastp -d {{db}}.dmnd -q {{queries}} {DIAMOND}", 2),
    Contest("translated", "10,000 reads", "--sensitivity fast --translate", "diamond",
            f"blastx -d {{db}}.dmnd -q {{queries}} {DIAMOND}", 1.5),
]


def write_swiss_prot(fasta: Path) -> None:
    """Debian's titles are an accession and a list of GO terms. Only the accession is kept."""
    text = subprocess.run(["blastdbcmd", "-db", SWISS_PROT, "-entry", "all"],
                          stdout=subprocess.PIPE, text=True, check=True).stdout
    fasta.write_text(re.sub(r"\|.*", "", text))


def write_queries(name: str, fasta: Path, folder: Path) -> None:
    """The proteins are the queries of Debian's mmseqs2-examples: all, or every 25th. The reads have
    150 bases of E. coli, with 1% errors."""
    if name.endswith("reads"):
        genome = workloads.unpack(workloads.E_COLI, folder / "e_coli.fa")
        aligners.run(["wgsim", "-S", "1", "-N", "10000", "-1", "150", "-2", "150", "-e", "0.01",
                      str(genome), str(fasta), str(NOWHERE)], NOWHERE)
        return
    entries = workloads.unpack(workloads.PROTEINS / "QUERY.fasta.gz", fasta).read_text()
    chosen = entries[1:].split("\n>")[::500 // int(name.split()[0])]
    fasta.write_text("".join(f">{entry.split('|')[1]}\n{entry.splitlines()[-1]}\n"
                             for entry in chosen))


def save_database(peer: str, fasta: Path) -> None:
    """This is not timed. SWIPE reads only version 4 of BLAST's format."""
    arguments = (f"diamond makedb --quiet -d {fasta} --in" if peer == "diamond" else
                 "makeblastdb -dbtype prot -blastdb_version 4 -in")
    cached(fasta.with_name(f"{fasta.name}.{arguments.split()[0]}.log"),
           lambda log: aligners.run([*arguments.split(), str(fasta)], log))


def pairs_in(table: Path) -> set[tuple[str, ...]]:
    return {tuple(line.split("\t")[:2]) for line in table.read_text().splitlines()}


def best_scores(table: Path) -> Scores:
    rows = (line.split("\t") for line in reversed(table.read_text().splitlines()))
    return {(query, target): int(score) for query, target, *_, score in rows}


def swipe_scores(xml: Path) -> Scores:
    hits = re.findall(r"<query>(\S+?)</query>\s*<name>(?:gnl\S+ )?(\S+?)\s*</name>.*?<score>(\d+)",
                      xml.read_text(), re.DOTALL)
    return {(query, target): int(score) for query, target, score in hits}


def row_of_scores(case: str, ours: Scores, theirs: Scores) -> Row:
    """The E-values differ, since SWIPE makes no adjustment for composition. So the scores are
    compared on the pairs that both report."""
    both = ours.keys() & theirs.keys()
    equal = sum(ours[pair] == theirs[pair] for pair in both)
    return more_is_better(case, "swipe", "equal scores", equal, len(both), outcome(
        equal == len(both), f"all; {len(ours):,} pairs against {len(theirs):,}"))


def row_of_pairs(case: str, peer: str, ours: Path, theirs: Path) -> Row:
    own, other = pairs_in(ours), pairs_in(theirs)
    return more_is_better(case, peer, "pairs", len(own), len(other), outcome(
        len(own) >= 0.97 * len(other), f"at least 97%; {len(own & other):,} are the same"))


def measure(program: Path, cache: Path, folder: Path, wanted: Callable[[str], object],
            repeats: int) -> Iterator[Row]:
    for contest in CONTESTS:
        if not wanted(contest.name):
            continue
        if not shutil.which(contest.peer):
            print(f"bench: skipping {contest.name}: {contest.peer} is not on the PATH",
                  file=sys.stderr)
            continue
        case = f"{contest.name}, {contest.queries}"
        print(f"bench: {case}", file=sys.stderr)
        fasta = cached(cache / "swiss_prot.fa", write_swiss_prot)
        queries = folder / "queries"
        write_queries(contest.queries, queries, folder)
        save_database(contest.peer, fasta)
        saved = str(folder / "swiss_prot.gip")
        aligners.save_our_index((str(program), "index", "--protein", str(fasta), "-o", saved))
        times = aligners.race({
            aligners.OURS: [str(program), "-t", "2", "--protein", "--db", saved, str(queries),
                            "--evalue", EVALUE, "--top", TARGETS, "--columns", "std score",
                            *contest.flags.split()],
            contest.peer: [contest.peer, *(word.format(db=fasta, queries=queries)
                                           for word in contest.peer_flags.split())],
        }, folder, repeats)
        ours, theirs = times[aligners.OURS].cpu, times[contest.peer].cpu
        yield less_is_better(case, contest.peer, "CPU seconds", ours, theirs, outcome(
            theirs >= contest.min_speed * ours, f"at least {contest.min_speed}x"))
        our_hits, their_hits = folder / aligners.OURS, folder / contest.peer
        yield (row_of_scores(case, best_scores(our_hits), swipe_scores(their_hits))
               if contest.peer == "swipe" else
               row_of_pairs(case, contest.peer, our_hits, their_hits))
