"""Scores the predictor on families of inputs that it has not seen, beside the best fixed design."""

from __future__ import annotations

import random
from pathlib import Path
from statistics import geometric_mean

from report import Row, more_is_better
from tables import measure_table, runs_here
from tuner import Subject
from tuning_subjects import subjects

SECONDS = 20

# Batches of sequence pairs, as "family case": groups of (count, shortest, longest).
PAIRS = {
    "single 1000": [(1, 1000, 1000)],
    "single 4000": [(1, 4000, 4000)],
    "few 3": [(3, 1000, 3000)],
    "few 6": [(6, 500, 1500)],
    "giant 2000": [(1, 2000, 2000), (200, 30, 100)],
    "giant 4000": [(1, 4000, 4000), (1000, 30, 100)],
    "equal 50": [(8000, 50, 50)],
    "equal 150": [(2000, 150, 150)],
    "uniform 250": [(2000, 30, 250)],
    "uniform 1000": [(200, 100, 1000)],
    "bimodal 400": [(4000, 20, 40), (200, 300, 400)],
    "bimodal 1000": [(2000, 50, 100), (64, 800, 1000)],
}


def files_of_pairs(folder: Path) -> list[str]:
    """Writes a file of lengths for each batch. The first word of a file's name is its family."""
    draws = random.Random(1)
    for name, groups in PAIRS.items():
        lengths = [draws.randint(shortest, longest)
                   for count, shortest, longest in groups for _ in range(count)]
        draws.shuffle(lengths)
        (folder / name).write_text("".join(f"{length},{length + 20}\n" for length in lengths))
    return [str(folder / name) for name in PAIRS]


def scores_of(subject: Subject) -> dict[str, float]:
    """Returns each method's speed, in percent of the oracle's."""
    files = files_of_pairs(subject.folder) if subject.name == "smith_waterman" else []
    measure_table(subject, runs_here(), SECONDS, files)
    lines = subject.run("assess", "table").splitlines()[1:]
    return {method: 100 * float(share) for share, method in (x.split(maxsplit=1) for x in lines)}


def measure(folder: Path) -> list[Row]:
    scores = {subject.name: scores_of(subject) for subject in subjects(folder / "families")}
    scores["mean"] = {method: geometric_mean(each[method] for each in scores.values())
                      for method in next(iter(scores.values()))}
    return [more_is_better(f"unseen family: {name}", "best fixed", "% of oracle",
                           each["k-NN and model"], each["best fixed"],
                           ", ".join(f"{method} {each[method]:.1f}" for method in
                                     ["best fixed in hindsight", "k-NN alone", "model alone",
                                      "default"]))
            for name, each in scores.items()]
