"""Measures the tuner's search on Weft's own kernels and on the aligner."""

from __future__ import annotations

from pathlib import Path
from statistics import geometric_mean, median

from report import Row, more_is_better
from tuner import Subject, log

SEEDS = 3

# A design, its workload, and the settings that make its space small enough to search exhaustively.
SPACES = [
    ("sort", "power_law 1..4096", "sort.link.capacity=65536"),
    ("fft", "uniform 1..576", ""),
    ("gemm", "power_law 1..256", "gemm.link.capacity=65536"),
    ("search", "gapped 150", ""),
    ("map_reads", "gapped 150", "long.fill.variant=per_lane long.fill.binning=sorted "
     "reseed.prefetch=32 recheck.compaction=refill seed.prefetch=32 "
     "seed.compaction=refill"),
]


def search_a_tenth(subject: Subject, workload: str, pins: str) -> Row:
    """Compares searches that may try a tenth of the space with an exhaustive search. The points
    that they find are then measured together with the exhaustive search's best."""
    flags = ["--workload", workload, *(["--set", pins] if pins else [])]

    def costs(store: str, phase: str) -> dict[str, float]:
        return {" ".join(f"{name}={value}" for name, value in trial.items()
                         if value and "." in name and not name.startswith(("input.", "survival."))):
                float(trial["cost"])
                for trial in subject.rows(store, "csv") if trial["phase"] == phase}

    def leader(store: str) -> str:
        finals = costs(store, "finals")
        return min(finals, key=finals.__getitem__)

    log(f"searching {subject.name} whole, and then a tenth of it")
    subject.explore("whole", *flags, "--search", "exhaustive")
    space = costs("whole", "search")
    for seed in range(SEEDS):
        subject.explore(f"tenth{seed}", *flags, "--budget", len(space) // 10, "--seed", seed)
    best, *found = [leader(store) for store in ["whole", *(f"tenth{i}" for i in range(SEEDS))]]
    subject.explore("race", *flags, "--budget", 1, "--time", 30,
                    *(word for point in [best, *found] for word in ("--start", point)))
    race = costs("race", "finals")
    shares = [100 * race[best] / race[point] for point in found]
    least = costs("whole", "finals")[best]
    return more_is_better(
        f"a tenth of {subject.name}", "default", "% of exhaustive", geometric_mean(shares),
        100 * race[best] / next(iter(race.values())),
        f"worst seed {min(shares):.0f}; {len(space)} points, median "
        f"{median(space.values()) / least:.2f}x the best")


def measure(folder: Path) -> list[Row]:
    return [search_a_tenth(Subject(name, folder), workload, pins)
            for name, workload, pins in SPACES]
