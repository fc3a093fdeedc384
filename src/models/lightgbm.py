"""Gradient-boosted trees. LightGBM sees bare arrays, so column names and order cannot upset it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Self

import numpy as np

from ..data.sample import Sample
from ..util.arrays import Arrays, Floats
from ..util.pruning_stage import PruningStage
from ..util.startup import IMPORTING
from .base import Model, Params, Regressor, Scorer
from .boosters import fewer_rounds
from .leaf_masks import LeafMasks
from .parameters import Count, Flag, NonNegative, Positive, Seed, Share

if TYPE_CHECKING:
    import lightgbm

# Folds and candidates already run side by side, so each booster keeps to one thread.
FIXED = {
    "objective": "regression",
    "num_threads": 1,
    "verbosity": -1,
    "deterministic": True,
    "force_row_wise": True,
    "min_data_in_bin": 1,
    "feature_pre_filter": False,  # Binned rows then suit any `min_child_samples`.
}


@dataclass(eq=False, repr=False)
class BoostedTrees(Model):
    """Gradient-boosted trees, with parameters named as in `lightgbm.LGBMRegressor`.

    `min_child_samples` is capped at a quarter of the rows, so that small tables still split.
    """

    # Steps of two folds, so that a lone candidate still keeps two cores busy.
    pruning_stages = (
        PruningStage(0.1, 0.035),
        PruningStage(0.3, 0.015),
        PruningStage(0.5, 0.008),
        PruningStage(0.7, 0.003),
    )

    n_estimators: Count = 300
    learning_rate: Positive = 0.06
    max_depth: int = 5
    num_leaves: Count = 16
    min_child_samples: Count = 5
    colsample_bytree: Share = 0.6
    subsample: Share = 1.0
    reg_alpha: NonNegative = 0.0
    reg_lambda: NonNegative = 0.0
    extra_trees: Flag = False
    random_state: Seed = 0

    def lighter(self) -> Self:
        return self.with_params(fewer_rounds(self.n_estimators, self.learning_rate))

    def _objective(self, sample: Sample) -> Params:
        return {}

    def _from_scores(self, scores: Floats, state: Arrays) -> Floats:
        """Turn the trees' sums, a column for each output, into predictions."""
        return scores[:, 0]

    def _beside_trees(self, sample: Sample) -> Arrays:
        """Return what else `_from_scores` needs of the training rows."""
        return {}

    def _boost(self, sample: Sample, rows: "lightgbm.Dataset") -> "lightgbm.Booster":
        params = {**self.get_params(), "subsample_freq": 1, **self._objective(sample)}
        params["min_child_samples"] = max(1, min(self.min_child_samples, len(sample.y) // 4))
        return _grow(rows, params.pop("n_estimators"), params)

    def _fit(self, sample: Sample) -> Arrays:
        booster = self._boost(sample, _binned(sample.x, sample.y, None, {}))
        text = np.frombuffer(booster.model_to_string().encode(), dtype=np.uint8)
        return {"text": text} | self._beside_trees(sample)

    def _compile(self, state: Arrays) -> Callable[[Floats], Floats]:
        trees = LeafMasks(state["text"].tobytes().decode())
        return lambda x: self._from_scores(trees(x), state)

    def scorer(self, sample: Sample, x_new: Floats) -> Scorer:
        """Share the binned rows, and predict without writing the trees out."""
        binned = cache(lambda: _binned(sample.x, sample.y, None, {}))
        state = self._beside_trees(sample)

        def score(params: Params) -> Floats:
            model = self.with_params(params)
            booster = model._boost(sample, binned())
            scores = np.asarray(booster.predict(x_new, raw_score=True, num_threads=1))
            return model._from_scores(scores.reshape(len(x_new), -1), state)

        return score


@dataclass(eq=False, repr=False)
class Boosting(BoostedTrees, Regressor):
    """Gradient-boosted trees that minimise the squared error."""

    kind = "lightgbm"


def boost(
    x: Floats, y: Floats, weights: Floats | None, rounds: int, params: Params
) -> "lightgbm.Booster":
    return _grow(_binned(x, y, weights, params), rounds, params)


def _binned(x: Floats, y: Floats, weights: Floats | None, params: Params) -> "lightgbm.Dataset":
    with IMPORTING:
        import lightgbm

    return lightgbm.Dataset(x, y, weight=weights, params=FIXED | params).construct()


def _grow(rows: "lightgbm.Dataset", rounds: int, params: Params) -> "lightgbm.Booster":
    """`lightgbm.train` would also write the model out and read it back."""
    with IMPORTING:
        import lightgbm

    booster = lightgbm.Booster(FIXED | params, rows)
    for _ in range(rounds):
        booster.update()
    return booster
