"""Compares the machine model's times with measured ones, at random points of each design."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles

from report import Row, less_is_better
from tables import runs_here
from tuner import Subject, log
from tuning_subjects import subjects

POINTS = 12


def error_of(estimate: float, measured: float) -> float:
    return max(estimate / measured, measured / estimate)


def errors_on(subject: Subject) -> Iterator[tuple[float, float]]:
    """For each point, yields the model's error, and that of assuming the default point's time on
    the same input and threads. The default point is left out, since it calibrates the model."""
    log(f"comparing the machine model with trials of {subject.name}")
    for seed, run in enumerate(runs_here()):
        subject.explore(f"run{seed}", "--workload", "all", "--search", "random", "--budget", POINTS,
                        "--seed", seed, *run)
        defaults: dict[str, float] = {}
        for trial in subject.rows(f"run{seed}", "csv"):
            if trial["phase"] != "search":
                continue
            measured = float(trial["cost"])
            if trial["study"] in defaults:
                yield (error_of(float(trial["modelled"]), measured),
                       error_of(defaults[trial["study"]], measured))
            defaults.setdefault(trial["study"], measured)


def row_of(name: str, errors: list[tuple[float, float]]) -> Row:
    model, constant = zip(*errors)
    return less_is_better(
        f"machine model: {name}", "default's time", "median error, x", median(model),
        median(constant),
        f"90th percentile {quantiles(model, n=10, method='inclusive')[-1]:.2f} and "
        f"{quantiles(constant, n=10, method='inclusive')[-1]:.2f}; {len(errors)} points")


def measure(folder: Path) -> list[Row]:
    errors = {subject.name: list(errors_on(subject)) for subject in subjects(folder / "model")}
    errors["all"] = [pair for pairs in errors.values() for pair in pairs]
    return [row_of(name, pairs) for name, pairs in errors.items()]
