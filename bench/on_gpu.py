"""Runs the GPU's benchmarks (see gpu/table.hpp), which print their own rows."""

from __future__ import annotations

import subprocess
from pathlib import Path

from report import Row


def measure(programs: Path) -> list[Row]:
    run = subprocess.run([programs / "bench-gpu"], stdout=subprocess.PIPE, text=True)
    if run.returncode != 0:
        raise SystemExit(run.returncode)
    lines = (line.split("\t") for line in run.stdout.splitlines())
    return [Row(case, peer, unit, float(ours), float(theirs), float(ratio), note)
            for case, unit, ours, peer, theirs, ratio, note in lines]
