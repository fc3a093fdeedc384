from pathlib import Path

import numpy as np
import pytest

import geomix
from geomix.commands import catalog
from geomix.optim import BASSampler
from geomix.optim.search import SearchSpec, search
from geomix.optim.space import parse_space

SPEC = SearchSpec("bas", BASSampler, 40, floors=(("trees", 100),))


class Lucky:
    """The fewer the trees, the better the score."""

    sizes, pruning_stages = np.ones(4, dtype=int), ()

    def __init__(self):
        self.fixed = {"trees": 200}

    pooled = staticmethod(np.sqrt)

    def losses(self, candidates, folds):
        return [np.full(len(folds), float(params["trees"])) for params in candidates]


@pytest.mark.parametrize(
    ("entry", "trees"),
    [
        ({"type": "int", "low": 5, "high": 300, "log": True}, 100),
        ({"type": "int", "low": 5, "high": 40}, 40),
        ({"type": "int", "low": 150, "high": 160}, 150),
        ([5, 20, 200], 5),
    ],
)
def test_the_chosen_trial_is_the_best_and_reaches_the_floor_if_its_range_does(entry, trees):
    found = search(SPEC, parse_space({"trees": entry}), Lucky(), seed=0)
    assert found.best.params == {"trees": trees}
    assert found.best.value == pytest.approx(trees**0.5) == found.best_so_far()[-1]
    assert len(found.trials) == SPEC.trials


def test_a_default_search_keeps_no_forest_of_a_few_trees(mixes):
    sweep = geomix.train(*mixes, "optimizer.start_from_defaults=false", "optimizer.trials=1")
    trials = catalog.trials(sweep.entries[0].run_id)
    assert trials["params_n_estimators"].tolist() == [100]


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_forests_search_tries_fewer_features_first_and_its_methods_say_so(mixes, preset):
    (job,) = geomix.train(*mixes, f"optimizer.sampler.preset={preset}").entries
    shares = catalog.trials(job.run_id)["params_max_features"].tolist()
    started = shares[:3] == [1.0, 0.5, 0.25]
    assert started == (preset == "default")
    geomix.paper(out="paper")
    methods = Path("paper/methods.tex").read_text(encoding="utf-8")
    assert ("and then tried them with" in methods) == started
