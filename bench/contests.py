"""Runs the kernel benchmarks, and compares each entry with its peers (see kernels/contest.hpp)."""

from __future__ import annotations

import json
import statistics
import subprocess
from collections import defaultdict
from operator import itemgetter
from pathlib import Path
from typing import Any

from report import Row, more_is_better

PEER = "peer "


def runs_of(program: Path, pattern: str, repeats: int) -> list[dict[str, Any]]:
    """Each repeat is several short, interleaved runs, so that noise affects all entries equally."""
    run = subprocess.run(
        [program, f"--benchmark_filter={pattern}", "--benchmark_format=json",
         f"--benchmark_repetitions={5 * repeats}", "--benchmark_enable_random_interleaving",
         "--benchmark_min_time=0.04"], capture_output=True, text=True)
    if run.returncode != 0:
        raise SystemExit(run.stderr.strip() or f"bench: {program.name} failed")
    return sorted(json.loads(run.stdout)["benchmarks"], key=itemgetter("family_index"))


def measure(programs: Path, families: list[str], repeats: int) -> list[Row]:
    """Runs the contests of these families. A contest's family is its name up to the slash."""
    runs = []
    for family in families:
        if family == "sort":  # VQSort is in another program, so the two take turns
            for program in ["weft-bench", "weft-bench-vqsort"] * repeats:
                runs += runs_of(programs / program, "^sort/", 1)
        else:
            runs += runs_of(programs / "weft-bench", f"^{family}/", repeats)

    rates: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    units = {}
    notes = {}
    for run in runs:
        if run.get("error_occurred"):
            raise SystemExit(f"bench: {run['name']}: {run['error_message']}")
        if run["run_type"] != "iteration":
            continue
        contest, entry = run["name"].removesuffix("/real_time").split("|")
        rates[contest][entry].append(run["rate"])
        units[contest] = run["label"]
        notes[contest, entry] = f"occupancy {run['occupancy']:.2f}" if run["occupancy"] else ""
        if "extra_memory" in run:
            notes[contest, entry] += f", {run['extra_memory']:.1%} more memory than the data"

    rows = []
    for contest, entries in rates.items():
        rate = {entry: statistics.median(runs) for entry, runs in entries.items()}
        at_its_best = {entry.split()[1]: entry for entry in sorted(rate, key=rate.__getitem__)
                       if entry.startswith(PEER)}
        rows += [more_is_better(contest if entry == "weft" else f"{contest}: {entry}",
                                peer.removeprefix(PEER), units[contest], rate[entry], rate[peer],
                                " against ".join(filter(None, [
                                    notes[contest, entry],
                                    notes[contest, peer].removeprefix("occupancy ")])))
                 for entry in rate if not entry.startswith(PEER) for peer in at_its_best.values()]
    return rows
