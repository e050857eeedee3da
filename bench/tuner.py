"""Runs the tuner, for its benchmarks and for the shipped tables."""

from __future__ import annotations

import csv
import io
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TUNER = ROOT / "build" / "bin" / "tuner"
RAGGED = ["sort", "fft", "gemm", "reduce", "scan"]


def tuner(*arguments: object) -> str:
    run = subprocess.run([TUNER, *map(str, arguments)], stdout=subprocess.PIPE, text=True)
    if run.returncode != 0:
        raise SystemExit(run.returncode)
    return run.stdout


def log(message: str) -> None:
    print(f"bench: {message}", file=sys.stderr, flush=True)


@dataclass
class Subject:
    """A copy of a shipped design, under a name for which no table is shipped."""

    name: str
    folder: Path

    def __post_init__(self) -> None:
        source = ROOT / "designs" / f"{'reduce' if self.name == 'scan' else self.name}.design"
        self.file = self.folder / f"{self.name}.design"
        self.file.write_text(source.read_text().replace(f"design {self.name} ", "design copy "))

    def run(self, command: str, store: str, *arguments: object) -> str:
        return tuner(command, self.file, "--name", "copy",
                     "--store", self.folder / f"{self.name}-{store}.db", *arguments)

    def explore(self, store: str, *arguments: object) -> str:
        return self.run("explore", store, "-q", "-o", self.folder / "tuned.design", *arguments)

    def export(self, store: str, form: str) -> str:
        return self.run("export", store, "--format", form, "-o", "-")

    def rows(self, store: str, form: str) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.export(store, form))))
