"""Tunes the lane kernels of examples/, and races them against scalar code and ISPC."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from report import Row, rows_printed_by
from tuner import ROOT, log, tuner

NAME = "lane kernels"

# For each example, the settings that leave only the kernel's own parameters to be tuned.
EXAMPLES = {
    "edit_distance": "distance.binning=none distance.compaction=refill",
    "forest": "vote.compaction=refill",
    "photons": "transport.compaction=refill",
    "bvh": "trace.compaction=refill",
    "runge_kutta": "solve.compaction=refill",
}


def tuned_point(example: str, folder: Path) -> str:
    """Returns the settings that the tuner confirms, on one thread and a small batch."""
    design = folder / f"{example}.design"
    text = (ROOT / "examples" / example / design.name).read_text()
    design.write_text(text.replace('"build/', f'"{ROOT}/build/examples/{example}/'))
    tuned = folder / f"{example}.tuned.design"
    tuner("explore", design, "-q", "--store", folder / f"{example}.db", "--threads", 1,
          "--objective", "cpu_time", "--items", 32_768, "--set", EXAMPLES[example], "-o", tuned)
    settings = re.findall(r"^ *(\w+\.[\w.]+) *= *(\w+)", tuned.read_text(), re.M)
    return " ".join(map("=".join, settings))


def measure(programs: Path, folder: Path) -> Iterator[Row]:
    race = programs / "weft-bench-lane-kernels"
    over_scalar = []
    for example in EXAMPLES:
        log(f"tuning and racing {example}")
        point = tuned_point(example, folder)
        default, _, *tuned = rows_printed_by(race, example, "", point)
        yield from tuned
        yield Row(example, "default point", default.unit, tuned[0].ours, default.ours,
                  default.ours / tuned[0].ours)
        over_scalar.append(tuned[0].ratio)
    mean = geometric_mean(over_scalar)
    yield Row("geometric mean", "scalar", "speed", mean, 1.0, mean)
