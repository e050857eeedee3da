"""What a benchmark reports, and how it is shown."""

from __future__ import annotations

import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Row:
    """One measurement beside that of a peer (another program or method), from the same run. A ratio
    above 1 is in our favour."""

    case: str
    peer: str
    unit: str
    ours: float
    theirs: float
    ratio: float
    note: str = ""


def more_is_better(case: str, peer: str, unit: str, ours: float, theirs: float,
                   note: str = "") -> Row:
    return Row(case, peer, unit, ours, theirs, ours / theirs, note)


def less_is_better(case: str, peer: str, unit: str, ours: float, theirs: float,
                   note: str = "") -> Row:
    return Row(case, peer, unit, ours, theirs, theirs / ours, note)


def rows_printed_by(program: Path, *arguments: str) -> list[Row]:
    """Runs a program that prints rows as tab-separated values, and returns them."""
    run = subprocess.run([program, *arguments], stdout=subprocess.PIPE, text=True)
    if run.returncode != 0:
        raise SystemExit(run.returncode)
    lines = (line.split("\t") for line in run.stdout.splitlines())
    return [Row(case, peer, unit, float(ours), float(theirs), float(ratio), note)
            for case, unit, ours, peer, theirs, ratio, note in lines]


def number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.2f}"


def table(rows: list[Row]) -> str:
    cells = [["case", "unit", "ours", "peer", "theirs", "ratio", ""]]
    cells += [[row.case, row.unit, number(row.ours), row.peer, number(row.theirs),
               f"{row.ratio:.4f}" if isinstance(row.ours, int) else f"{row.ratio:.2f}", row.note]
              for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    return "\n".join(
        "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(line, "<<><>><", widths))
        .rstrip() for line in cells)
