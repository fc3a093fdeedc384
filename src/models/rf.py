"""A random forest with scikit-learn's trees and seeds, grown one tree at a time."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from math import ceil, log2
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from ..data.sample import Sample
from ..util.arrays import Arrays, Floats, Ints
from ..util.pruning_stage import PruningStage
from ..util.startup import IMPORTING
from ..util.validation import expecting
from .base import Model, Params, Regressor, Scorer
from .parameters import Count, Positive, Seed
from .trees import Forest, pack_trees

MAX_SEED = np.iinfo(np.int32).max
MaxFeatures = Annotated[
    Positive | Literal["sqrt", "log2"] | None, expecting("a share, a count, sqrt or log2")
]


def rounded_share(params: Params) -> Params:
    """Round `max_features` to a power of √2. Forests closer than that differ by chance alone."""
    share = params["max_features"]
    if isinstance(share, float) and 0 < share <= 1:
        return {"max_features": 2 ** (round(2 * log2(share)) / 2)}
    return {}


def _first_trees(trees: int, folds: float, margin: float) -> PruningStage:
    caps = (("n_estimators", trees),)
    return PruningStage(folds, margin, caps, stand_in=rounded_share, averaged="n_estimators")


@dataclass(eq=False, repr=False)
class BaggedTrees(Model):
    """The parameters and the trees of a forest, for either task."""

    max_rows = 100_000
    floors = (("n_estimators", 100),)

    n_estimators: Count = 100
    min_samples_leaf: Positive = 1
    max_features: MaxFeatures = 1.0
    max_depth: Count | None = None
    min_samples_split: Positive = 2
    random_state: Seed = 0

    def lighter(self) -> Self:
        trees = min(self.n_estimators, max(30, self.n_estimators // 5))
        return self.with_params({"n_estimators": trees})

    def _grow(
        self, x: NDArray[np.float32], y: Floats, draws: "Draws", start: int = 0
    ) -> Iterator[Any]:
        with IMPORTING:
            from sklearn.tree._criterion import MSE
            from sklearn.tree._splitter import BestSplitter
            from sklearn.tree._tree import DepthFirstTreeBuilder, Tree

        params = self._tree_params(x.shape[1])
        width, leaf, split, depth = _resolved(*x.shape, *params.values())
        targets = np.ascontiguousarray(y).reshape(len(y), -1)
        outputs = np.ones(targets.shape[1], dtype=np.intp)
        criterion = MSE(len(outputs), len(y))
        for draw in draws.first(self.n_estimators)[start:]:
            # What DecisionTreeRegressor.fit does, less checks that cost more than a small tree.
            splitter = BestSplitter(criterion, width, leaf, 0.0, draw, None)
            tree = Tree(x.shape[1], outputs, len(outputs))
            builder = DepthFirstTreeBuilder(splitter, split, leaf, 0.0, depth, 0.0)
            builder.build(tree, x, targets, draw.counts.astype(np.float64), None)
            yield tree

    def _tree_params(self, n_features: int) -> Params:
        share = self.max_features
        if isinstance(share, float) and 0 < share <= 1:
            share = max(1, int(share * n_features))
        return {
            "min_samples_leaf": self.min_samples_leaf,
            "max_features": share,
            "max_depth": self.max_depth,
            "min_samples_split": self.min_samples_split,
        }


@dataclass(eq=False, repr=False)
class RandomForest(BaggedTrees, Regressor):
    """Predicts as `sklearn.ensemble.RandomForestRegressor` does with the same parameters."""

    kind = "rf"
    # A search's own first points mostly have large leaves, which hide what fewer features gain.
    starts = ({"max_features": 0.5}, {"max_features": 0.25})
    # The last margin is about what trees beyond the first hundred can gain.
    pruning_stages = (
        _first_trees(5, folds=0.3, margin=0.06),
        _first_trees(10, folds=1.0, margin=0.015),
        _first_trees(30, folds=1.0, margin=-0.005),
    )

    def _fit(self, sample: Sample) -> Arrays:
        draws = Draws(self.random_state, len(sample.y))
        return pack_trees(self._grow(sample.x.astype(np.float32), sample.y, draws))

    def _compile(self, state: Arrays) -> Callable[[Floats], Floats]:
        return Forest(state)

    def scorer(self, sample: Sample, x_new: Floats) -> Scorer:
        """Share trees: a forest holds every smaller one with the same settings."""
        rows, new_rows = sample.x.astype(np.float32), x_new.astype(np.float32)
        families: dict[tuple[Any, ...], _Family] = {}
        draws = cache(lambda seed: Draws(seed, len(rows)))

        def score(params: Params) -> Floats:
            model = self.with_params(params)
            key = (model.random_state, *model._tree_params(rows.shape[1]).values())
            family = families.setdefault(key, _Family())
            with family.lock:
                if len(family.sums) < model.n_estimators:
                    shared = draws(model.random_state)
                    for tree in model._grow(rows, sample.y, shared, len(family.sums)):
                        before = family.sums[-1] if family.sums else 0.0
                        family.sums.append(before + tree.predict(new_rows).ravel())
            return family.sums[model.n_estimators - 1] / model.n_estimators

        return score


@lru_cache(maxsize=1024, typed=True)
def _resolved(
    rows: int, columns: int, leaf: float, features: float | str, depth: int | None, split: float
) -> tuple[int, int, int, int]:
    """Check a tree's parameters, and return features, leaf size, split size and depth as counts."""
    with IMPORTING:
        from sklearn.tree import DecisionTreeRegressor

    checked = DecisionTreeRegressor(
        min_samples_leaf=leaf, max_features=features, max_depth=depth, min_samples_split=split
    ).fit(np.zeros((2, columns)), np.zeros(2))
    leaf, split = (ceil(size * rows) if isinstance(size, float) else size for size in (leaf, split))
    return checked.max_features_, int(leaf), int(max(split, 2 * leaf, 2)), depth or 2**31 - 1


@dataclass(frozen=True)
class _Draw:
    """What is random in a tree: how often it takes each row, and the seed of its splitter."""

    counts: NDArray[np.uint8]
    seed: int

    def randint(self, low: int, high: int) -> int:
        """A splitter asks its generator for this one number."""
        return self.seed


class Draws:
    """scikit-learn's draws for a forest's trees. They suit any settings, so each is made once.

    With `units`, each row's position among `rows` larger units, those are drawn whole.
    """

    def __init__(self, seed: int, rows: int, units: Ints | slice = slice(None)) -> None:
        self.units = units
        self.seeds, self.stream = np.random.RandomState(seed), np.random.RandomState(0)
        self.rows, self.made, self.lock = rows, list[_Draw](), threading.Lock()

    def first(self, count: int) -> list[_Draw]:
        with self.lock:
            for seed in self.seeds.randint(MAX_SEED, size=max(0, count - len(self.made))):
                self.stream.seed(seed)
                taken = self.stream.randint(0, self.rows, self.rows)
                counts = np.bincount(taken, minlength=self.rows).astype(np.uint8)[self.units]
                self.stream.seed(seed)
                self.made.append(_Draw(counts, self.stream.randint(0, MAX_SEED)))
            return self.made[:count]


@dataclass
class _Family:
    """Forests that differ only in size. `sums[k]` adds up the first k + 1 trees' predictions."""

    sums: list[Floats] = field(default_factory=list)
    lock: threading.Lock = field(default_factory=threading.Lock)
