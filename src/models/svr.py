"""Support vector regression with a radial kernel, on scaled inputs and target."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..data.sample import Sample
from ..errors import GeomixError
from ..util.arrays import Arrays, Floats
from ..util.pruning_stage import PruningStage
from ..util.startup import IMPORTING
from .base import Regressor
from .parameters import NonNegative, Positive, Scaling
from .scaling import Scale

# Up to this many rows, one matrix product gives the kernel sooner than libsvm works it out.
WHOLE_KERNEL_ROWS = 2500
BLOCK = 100_000  # Kernel entries computed at a time, to stay in the processor's cache.
# In standard deviations of the target: the solver's first tolerance, the error on the training
# rows from which a finer one changes the error on new rows by about 1% at most, and the finest.
COARSE, NOISY, FINEST = 0.3, 0.16, 0.01
CHECKED_ROWS = 300


@dataclass(eq=False, repr=False)
class SupportVectors(Regressor):
    """Support vector regression with a radial kernel.

    `epsilon` and the solver's `tol` are on the scale that `scaling` gives the target.
    By default the solver stops early where the table's noise hides the rest of its work. Otherwise
    it stops within half of `epsilon`, the error that the loss ignores anyway.
    """

    kind = "svr"
    max_rows = 30_000
    slow_rows = 8000
    # A fit draws nothing at random, so a fold or two tell most candidates from the leader.
    pruning_stages = (
        PruningStage(0.1, 0.1),
        PruningStage(0.2, 0.05),
        PruningStage(0.3, 0.025),
        PruningStage(0.5, 0.01),
        PruningStage(0.7, 0.003),
    )

    C: Positive = 10.0
    gamma: Positive = 0.03
    epsilon: NonNegative = 0.1
    tol: Positive | None = None
    scaling: Scaling = "standard"

    def _fit(self, sample: Sample) -> Arrays:
        with IMPORTING:
            from sklearn import config_context
            from sklearn.svm import SVR

        x, y = sample.x, sample.y
        inputs, target = Scale.of(x, self.scaling), Scale.of(y, self.scaling)
        z, whole = np.ascontiguousarray(inputs.apply(x)), len(x) <= WHOLE_KERNEL_ROWS
        if not np.isfinite([z.sum(), target.spread]).all():
            raise GeomixError("svr cannot scale the table: some of its numbers are too large.")
        given, kernel = (radial_kernel(z, z, self.gamma), "precomputed") if whole else (z, "rbf")

        def solve(tol: float) -> Arrays:
            solver = SVR(kernel=kernel, C=self.C, gamma=self.gamma, epsilon=self.epsilon, tol=tol)
            with config_context(assume_finite=True, skip_parameter_validation=True):
                solver.fit(given, target.apply(y))
            return {
                "inputs": inputs.pack(),
                "vectors": z[solver.support_],
                "weights": solver.dual_coef_[0] * target.spread,
                "intercept": target.undo(solver.intercept_),
            }

        if self.tol is not None:
            return solve(self.tol)
        deviation = float(Scale.of(y).spread)
        unit = deviation / float(target.spread)
        fine = max(FINEST * unit, self.epsilon / 2)
        if fine < COARSE * unit:
            state, rows = solve(COARSE * unit), slice(None, None, -(-len(y) // CHECKED_ROWS))
            if np.std(self._compile(state)(x[rows]) - y[rows]) >= NOISY * deviation:
                return state
        return solve(fine)

    def _compile(self, state: Arrays) -> Callable[[Floats], Floats]:
        inputs, vectors, gamma = Scale(*state["inputs"]), state["vectors"], self.gamma
        step = max(1, BLOCK // max(1, len(vectors)))

        def predict(x: Floats) -> Floats:
            z = inputs.apply(x)
            blocks = [
                radial_kernel(z[start : start + step], vectors, gamma) @ state["weights"]
                for start in range(0, len(z), step)
            ]
            return np.concatenate(blocks) + state["intercept"]

        return predict


def radial_kernel(a: Floats, b: Floats, gamma: float) -> Floats:
    """Return exp(-gamma |a - b|²) for all pairs, with the exponent as one matrix product."""
    left = np.column_stack([2 * a, -(a * a).sum(axis=1), -np.ones(len(a))])
    right = np.column_stack([b, np.ones(len(b)), (b * b).sum(axis=1)])
    exponent = (gamma * left) @ right.T
    # Subnormal numbers are slow, here and in the solver's single precision.
    return np.exp(np.clip(exponent, -60.0, 0.0, out=exponent), out=exponent)
