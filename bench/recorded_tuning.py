"""Measures the tuner's search and predictor on search spaces and matrices timed by others."""

from __future__ import annotations

import csv
import gzip
import json
import math
import os
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean, mean

from report import Row, less_is_better, more_is_better
from tuner import log, tuner

SEEDS = 30
FOLDS = 10


def key_of(configuration: dict[str, object]) -> str:
    return json.dumps(configuration, sort_keys=True)


def times_in(space: Path) -> dict[str, float]:
    """Returns each point's recorded time. The file is parsed here, so that the score does not
    depend on the tuner's own reader."""
    recorded = json.loads(gzip.decompress(space.read_bytes()))
    if "cache" in recorded:
        pairs = [({key: entry[key] for key in recorded["tune_params_keys"]}, entry["time"])
                 for entry in recorded["cache"].values()]
    else:
        pairs = [(result["configuration"], result["measurements"][0]["value"])
                 for result in recorded["results"]]
    return {key_of(point): math.inf if isinstance(time, str) else time for point, time in pairs}


def share_found(space: Path, *flags: object) -> float:
    """Returns the best speed that a search finds as a share of the optimum, averaged over seeds."""
    times = times_in(space)

    def best_found(seed: int) -> float:
        trials = tuner("replay", space, "--seed", seed, *flags).splitlines()
        return min(times[key_of(json.loads(trial))] for trial in trials)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return mean(min(times.values()) / best for best in pool.map(best_found, range(SEEDS)))


def replays(spaces: list[Path], budget: int, with_priors: bool) -> list[Row]:
    names = {space: space.name.split(".")[0] for space in spaces}
    kernels = {space: name.split("_")[0] for space, name in names.items()}
    title = f"{budget} trials{' with priors' if with_priors else ''}"
    found: dict[str, tuple[float, float]] = {}
    for space in spaces:
        others = [other for other in spaces if other != space and kernels[other] == kernels[space]]
        if with_priors and not others:
            continue
        log(f"replaying {names[space]}, {title}")
        priors = [word for other in others for word in ("--prior", other) if with_priors]
        found[names[space]] = (share_found(space, "--budget", budget, *priors),
                               share_found(space, "--budget", budget, "--search", "random"))
    found["mean"] = (mean(pair[0] for pair in found.values()),
                     mean(pair[1] for pair in found.values()))
    return [more_is_better(f"{title}: {name}", "random", "% of optimum", 100 * ours, 100 * theirs)
            for name, (ours, theirs) in found.items()]


def cross_validate(table: Path, folder: Path) -> Row:
    features = ["rows", "cols", "nnzs"]
    with table.open(newline="") as file:
        rows = list(csv.DictReader(file))
    designs = [name for name in rows[0] if name not in features]
    random.Random(1).shuffle(rows)

    def write(name: str, columns: list[str], some: list[dict[str, str]]) -> Path:
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows([columns, *([row[key] for key in columns] for row in some)])
        return folder / name

    def slowdown(row: dict[str, str], design: str) -> float:
        return float(row[design]) / min(float(row[each]) for each in designs)

    slowdowns: list[float] = []
    for fold in range(FOLDS):
        known = [row for i, row in enumerate(rows) if i % FOLDS != fold]
        picks = tuner("predict", "--table", write("known.csv", features + designs, known),
                      "--features", ",".join(features),
                      "--query", write("query.csv", features, rows[fold::FOLDS]))
        slowdowns += map(slowdown, rows[fold::FOLDS], picks.splitlines())
    fixed = min(geometric_mean(slowdown(row, design) for row in rows) for design in designs)
    return less_is_better(f"predict {table.stem}", "best fixed", "% of oracle's time",
                          100 * geometric_mean(slowdowns), 100 * fixed, f"{FOLDS} folds")


def measure(data: Path, folder: Path) -> list[Row]:
    spaces = sorted((data / "tuning").glob("*.json.gz"))
    if not spaces:
        log(f"skipping the recorded spaces: there are none in {data / 'tuning'}")
        return []
    return [*replays(spaces, 100, False), *replays(spaces, 25, True),
            cross_validate(data / "tuning" / "spmv_schedules.csv", folder)]
