"""Cross-validates `tuner predict --table` on the times of three schedules for sparse matrices."""

from __future__ import annotations

import csv
import heapq
import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from report import Row, less_is_better
from tuner import log, tuner

FEATURES = ["rows", "cols", "nnzs"]
FOLDS = 10
SHUFFLES = 3


@dataclass
class Matrix:
    cells: dict[str, str]
    logs: list[float]  # of its features
    slowdowns: dict[str, float]  # each schedule's time over the best


def read_matrices(table: Path) -> list[Matrix]:
    matrices = []
    with table.open(newline="") as file:
        for cells in csv.DictReader(file):
            times = {name: float(cell) for name, cell in cells.items() if name not in FEATURES}
            matrices.append(Matrix(cells, [math.log(float(cells[name])) for name in FEATURES],
                                   {name: t / min(times.values()) for name, t in times.items()}))
    return matrices


def best_on_average(matrices: list[Matrix]) -> str:
    return min(matrices[0].slowdowns,
               key=lambda name: sum(math.log(each.slowdowns[name]) for each in matrices))


def plain_picks(known: list[Matrix], queries: list[Matrix]) -> list[str]:
    """Picks the least mean log slowdown among 15 neighbours, on log features."""
    return [best_on_average(heapq.nsmallest(15, known, lambda m: math.dist(m.logs, query.logs)))
            for query in queries]


def tuner_picks(known: list[Matrix], queries: list[Matrix], folder: Path) -> list[str]:
    def write(name: str, columns: list[str], matrices: list[Matrix]) -> Path:
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows([columns, *([m.cells[key] for key in columns]
                                                   for m in matrices)])
        return folder / name

    return tuner("predict", "--table", write("known.csv", list(known[0].cells), known),
                 "--features", ",".join(FEATURES),
                 "--query", write("query.csv", FEATURES, queries)).splitlines()


def splits(matrices: list[Matrix], factor: float) -> Iterator[tuple[list[Matrix], list[Matrix]]]:
    """Yields the known matrices and the queries of each fold. Matrices stay together if they lie in
    one cell of a grid whose lines are `factor` apart. A factor of 1 keeps none together."""
    for seed in range(SHUFFLES):
        draws = random.Random(seed)
        shift = draws.random()
        fold_of_cell: dict[object, int] = {}
        folds = []
        for i, matrix in enumerate(matrices):
            cell = i if factor == 1 else tuple(math.floor(value / math.log(factor) + shift)
                                               for value in matrix.logs)
            folds.append(fold_of_cell.setdefault(cell, draws.randrange(FOLDS)))
        for fold in range(FOLDS):
            yield ([m for m, own in zip(matrices, folds) if own != fold],
                   [m for m, own in zip(matrices, folds) if own == fold])


def cross_validate(matrices: list[Matrix], factor: float, folder: Path) -> Row:
    def slowdowns(pick: Callable[[list[Matrix], list[Matrix]], list[str]]) -> list[float]:
        return [query.slowdowns[name] for known, queries in splits(matrices, factor)
                for query, name in zip(queries, pick(known, queries), strict=True)]

    ours = slowdowns(lambda known, queries: tuner_picks(known, queries, folder))
    plain = slowdowns(plain_picks)
    fixed = slowdowns(lambda known, queries: [best_on_average(known)] * len(queries))
    bad = [sum(slowdown > 2 for slowdown in each) / SHUFFLES for each in (ours, plain)]
    return less_is_better(
        "matrices: " + ("random folds" if factor == 1 else f"within {factor}x together"),
        "15-NN", "% of oracle's time", 100 * geometric_mean(ours), 100 * geometric_mean(plain),
        f"over 2x: {bad[0]:.0f} and {bad[1]:.0f}; worst {max(ours):.0f}x and {max(plain):.0f}x; "
        f"best fixed {100 * geometric_mean(fixed):.1f}")


def measure(data: Path, folder: Path) -> list[Row]:
    table = data / "tuning" / "spmv_schedules.csv"
    if not table.exists():
        log(f"skipping the sparse matrices: there is no {table}")
        return []
    matrices = read_matrices(table)
    return [cross_validate(matrices, factor, folder) for factor in (1, 1.1, 2)]
