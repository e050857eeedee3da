"""Measures the tuner's search on search spaces timed by others."""

from __future__ import annotations

import gzip
import json
import math
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from report import Row, more_is_better
from tuner import log, tuner

SEEDS = 30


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


def measure(data: Path) -> list[Row]:
    spaces = sorted((data / "tuning").glob("*.json.gz"))
    if not spaces:
        log(f"skipping the recorded spaces: there are none in {data / 'tuning'}")
        return []
    return [*replays(spaces, 100, False), *replays(spaces, 25, True)]
