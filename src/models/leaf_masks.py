"""LightGBM's trees, predicted from their text with bit masks instead of walks.

Each leaf of a tree is a bit. A comparison that goes right rules out the leaves on its left, and
the reverse. All comparisons of one input are settled by the rank of its value among their
thresholds, so a table gives the leaves that each rank allows, and one leaf survives all inputs.
The idea is that of QuickScorer (Lucchese et al. 2015, doi:10.1145/2766462.2767733).
"""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..util.arrays import Floats

WORDS_AT_ONCE = 32_768  # The masks of a block of rows stay in the cache.
WORD_BITS = (8, 16, 32, 64)


class LeafMasks:
    """Predicts the sums of a model's trees, with a column for each of its outputs.

    The trees must split on numbers, which are never blank.
    """

    def __init__(self, text: str) -> None:
        self.outputs = _outputs(text)
        values = tree_field(text, "leaf_value", float)
        trees, leaves = values.shape
        bits = next((bits for bits in WORD_BITS if bits >= leaves), WORD_BITS[-1])
        self.word, words = np.dtype(f"<u{bits // 8}"), -(-leaves // bits)
        # A tree with many leaves takes several words. An empty one points to a last value of 0.
        padded = np.pad(values, [(0, 0), (0, words * bits - leaves)]).reshape(-1, bits)
        self.values = np.pad(padded, [(0, 0), (0, 1)]).ravel()
        self.starts = np.arange(trees * words) * (bits + 1)

        counts = tree_field(text, "num_leaves", int)
        bit = np.eye(leaves, words * bits, dtype=bool)
        alone = np.packbits(bit, axis=1, bitorder="little").view(self.word)
        sides = _leaves_below(text, alone)
        self.all_leaves = np.where(counts > 1, sides[0][:, 0] | sides[1][:, 0], alone[0]).ravel()
        features, thresholds = (
            tree_field(text, "split_feature", int),
            tree_field(text, "threshold", float),
        )
        used = np.arange(features.shape[1]) < counts - 1
        self.inputs = []
        for j in np.unique(features[used]):
            tree, node = np.nonzero(used & (features == j))
            edges, rank = np.unique(thresholds[tree, node], return_inverse=True)
            left, right = (np.zeros((len(edges) + 1, trees, words), self.word) for _ in sides)
            np.bitwise_or.at(left, (rank + 1, tree), sides[0][tree, node])
            np.bitwise_or.at(right, (rank, tree), sides[1][tree, node])
            out = np.bitwise_or.accumulate(left) | np.bitwise_or.accumulate(right[::-1])[::-1]
            self.inputs.append((j, edges, ~out.reshape(len(out), -1)))

    def __call__(self, x: Floats) -> Floats:
        ranks = [np.searchsorted(edges, x[:, j]) for j, edges, _ in self.inputs]
        total, step = np.empty((len(x), self.outputs)), max(1, WORDS_AT_ONCE // len(self.starts))
        for start in range(0, len(x), step):
            rows = slice(start, start + step)
            masks = np.tile(self.all_leaves, (len(total[rows]), 1))
            for rank, (_, _, allowed) in zip(ranks, self.inputs, strict=True):
                masks &= allowed.take(rank[rows], axis=0)
            masks -= 1  # Sets the bits below the leaf's, so that their count is its number.
            leaves = np.bitwise_count(masks) + self.starts
            values = self.values.take(leaves, mode="wrap")
            total[rows] = values.reshape(len(values), self.outputs, -1).sum(axis=2)
        return total


def _leaves_below(text: str, alone: NDArray[Any]) -> list[NDArray[Any]]:
    """Return the masks of each node's left and right leaves, as [tree, node, word]."""
    children = [tree_field(text, side, int) for side in ("left_child", "right_child")]
    (count, nodes), (leaves, words) = children[0].shape, alone.shape
    # Nodes come first, then leaves from the last to the first: LightGBM calls leaf k `-k - 1`.
    below, trees = np.zeros((count, nodes + leaves, words), alone.dtype), np.arange(count)
    below[:, nodes:] = alone[::-1]
    for node in reversed(range(nodes)):
        below[:, node] = below[trees, children[0][:, node]] | below[trees, children[1][:, node]]
    return [below[trees[:, None], side] for side in children]


def _outputs(text: str) -> int:
    return int(text.split("\nnum_tree_per_iteration=", 1)[1].split(None, 1)[0])


def tree_field(text: str, name: str, kind: type, width: int = 1, fill: int = 0) -> NDArray[Any]:
    """Return a row for each tree, of at least `width`. The trees of one output come together."""
    lines, outputs = re.findall(rf"\n{name}=(.*)", text), _outputs(text)
    trees = [line.split() for first in range(outputs) for line in lines[first::outputs]]
    sizes = np.array([len(tree) for tree in trees])
    rows: NDArray[Any] = np.full((len(trees), max(width, sizes.max())), fill, kind)
    rows[np.arange(rows.shape[1]) < sizes[:, None]] = [kind(v) for tree in trees for v in tree]
    return rows
