"""Scores the hits of gpualign and of its peers on SCOP40, whose domains have known relatives."""

from __future__ import annotations

import gzip
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import aligners
from errors import outcome
from report import Row, more_is_better

NAME = "search"
STRIDE = 16
FIRST_QUERY = 2
SIGNIFICANT = 0.001
THRESHOLDS = (SIGNIFICANT, 0.1, 1.0)
MOST_FALSE_FOR_A_QUERY = {SIGNIFICANT: 0.01, 0.1: 0.2}


def fold_of(domain: str) -> str:
    """A domain is named id/class.fold.superfamily.family."""
    return domain.partition("/")[2].rsplit(".", 2)[0]


def superfamily_of(domain: str) -> str:
    return domain.partition("/")[2].rsplit(".", 1)[0]


@dataclass
class Figures:
    roc1: float
    true: int
    false: dict[float, int]


def ranked_hits(table: Path) -> dict[str, list[tuple[float, bool]]]:
    """Returns each query's hits as (minimum E-value, is true), sorted by E-value. A hit is true
    within a superfamily and false across folds; other hits, and a domain's hit on itself, are left
    out. Among equal E-values, false hits come first."""
    least: dict[tuple[str, str], float] = {}
    for line in table.read_text().splitlines():
        query, target, *_, evalue, _ = line.split("\t")
        least[query, target] = min(float(evalue), least.get((query, target), float("inf")))
    hits: dict[str, list[tuple[float, bool]]] = {}
    for (query, target), expected in least.items():
        true = superfamily_of(query) == superfamily_of(target)
        if query != target and (true or fold_of(query) != fold_of(target)):
            hits.setdefault(query, []).append((expected, true))
    return {query: sorted(own) for query, own in hits.items()}


def figures_of(table: Path, queries: list[str], domains: list[str]) -> Figures:
    """ROC1 is the mean share of a query's relatives that rank before its first false hit."""
    hits = ranked_hits(table)
    members = Counter(map(superfamily_of, domains))
    shares = [len(list(takewhile(lambda hit: hit[1], hits.get(query, [])))) / relatives
              for query in queries if (relatives := members[superfamily_of(query)] - 1)]
    every = [hit for own in hits.values() for hit in own]
    return Figures(sum(shares) / len(shares),
                   sum(true and expected <= SIGNIFICANT for expected, true in every),
                   {most: sum(not true and expected <= most for expected, true in every)
                    for most in THRESHOLDS})


def rows_of(ours: Figures, theirs: Figures, queries: int) -> list[Row]:
    case = f"{NAME}, SCOP40"
    rows = [more_is_better(case, "blastp", "% ROC1", 100 * ours.roc1, 100 * theirs.roc1,
                           outcome(ours.roc1 >= theirs.roc1, "at least blastp's")),
            more_is_better(case, "blastp", f"true hits at E <= {SIGNIFICANT}", ours.true,
                           theirs.true, outcome(ours.true >= theirs.true, "at least blastp's"))]
    for most in THRESHOLDS:
        our, their = ours.false[most], theirs.false[most]
        note = f"{our / queries:.3f} against {their / queries:.3f} for a query"
        if limit := MOST_FALSE_FOR_A_QUERY.get(most):
            note = outcome(our <= limit * queries, f"at most {limit}; {note}")
        rows.append(Row(case, "blastp", f"false hits at E <= {most:g}", our, their,
                        (their + 1) / (our + 1), note))
    return rows


class Scop40:
    """All the domains as a database, and every sixteenth one as a query."""

    def __init__(self, published: Path, folder: Path) -> None:
        text = gzip.decompress(published.read_bytes()).decode()
        entries = text.split(">")[1:]
        self.domains = [entry.split()[0] for entry in entries]
        self.names = self.domains[FIRST_QUERY::STRIDE]
        self.database, self.queries = folder / "scop40.fa", folder / "scop40_queries.fa"
        self.database.write_text(text)
        self.queries.write_text("".join(">" + entry for entry in entries[FIRST_QUERY::STRIDE]))

    def figures(self, *command: object) -> Figures:
        """Runs a command that prints BLAST's table."""
        table = self.database.with_suffix(".tsv")
        aligners.run(list(map(str, command)), table)
        return figures_of(table, self.names, self.domains)

    def of_ours(self, program: Path, sensitivity: str) -> Figures:
        return self.figures(program, "--protein", "--sensitivity", sensitivity,
                            "--db", self.database, self.queries)

    def of_blastp(self) -> Figures:
        aligners.run(["makeblastdb", "-dbtype", "prot", "-in", str(self.database)],
                     Path("/dev/null"))
        return self.figures("blastp", "-outfmt", "6", "-db", self.database, "-query", self.queries)

    def of_diamond(self) -> Figures:
        saved = f"{self.database}.dmnd"
        aligners.run(["diamond", "makedb", "--quiet", "--in", str(self.database), "-d", saved],
                     Path("/dev/null"))
        return self.figures("diamond", "blastp", "--very-sensitive", "--quiet", "-e", 10, "-k", 500,
                            "-d", saved, "-q", self.queries)


def scop40_in(data: Path, folder: Path) -> Scop40 | None:
    published = data / "scop40" / "scop40.fa.gz"
    if not published.exists():
        print(f"bench: skipping scop40, which is not in {data}", file=sys.stderr)
        return None
    print("bench: scop40", file=sys.stderr)
    return Scop40(published, folder)


def measure(program: Path, data: Path, folder: Path) -> list[Row]:
    """Scores the exact search, under default settings."""
    if not (scop := scop40_in(data, folder)):
        return []
    return rows_of(scop.of_ours(program, "exact"), scop.of_blastp(), len(scop.names))


def measure_filters(program: Path, data: Path, folder: Path) -> Iterator[Row]:
    if not (scop := scop40_in(data, folder)):
        return
    for sensitivity, peer, theirs, share in [("high", "blastp", scop.of_blastp(), 0.97),
                                             ("fast", "diamond", scop.of_diamond(), 1)]:
        ours = scop.of_ours(program, sensitivity)
        yield more_is_better(
            f"{sensitivity}, SCOP40", peer, "% ROC1", 100 * ours.roc1, 100 * theirs.roc1,
            outcome(ours.roc1 >= share * theirs.roc1, f"at least {share:.0%}; {ours.true:,} true "
                    f"hits at E <= {SIGNIFICANT} against {theirs.true:,}"))
