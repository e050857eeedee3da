import math

import pytest

import weft

SPACE = {"tile": [2**power for power in range(12)], "unroll": range(1, 13), "way": ["push", "pull"]}


def bowl(tile, unroll, way):
    return 1 + abs(math.log2(tile / 64)) + abs(unroll - 5) / 2 + (way == "push")


@pytest.mark.parametrize("function, maximise", [
    (bowl, False), (bowl, True), (lambda **point: bowl(**point) - 1, False),
    (lambda **point: bowl(**point) - 100, False)])
def test_the_best_point_is_found_in_a_fifth_of_the_space(function, maximise):
    sign = -1 if maximise else 1
    tuning = weft.tune(lambda **point: sign * function(**point), SPACE, budget=56,
                       maximise=maximise)
    assert tuning.best == {"tile": 64, "unroll": 5, "way": "pull"}
    assert tuning.cost == sign * function(**tuning.best)
    assert tuning.trials[0].settings == {"tile": 1, "unroll": 1, "way": "push"}
    assert len({str(trial.settings) for trial in tuning.trials}) == 56


def test_values_reach_the_function_as_they_were_given():
    values = [None, 'a "b" | c', "", 0.5, -3, True, [1], [2], len, "é\n"]
    tuning = weft.tune(lambda x: 1 + (x is not values[6]), {"x": values})
    assert tuning.best["x"] is values[6]
    assert sorted(id(trial.settings["x"]) for trial in tuning.trials) == sorted(map(id, values))


def test_clauses_rule_points_out():
    tuning = weft.tune(bowl, SPACE, budget=20, clauses="require tile <= 4 if way == pull")
    pulled = [trial.settings["tile"] for trial in tuning.trials if trial.settings["way"] == "pull"]
    assert pulled and max(pulled) <= 4


@pytest.mark.parametrize("result, measure", [(None, None), ("anything", "time"), (-5, "time")])
def test_a_function_is_timed_by_its_least_time(monkeypatch, result, measure):
    clock = [0]
    monkeypatch.setattr("time.perf_counter", lambda: clock[0])
    seconds = {"steady": iter([4, 4, 4]), "slow to start": iter([90, 3, 5])}

    def function(kind):
        clock[0] += next(seconds[kind])
        return result

    tuning = weft.tune(function, {"kind": seconds.keys()}, measure=measure)
    assert (tuning.best, tuning.cost) == ({"kind": "slow to start"}, 3)


def test_failures_are_passed_over_only_if_they_were_expected():
    def function(x):
        return math.nan if x == 1 else 1 / x

    with pytest.raises(ZeroDivisionError):
        weft.tune(function, {"x": [0, 1, 2]})
    tuning = weft.tune(function, {"x": [0, 1, 2]}, catch=ZeroDivisionError)
    assert {trial.settings["x"]: trial.cost for trial in tuning.trials} == {0: None, 1: None, 2: .5}
    with pytest.raises(RuntimeError, match="all 2 points"):
        weft.tune(function, {"x": [0, 1]}, catch=ZeroDivisionError)


@pytest.mark.parametrize("function, parameters, error, message", [
    (abs, {}, ValueError, "no parameters"),
    (abs, {"x": []}, ValueError, "x has no values"),
    (abs, {"x": "abc"}, TypeError, "must be a list, not str"),
    (abs, {"x": [1, "1"]}, ValueError, "written alike"),
    (lambda x: [x], {"x": [1]}, TypeError, 'returned list.*measure="time"'),
])
def test_wrong_arguments_are_refused(function, parameters, error, message):
    with pytest.raises(error, match=message):
        weft.tune(function, parameters)
