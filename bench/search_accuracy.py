"""Scores the hits of gpualign and of blastp on SCOP40, whose domains have known relatives."""

from __future__ import annotations

import gzip
import sys
from collections import Counter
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


def measure(program: Path, data: Path, folder: Path, first: int = FIRST_QUERY) -> list[Row]:
    """Searches all the domains with every sixteenth one, from `first`, under default settings."""
    published = data / "scop40" / "scop40.fa.gz"
    if not published.exists():
        print(f"bench: skipping scop40, which is not in {data}", file=sys.stderr)
        return []
    print(f"bench: {NAME}", file=sys.stderr)
    text = gzip.decompress(published.read_bytes()).decode()
    entries = text.split(">")[1:]
    domains = [entry.split()[0] for entry in entries]
    database, queries = folder / "scop40.fa", folder / "scop40_queries.fa"
    database.write_text(text)
    queries.write_text("".join(">" + entry for entry in entries[first::STRIDE]))

    ours, theirs = folder / "scop40.gpualign.tsv", folder / "scop40.blastp.tsv"
    aligners.run([str(program), "--protein", "--db", str(database), str(queries)], ours)
    aligners.run(["makeblastdb", "-dbtype", "prot", "-in", str(database)], Path("/dev/null"))
    aligners.run(["blastp", "-outfmt", "6", "-db", str(database), "-query", str(queries)], theirs)
    names = domains[first::STRIDE]
    return rows_of(figures_of(ours, names, domains), figures_of(theirs, names, domains), len(names))
