"""The designs on which the tuner's predictor and machine model are scored."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tuner import RAGGED, ROOT, TUNER, Subject, log

# Designs for the shipped kernels that have no design file.
KERNEL_DESIGNS = {
    "smith_waterman": """design smith_waterman {
  module align = smith_waterman {
    variant    = per_lane | per_vector
    binning    = sorted | none | geometric(ratio = 2)
    balancing  = stealing | equal_cost
    compaction = refill | none
  }
  input -> align { link = queue(capacity = 65536) } -> output
}""",
    "escape_time": """design escape_time {
  module escape = escape_time { compaction = refill | none | repack(below = 0.5 | 0.75) }
  input -> escape { link = queue(capacity = 65536 | 4096) | fused } -> output
}""",
}


@dataclass
class WrittenSubject(Subject):
    """The last design in `text`, under the name that Subject gives its copies."""

    text: str

    def __post_init__(self) -> None:
        last = list(re.finditer(r"^design \w+", self.text, re.MULTILINE))[-1]
        self.file = self.folder / f"{self.name}.design"
        self.file.write_text(f"{self.text[:last.start()]}design copy{self.text[last.end():]}")

    def generates_input(self) -> bool:
        run = subprocess.run([TUNER, "predict", self.file, "--store", self.folder / "empty.db"],
                             capture_output=True, text=True)
        if run.returncode != 0 and "generates its input" not in run.stderr:
            raise SystemExit(run.stderr)
        return run.returncode == 0


def examples(folder: Path) -> Iterator[Subject]:
    """Yields each example whose design imports a plug-in that can generate its input."""
    for file in sorted((ROOT / "examples").glob("*/*.design")):
        built = ROOT / "build" / "examples" / file.parent.name
        text, plug_ins = re.subn(r'import "build/(\w+\.so)"', rf'import "{built}/\1"',
                                 file.read_text())
        subject = WrittenSubject(file.stem, folder, text)
        if plug_ins > 0 and subject.generates_input():
            yield subject
        else:
            log(f"skipping the example {file.stem}: the tuner cannot generate its input")


def subjects(folder: Path) -> list[Subject]:
    """Creates `folder`, and returns subjects that keep their files in it."""
    folder.mkdir()
    return [*(Subject(name, folder) for name in [*RAGGED, "map_reads", "search"]),
            *(WrittenSubject(name, folder, text) for name, text in KERNEL_DESIGNS.items()),
            *examples(folder)]
