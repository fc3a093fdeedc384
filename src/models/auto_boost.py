"""Thousands of eight-leaf LightGBM trees, kept as arrays and predicted by table look-up.

The seven comparisons of a tree make a seven-bit code, and a table gives the leaf for each code.
That is several times quicker than walking the trees.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ..util.arrays import Arrays, Floats
from .leaf_masks import tree_field

if TYPE_CHECKING:
    import lightgbm

SPLITS = 7
CODES = 2**SPLITS
TREES_AT_ONCE, ROWS_AT_ONCE = 64, 2048  # The tables and codes of a block stay in the cache.
# Each array's line in LightGBM's model text, its type, its width, and what fills a smaller tree.
FIELDS = {
    "feature": ("split_feature", int, SPLITS, 0),
    "threshold": ("threshold", float, SPLITS, 0),
    "left": ("left_child", int, SPLITS, -1),
    "right": ("right_child", int, SPLITS, -1),
    "value": ("leaf_value", float, SPLITS + 1, 0),
}


def pack_booster(booster: "lightgbm.Booster") -> Arrays:
    """Return a row for each tree. A child below zero is the leaf `~child`."""
    text = booster.model_to_string()
    return {name: tree_field(text, *field) for name, field in FIELDS.items()}


def compile_booster(state: Arrays) -> Callable[[Floats], Floats]:
    """Return the sum of the packed trees."""
    features, tables = state["feature"], _leaf_tables(state)
    # A value's rank among its column's thresholds decides every comparison, in one byte.
    edges, ranks = [], np.zeros(features.shape, dtype=np.intp)
    for column in range(features.max() + 1):
        used = features == column
        thresholds, ranks[used] = np.unique(state["threshold"][used], return_inverse=True)
        edges.append(thresholds)
    small = np.min_scalar_type(max(map(len, edges)))
    limits = ranks.astype(small)[:, :, None]
    offsets = (CODES * np.arange(TREES_AT_ONCE)).astype(np.uint16)[:, None]

    def predict(x: Floats) -> Floats:
        total = np.zeros(len(x))
        for start in range(0, len(x), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            bins = np.array([np.searchsorted(e, x[rows, j]) for j, e in enumerate(edges)], small)
            for first in range(0, len(tables), TREES_AT_ONCE):
                trees = slice(first, first + TREES_AT_ONCE)
                codes = np.zeros((len(tables[trees]), bins.shape[1]), dtype=np.uint8)
                for node in reversed(range(SPLITS)):
                    codes += codes
                    goes_right = bins[features[trees, node]] > limits[trees, node]
                    codes += goes_right.view(np.uint8)
                leaves = tables[trees].take(codes + offsets[: len(codes)], mode="wrap")
                total[rows] += leaves.sum(axis=0)
        return total

    return predict


def _leaf_tables(state: Arrays) -> Floats:
    """Return each tree's leaf value for each code, whose bit k is set if node k goes right."""
    trees, codes = np.arange(len(state["value"])), np.arange(CODES)
    # Rows are nodes, then leaves from the last to the first, so that a child is its row's index.
    tables = np.zeros((len(trees), 2 * SPLITS + 1, CODES))
    tables[:, SPLITS:] = state["value"][:, ::-1, None]
    for node in reversed(range(SPLITS)):
        left, right = (tables[trees, state[side][:, node]] for side in ("left", "right"))
        tables[:, node] = np.where(codes >> node & 1, right, left)
    return tables[:, 0].copy()
