"""Measures how near a short search comes to the best point of the example stencil."""

from __future__ import annotations

import csv
import io
import os
import subprocess
from pathlib import Path
from statistics import geometric_mean, median

from report import Row, more_is_better
from tuner import ROOT, TUNER, log, tuner

SEEDS = 10
RACES = 5
PARAMETERS = ["tile_x", "tile_y", "unroll"]


def tune(store: Path, *flags: object) -> str:
    """Runs the example's script, and returns the settings of the winner."""
    run = subprocess.run(
        [ROOT / "examples" / "stencil" / "tune.sh", "-q", "--store", store, *map(str, flags)],
        env={**os.environ, "PATH": f"{TUNER.parent}:{os.environ['PATH']}"},
        stdout=subprocess.PIPE, text=True, check=True)
    return run.stdout.splitlines()[-1].removeprefix("Best: ")


def costs_in(store: Path, phase: str) -> dict[str, float]:
    trials = csv.DictReader(io.StringIO(
        tuner("export", "--store", store, "--format", "csv", "-o", "-")))
    return {" ".join(f"{name}={trial[name]}" for name in PARAMETERS): float(trial["cost"])
            for trial in trials if trial["phase"] == phase}


def measure(folder: Path) -> Row:
    """The searches' winners are timed afresh, several times, beside the exhaustive search's."""
    log("searching the stencil whole, and then a tenth of it")
    whole = folder / "stencil-whole.db"
    best = tune(whole, "--search", "exhaustive", "--sample-time", 0.001)
    space = costs_in(whole, "search")
    found = [tune(folder / f"stencil-{seed}.db", "--budget", len(space) // 10, "--seed", seed)
             for seed in range(SEEDS)]

    races = []
    for race in range(RACES):
        store = folder / f"stencil-race-{race}.db"
        tune(store, "--budget", 1, "--time", 10,
             *(word for point in [best, *found] for word in ("--start", point)))
        races.append(costs_in(store, "finals"))

    def share(point: str) -> float:
        return 100 * median(race[best] / race[point] for race in races)

    shares = [share(point) for point in found]
    return more_is_better("a tenth of the stencil", "default", "% of exhaustive",
                          geometric_mean(shares), share(next(iter(space))),
                          f"worst seed {min(shares):.1f}; {len(space)} points, median "
                          f"{median(space.values()) / space[best]:.2f}x the best")
