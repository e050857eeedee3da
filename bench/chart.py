"""Draws the README's chart: ./dev bench align --json | python3 bench/chart.py > docs/speed.svg"""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from html import escape

from aligners import OURS
from report import Row
from workloads import TWO_CHROMOSOMES

PANELS = {TWO_CHROMOSOMES: "Simulated 2×150, chr20 and chrX",
          "human_illumina": "Real 2×101, human, gzipped",
          "human 10 kb, 8% errors": "Simulated 10 kb, 8% errors"}
PANEL_WIDTH, NAME_WIDTH, LONGEST_BAR, LINE = 290, 84, 150, 24
TOP = 70


def times_of(case: str, rows: list[Row]) -> dict[str, float]:
    """Returns each mapper's CPU time as a multiple of gpualign's, the fastest first."""
    times = {row.peer: row.ratio for row in rows if row.case == case and row.unit == "CPU seconds"}
    return dict(sorted({OURS: 1.0, **times}.items(), key=lambda entry: entry[1]))


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def panel(left: int, title: str, times: dict[str, float]) -> Iterator[str]:
    yield text(left, TOP - 12, title, 'font-weight="bold"')
    for line, (name, time) in enumerate(times.items()):
        x, y = left + NAME_WIDTH, TOP + line * LINE
        width = LONGEST_BAR * time / max(times.values())
        colour = "#0b6bcb" if name == OURS else "#9aa4af"
        yield text(left, y + 13, name)
        yield f'<rect x="{x}" y="{y}" width="{width:.1f}" height="17" fill="{colour}"/>'
        yield text(x + width + 5, y + 13, f"{time:.1f}×" if time < 10 else f"{time:.0f}×")


def chart(rows: list[Row]) -> Iterator[str]:
    panels = {title: times_of(case, rows) for case, title in PANELS.items()}
    width = PANEL_WIDTH * len(panels) + 10
    height = TOP + LINE * max(map(len, panels.values())) + 8
    yield (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
           'font-family="sans-serif" font-size="13" fill="#1f2328">')
    yield '<rect width="100%" height="100%" fill="white"/>'
    yield text(14, 26, "CPU time to map the same reads: shorter is faster", 'font-size="16"')
    for number, (title, times) in enumerate(panels.items()):
        yield from panel(14 + number * PANEL_WIDTH, title, times)
    yield "</svg>"


if __name__ == "__main__":
    print(*chart([Row(**row) for row in json.load(sys.stdin)]), sep="\n")
