import itertools
from dataclasses import replace

import numpy as np
import pytest
from optuna.samplers import RandomSampler, TPESampler

from geomix.models.base import Regressor
from geomix.optim import BASSampler
from geomix.optim import search as loop
from geomix.optim.race import race
from geomix.optim.search import SearchSpec, planned_trials, search
from geomix.optim.space import parse_space
from geomix.util.pruning_stage import PruningStage

SPACE = parse_space({"a": {"type": "float", "low": 0, "high": 1}})
OPTIMA = np.array([0.3, 0.5] * 5)
SPECS = [
    SearchSpec("bas", BASSampler, 30),
    SearchSpec("tpe", TPESampler, 30),
    SearchSpec("random", RandomSampler, 30),
    SearchSpec("grid", None, 30),
]


class Bowl:
    """Each fold has its own optimum; the pooled optimum is 0.4."""

    sizes = np.ones(10, dtype=int)
    pruning_stages = Regressor.pruning_stages

    def __init__(self):
        self.fixed = {"a": 0.9, "rounds": 100}
        self.fits = set()

    pooled = staticmethod(np.sqrt)

    def losses(self, candidates, folds):
        values = [self.fixed | params for params in candidates]
        self.fits |= {(v["a"], v["rounds"], fold) for v in values for fold in folds}
        return [
            ValueError("too large") if v["a"] > 0.95 else 0.1 + (v["a"] - OPTIMA[list(folds)]) ** 2
            for v in values
        ]


def history(found):
    return [(trial.params, trial.state) for trial in found.trials]


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.name)
def test_finds_the_optimum_with_fewer_fits_repeats_and_extends(spec):
    bowl = Bowl()
    found = search(spec, SPACE, bowl, seed=1)
    assert found.best.params["a"] == pytest.approx(0.4, abs=0.06)
    assert len(found.trials) == planned_trials(spec, SPACE, 10) == 30
    assert len(bowl.fits) < 300
    assert found.best_so_far()[-1] == found.best.value
    assert history(search(spec, SPACE, Bowl(), seed=1)) == history(found)
    if spec.sampler:
        longer = search(replace(spec, trials=45), SPACE, Bowl(), seed=1)
        assert history(longer)[:30] == history(found)


def test_without_pruning_every_trial_is_scored_in_full_or_fails_alone():
    found = search(SearchSpec("grid", None, 21, prune=False), SPACE, Bowl(), 0)
    for trial in found.trials:
        assert len(trial.fold_scores) == (0 if trial.params["a"] > 0.95 else 10)
    assert {trial.state for trial in found.trials} == {"COMPLETE", "FAIL"}


def test_a_search_in_which_every_trial_fails_raises_the_first_reason():
    space = parse_space({"a": [0.96, 0.97]})
    with pytest.raises(ValueError, match="too large"):
        search(SPECS[0], space, Bowl(), 0)


@pytest.mark.parametrize(("spec", "space"), [(SearchSpec("none"), SPACE), (SPECS[0], {})])
def test_nothing_to_tune_is_one_trial_of_the_defaults(spec, space):
    assert history(search(spec, space, Bowl(), 0)) == [({}, "COMPLETE")]


@pytest.mark.parametrize("spec", SPECS[:3], ids=lambda spec: spec.name)
def test_a_models_starts_follow_its_defaults_where_the_space_holds_them(spec):
    spec = replace(spec, trials=5, starts=({"a": 0.5}, {"a": 2.0}, {"rounds": 7}, {"a": 0.25}))
    tried = [trial.params["a"] for trial in search(spec, SPACE, Bowl(), 0).trials]
    assert tried[:3] == [0.9, 0.5, 0.25]
    assert len(set(tried)) == 5
    unled = search(replace(spec, start_from_defaults=False), SPACE, Bowl(), 0)
    assert not {0.9, 0.5, 0.25} & {trial.params["a"] for trial in unled.trials}


def test_tuning_per_fold_averages_the_folds_optima():
    spec = SearchSpec("grid", None, 11, per_fold=True)
    found = search(spec, SPACE, Bowl(), 0)
    assert found.best.params["a"] == pytest.approx(OPTIMA.mean())
    assert len(found.best.fold_scores) == 10
    assert len(found.trials) == planned_trials(spec, SPACE, 10)
    assert found.best_so_far()[-1] == found.best.value


def test_the_time_limit_ends_a_search_between_generations(monkeypatch):
    clock = itertools.count()
    monkeypatch.setattr(loop, "monotonic", lambda: next(clock))
    found = search(replace(SPECS[2], timeout=4.5), SPACE, Bowl(), 0)
    assert (found.timed_out, len(found.trials)) == (True, 5)


def test_a_stage_caps_both_the_candidate_and_the_leader():
    bowl = Bowl()
    bowl.pruning_stages = (PruningStage(1.0, 0.0, (("rounds", 10),)),)
    (leader,) = race(bowl, [{"a": 0.4}], range(10), None)
    (trial,) = race(bowl, [{"a": 0.8}], range(10), leader)
    assert (trial.state, trial.value) == ("PRUNED", pytest.approx(np.sqrt(0.27)))
    assert {fit[:2] for fit in bowl.fits} == {(0.4, 100), (0.4, 10), (0.8, 10)}


def test_a_stand_in_that_has_been_scored_in_full_lets_no_other_candidate_through():
    bowl = Bowl()
    bowl.pruning_stages = (PruningStage(1.0, 0.0, stand_in=lambda p: {"a": round(p["a"] / 3, 1)}),)
    (leader,) = race(bowl, [{"a": 0.4}], range(10), None)
    (lucky,) = race(bowl, [{"a": 0.85}], range(10), leader, [leader])
    assert (lucky.state, lucky.value > leader.value) == ("COMPLETE", True)
    (alike,) = race(bowl, [{"a": 0.8}], range(10), leader, [leader, lucky])
    assert alike.state == "PRUNED"
    assert {fit[0] for fit in bowl.fits} == {0.4, 0.1, 0.85, 0.3}


def test_a_lucky_stand_in_sets_no_bar_before_the_last_stage():
    bowl = Bowl()
    early = PruningStage(1.0, 0.0, stand_in=lambda p: {"a": 0.4 if p["a"] > 0.8 else p["a"]})
    bowl.pruning_stages = (early, PruningStage(1.0, 0.0, stand_in=lambda _: {}))
    lucky, leader = race(bowl, [{"a": 0.85}, {"a": 0.6}], range(10), None)
    assert race(bowl, [{"a": 0.5}], range(10), leader, [lucky, leader])[0].state == "COMPLETE"


def test_a_stage_takes_two_folds_unless_one_is_large():
    for rows, count in ((49, 2), (50, 1)):
        bowl = Bowl()
        bowl.sizes, bowl.pruning_stages = np.full(10, rows), (PruningStage(0.1, 0.0),)
        (leader,) = race(bowl, [{"a": 0.4}], range(10), None)
        assert len(race(bowl, [{"a": 0.8}], range(10), leader)[0].fold_scores) == count


class Averages(Bowl):
    """The squared error of an average is its bias plus its members' variance over their count."""

    def losses(self, candidates, folds):
        return [np.full(len(folds), p["bias"] + p["variance"] / p["rounds"]) for p in candidates]


@pytest.mark.parametrize("rounds", [1, 3, 5, 40, 300])
@pytest.mark.parametrize("bias", [0.8, 1.2])
def test_a_capped_average_is_judged_by_its_error_at_its_own_count(bias, rounds):
    averages = Averages()
    averages.pruning_stages = (PruningStage(1.0, 0.0, (("rounds", 5),), averaged="rounds"),)
    (leader,) = race(averages, [{"bias": 1, "variance": 1, "rounds": 100}], range(10), None)
    (trial,) = race(averages, [{"bias": bias, "variance": 4, "rounds": rounds}], range(10), leader)
    error = bias + 4 / rounds
    assert trial.state == ("COMPLETE" if error < 1.01 else "PRUNED")
    assert trial.value == pytest.approx(np.sqrt(error))
