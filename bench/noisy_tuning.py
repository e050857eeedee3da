"""Counts the tuner's right and wrong claims while a busy loop runs on every core."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from report import Row, more_is_better
from tuner import log, tuner

RUNS = 20

# Runs go side by side to save time, and so add to each other's load. Equal points would keep the
# finals open for minutes, so theirs are cut short. A planted gain gets the defaults.
AT_ONCE_IF_PLANTED = {True: 2, False: 4}
FLAGS_IF_PLANTED: dict[bool, list[str]] = {True: [], False: ["--finals-time", "5"]}

# Point 5 does 1/1.2 of the others' work, if there is a second argument.
PROGRAM = """
#include <stdlib.h>
int main(int argc, char** argv) {
  const long steps = argc > 2 && atoi(argv[1]) == 5 ? 10000000 : 12000000;
  unsigned long state = 1;
  for (long i = 0; i < steps; ++i) state = state * state + 1;
  return state == 0;
}
"""

# Every capacity holds the whole batch, so they are all equally fast. On this workload, the larger
# sorting network gains about 1.2x.
WORKLOAD = ["--workload", "power_law 1..65536"]
DESIGN = """
design noisy {{
  module m = sort {{ binning = none  network = {networks} }}
  input -> m {{ link = queue(capacity = 65536..65543) }} -> output
  require m.link.capacity == 65540 if m.network == 16
}}
"""


@contextmanager
def every_core_busy() -> Iterator[None]:
    loops = [subprocess.Popen(["taskset", "-c", str(core), "sh", "-c", "while :; do :; done"])
             for core in os.sched_getaffinity(0)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def gain_in(text: str) -> float:
    """Returns the gain that explore or the report states, or 1."""
    claim = re.search(r"The winner gains ([0-9.]+)x", text)
    return float(claim[1]) if claim else 1


def claims_on_program(program: Path, store: Path, seed: int, planted: bool) -> list[bool]:
    """Returns whether explore and the report each claim a gain. If one is planted, a claim counts
    only for the right point."""
    said = tuner("explore", "-q", "--store", store, "--seed", seed, "--param", "point = 1..8",
                 "--run", f"'{program}' {{point}} {'planted' if planted else ''}",
                 *FLAGS_IF_PLANTED[planted])
    right = not planted or said.endswith("Best: point=5\n")
    return [right and gain_in(text) > 1
            for text in [said, tuner("report", "--store", store, "-o", "-")]]


def claims_on_design(design: Path, store: Path, seed: int, planted: bool) -> list[bool]:
    """The same for a design, with predict and export too. They claim a gain by choosing any point
    but the default."""
    def run(command: str, *flags: object) -> str:
        return tuner(command, design, "--store", store, *flags)

    def is_claim(settings: str) -> bool:
        return "m.network=16" in settings if planted else "capacity=65536" not in settings

    said = run("explore", *WORKLOAD, "-q", "--seed", seed, "-o", store.with_suffix(".design"),
               *FLAGS_IF_PLANTED[planted])
    table = run("export", "--format", "table", "-o", "-").splitlines()[0].split(",")
    return [gain_in(said) > 1 and is_claim(said.partition("Best:")[2].splitlines()[0]),
            gain_in(run("report", "-o", "-")) > 1,
            is_claim(run("predict", *WORKLOAD).splitlines()[0]),
            any(is_claim(column) for column in table if "=" in column)]


def count(folder: Path, claims: Callable[[Path, Path, int, bool], list[bool]], subject: Path,
          planted: bool, note: str) -> Row:
    """A run is right if every command finds the planted gain, or if none claims a false one."""
    case = f"{'planted gain' if planted else 'equal points'}, busy cores: {subject.stem}"
    log(case)

    def is_right(seed: int) -> bool:
        made = claims(subject, folder / f"{subject.stem}-{planted}-{seed}.db", seed, planted)
        return all(made) if planted else not any(made)

    with every_core_busy(), ThreadPoolExecutor(AT_ONCE_IF_PLANTED[planted]) as pool:
        right = sum(pool.map(is_right, range(RUNS)))
    return more_is_better(case, "every run", "runs right", right, RUNS, note)


def measure(folder: Path) -> list[Row]:
    program = folder / "program"
    subprocess.run(["cc", "-O2", "-x", "c", "-", "-o", program], input=PROGRAM, text=True,
                   check=True)
    equal, unequal = folder / "design.design", folder / "design.planted"
    equal.write_text(DESIGN.format(networks="4"))
    unequal.write_text(DESIGN.format(networks="4 | 16"))
    quiet_gain = gain_in(tuner("explore", unequal, *WORKLOAD, "-q",
                               "--store", folder / "quiet.db", "-o", folder / "quiet.design"))
    return [count(folder, claims_on_program, program, False, "explore and report"),
            count(folder, claims_on_design, equal, False, "explore, predict, export and report"),
            count(folder, claims_on_program, program, True, "1.2x"),
            count(folder, claims_on_design, unequal, True, f"{quiet_gain:.2f}x without the load")]
