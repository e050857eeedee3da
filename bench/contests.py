"""Runs the kernels' contests (see kernels/contest.hpp), and sets each entry against its peer."""

from __future__ import annotations

import json
import statistics
import subprocess
from collections import defaultdict
from operator import itemgetter
from pathlib import Path

from report import Row, more_is_better

PEER = "peer "


def measure(programs: Path, pattern: str, repeats: int) -> list[Row]:
    output = subprocess.run(
        [programs / "weft-bench", f"--benchmark_filter={pattern}", "--benchmark_format=json",
         f"--benchmark_repetitions={repeats}", "--benchmark_enable_random_interleaving",
         "--benchmark_min_time=0.2"], check=True, capture_output=True, text=True).stdout
    rates: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    units = {}
    notes = {}
    for run in sorted(json.loads(output)["benchmarks"], key=itemgetter("family_index")):
        if run.get("error_occurred"):
            raise SystemExit(f"bench: {run['name']}: {run['error_message']}")
        if run["run_type"] != "iteration":
            continue
        contest, entry = run["name"].removesuffix("/real_time").split("|")
        rates[contest][entry].append(run["rate"])
        units[contest] = run["label"]
        notes[contest, entry] = f"occupancy {run['occupancy']:.2f}" if run["occupancy"] else ""

    rows = []
    for contest, entries in rates.items():
        rate = {entry: statistics.median(runs) for entry, runs in entries.items()}
        peer = max((entry for entry in rate if entry.startswith(PEER)), key=rate.__getitem__)
        rows += [more_is_better(contest if entry == "weft" else f"{contest}: {entry}",
                                peer.removeprefix(PEER), units[contest], rate[entry], rate[peer],
                                " against ".join(filter(None, [
                                    notes[contest, entry],
                                    notes[contest, peer].removeprefix("occupancy ")])))
                 for entry in rate if not entry.startswith(PEER)]
    return rows
