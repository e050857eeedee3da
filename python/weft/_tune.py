"""Tuning the parameters of a Python function."""

import functools
import math
import numbers
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from weft import _checks, _core


@dataclass(frozen=True)
class Trial:
    """One point that was tried. Its cost is None if it failed."""

    settings: dict[str, Any]
    cost: float | None


@dataclass(frozen=True)
class Tuning:
    """The best settings, their cost, and all the trials in their order. A time is in seconds."""

    best: dict[str, Any]
    cost: float
    trials: list[Trial] = field(repr=False)


def tune(function: Callable[..., object], parameters: Mapping[str, Iterable[Any]], *,
         budget: int = 50, measure: Literal["time", "result"] | None = None,
         maximise: bool = False, clauses: str = "", repeats: int = 3,
         catch: type[Exception] | tuple[type[Exception], ...] = (), seed: int = 1) -> Tuning:
    """Searches for the keyword arguments with which `function` has the lowest cost.

    Args:
        parameters: The values of each keyword, the default first. They may be any objects. If all
            are numbers, the search uses their order.
        budget: The maximum number of points to try.
        measure: "result" takes the number that the function returns as its cost, and "time" times
            it. By default it is "time" if the function returns None, and otherwise "result".
        maximise: A greater result is better.
        clauses: Clauses of the design language, such as "require tile <= 64 if way == pull".
        repeats: When timing, each point is run so many times, and its least time counts.
        catch: Exceptions that mark a point as failed, as a result that is not finite does. Any
            other exception ends the search.

    Raises:
        RuntimeError: If every point failed.
    """
    budget = _checks.integer("budget", budget, least=1)
    sign = -1 if _checks.flag("maximise", maximise) else 1
    meter = _Meter(function, measure, _checks.integer("repeats", repeats, least=1), maximise)
    values = {name: _labelled(name, own) for name, own in parameters.items()}
    search = _Search({name: list(own) for name, own in values.items()},
                     _checks.text("clauses", clauses), _checks.integer("seed", seed, most=2**63))
    trials: list[Trial] = []
    failure = None
    while len(trials) < budget and (labels := search.ask()) is not None:
        settings = {name: own[labels[name]] for name, own in values.items()}
        try:
            result = meter.run(settings)
        except catch as error:
            failure, result = error, math.nan
        cost = meter.cost_of(result)
        trials.append(Trial(settings, cost))
        search.tell(labels, None if cost is None else sign * cost)
    costs = [(trial.cost, trial.settings) for trial in trials if trial.cost is not None]
    if not costs:
        raise RuntimeError(f"all {len(trials)} points that were tried failed") from failure
    cost, best = min(costs, key=lambda each: sign * each[0])
    return Tuning(dict(best), cost, trials)


def _labelled(name: str, given: Iterable[Any]) -> dict[str, Any]:
    """Returns a parameter's values by the words that stand for them in the search and clauses."""
    _checks.text("a parameter's name", name)
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise _checks.wrong_type(f"the values of {name}", "a list", given)
    values = list(given)
    if not values:
        raise ValueError(f"{name} has no values")
    labels = [str(value) if value is None or isinstance(value, str | numbers.Real) else f"value{i}"
              for i, value in enumerate(values)]
    if len(set(labels)) < len(labels):
        raise ValueError(f"{name} has two values that are written alike")
    return dict(zip(labels, values))


class _Meter:
    """Measures the function at one point."""

    def __init__(self, function: Callable[..., object], measure: str | None, repeats: int,
                 maximise: bool) -> None:
        if measure is not None:
            _checks.one_of("measure", measure, ("time", "result"))
        self._function = function
        self._measure = measure
        self._repeats = repeats
        self._maximise = maximise

    def run(self, settings: dict[str, Any]) -> object:
        """Returns the function's result, or its time. The first call decides which, if need be."""
        result, seconds = self._call(settings)
        self._measure = self._measure or ("time" if result is None else "result")
        if self._measure == "result":
            return result
        return min([seconds] + [self._call(settings)[1] for _ in range(self._repeats - 1)])

    def cost_of(self, measured: object) -> float | None:
        if self._measure == "time" and self._maximise:
            raise ValueError("maximise needs a function that returns a number")
        if isinstance(measured, bool) or not isinstance(measured, numbers.Real):
            raise TypeError(f"the function returned {type(measured).__name__}, which is not a "
                            'cost: return a number, or give measure="time"')
        return float(measured) if math.isfinite(measured) else None

    def _call(self, settings: dict[str, Any]) -> tuple[object, float]:
        start = time.perf_counter()
        result = self._function(**settings)
        return result, time.perf_counter() - start


class _Search:
    """The library's search, for costs of any sign.

    That search models the logarithm of the cost. So when a cost is not above the level that stands
    for 0, the level is lowered, and a new search is told all the costs again.
    """

    def __init__(self, labels: dict[str, list[str]], clauses: str, seed: int) -> None:
        if not labels:
            raise ValueError("there are no parameters to tune")
        self._start = functools.partial(_core.Tuner, labels, clauses, seed)
        self._tuner = self._start()
        self._told: list[tuple[dict[str, str], float | None]] = []
        self._zero = 0.0

    def ask(self) -> dict[str, str] | None:
        return self._tuner.ask()

    def tell(self, point: dict[str, str], cost: float | None) -> None:
        self._told.append((point, cost))
        new = self._told[-1:]
        if cost is not None and cost <= self._zero:
            highest = max(each for _, each in self._told if each is not None)
            margin = (highest - cost) / 4 or abs(cost) / 4 or 1
            self._zero = min(cost - margin, math.nextafter(cost, -math.inf))
            self._tuner, new = self._start(), self._told
        for labels, each in new:
            self._tuner.tell(labels, math.inf if each is None else each - self._zero)
