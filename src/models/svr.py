"""Support vector regression with a radial kernel, on scaled inputs and target."""

from collections.abc import Callable

import numpy as np
from sklearn.svm import SVR

from ..arrays import Arrays, Floats
from ..data.sample import Sample
from .base import Regressor, require
from .scaling import Scale

# Up to this many rows, one matrix product gives the kernel sooner than libsvm works it out.
WHOLE_KERNEL_ROWS = 2500
BLOCK = 100_000  # Kernel entries computed at a time, to stay in the processor's cache.


class SupportVectors(Regressor):
    """`epsilon` and the solver's `tol` are on the scale that `scaling` gives the target.

    By default the solver stops within half of `epsilon`, the error that the loss ignores anyway.
    """

    kind = "svr"
    max_rows = 30_000

    def __init__(
        self,
        C: float = 10.0,
        gamma: float = 0.03,
        epsilon: float = 0.1,
        tol: float | None = None,
        scaling: str = "standard",
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.epsilon = epsilon
        self.tol = tol
        self.scaling = scaling

    def _fit(self, sample: Sample) -> Arrays:
        x, y = sample.x, sample.y
        positive = isinstance(self.gamma, int | float) and self.gamma > 0
        require(positive, "gamma", self.gamma, "a number above 0")
        require(isinstance(self.epsilon, int | float), "epsilon", self.epsilon, "a number")
        inputs, target = Scale.of(x, self.scaling), Scale.of(y, self.scaling)
        z = inputs.apply(x)
        finest = 0.01 * float(Scale.of(y).spread / target.spread)
        tol = max(finest, self.epsilon / 2) if self.tol is None else self.tol
        solver = SVR(C=self.C, gamma=self.gamma, epsilon=self.epsilon, tol=tol)
        if len(z) <= WHOLE_KERNEL_ROWS:
            solver.kernel = "precomputed"
            solver.fit(_kernel(z, z, self.gamma), target.apply(y))
        else:
            solver.fit(z, target.apply(y))
        return {
            "inputs": inputs.pack(),
            "vectors": z[solver.support_],
            "weights": solver.dual_coef_[0] * target.spread,
            "intercept": target.undo(solver.intercept_),
        }

    def _compile(self, state: Arrays) -> Callable[[Floats], Floats]:
        inputs, vectors, gamma = Scale(*state["inputs"]), state["vectors"], self.gamma
        step = max(1, BLOCK // max(1, len(vectors)))

        def predict(x: Floats) -> Floats:
            z = inputs.apply(x)
            blocks = [
                _kernel(z[start : start + step], vectors, gamma) @ state["weights"]
                for start in range(0, len(z), step)
            ]
            return np.concatenate(blocks) + state["intercept"]

        return predict


def _kernel(a: Floats, b: Floats, gamma: float) -> Floats:
    """Return exp(-gamma |a - b|²) for all pairs, with the exponent as one matrix product."""
    left = np.column_stack([2 * a, -(a * a).sum(axis=1), -np.ones(len(a))])
    right = np.column_stack([b, np.ones(len(b)), (b * b).sum(axis=1)])
    exponent = (gamma * left) @ right.T
    # Subnormal numbers are slow, here and in the solver's single precision.
    return np.exp(np.clip(exponent, -60.0, 0.0, out=exponent), out=exponent)
