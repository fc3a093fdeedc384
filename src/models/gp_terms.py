"""How the correlation of two rows falls with their distance, with a length for each input."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..util.arrays import Floats
from ..util.distances import BLOCK, squared_distances

GRID = np.iinfo(np.uint16).max


class Term(Protocol):
    """One part of a covariance. `rates` are the inverse lengths."""

    @property
    def variance(self) -> float:
        """The centre of the variance's prior."""

    @property
    def spread(self) -> float:
        """The prior standard deviation of the logarithms of the lengths about their mean."""

    def usual_rate(self, width: int) -> float:
        """Return the centre of the rates' prior, for this many standardised inputs."""

    def correlations(self, a: Floats, b: Floats) -> Iterator[tuple[slice, Floats]]:
        """Yield blocks of the rows of `a`, with their correlations with each row of `b`.

        Both have been multiplied by the rates.
        """

    def derivative(self, z: Floats, correlation: Floats, pull: Floats) -> Floats:
        """Return the derivative of `sum(pull * correlation)` by the logarithm of each rate."""


@dataclass(frozen=True)
class Matern:
    """Matérn 5/2 if `smooth`, and else 3/2, of the straight-line distance."""

    smooth: bool
    length: float
    variance: float
    spread: float = 0.9

    def usual_rate(self, width: int) -> float:
        return 1 / (self.length * width**0.5)

    def correlations(self, a: Floats, b: Floats) -> Iterator[tuple[slice, Floats]]:
        for rows, squares in squared_distances(a, b):
            r = np.sqrt(np.abs(squares, out=squares))
            decay = np.negative(r)
            np.exp(decay, out=decay)
            r += 1
            if self.smooth:
                squares *= 1 / 3
                r += squares
            r *= decay
            yield rows, r

    def derivative(self, z: Floats, correlation: Floats, pull: Floats) -> Floats:
        r = np.sqrt(np.abs(np.vstack([squares for _, squares in squared_distances(z, z)])))
        slope = pull * correlation / (3 + r * r / (1 + r) if self.smooth else 1 + r)
        return 2 * ((z * (slope @ z)).sum(axis=0) - slope.sum(axis=1) @ z**2)


@dataclass(frozen=True)
class CityBlock:
    """1 / (1 + d), where d adds up the inputs' absolute differences.

    It counts for much that two rows share a value exactly, as the mixes of one series do.
    """

    length: float
    variance: float
    spread: float

    def usual_rate(self, width: int) -> float:
        return 1 / (self.length * width)

    def correlations(self, a: Floats, b: Floats) -> Iterator[tuple[slice, Floats]]:
        """Distances are added up in 16-bit integers, which is several times quicker.

        |p - q| is 2 max(p, q) - p - q. The grid is so wide that the whole of it fits in 16 bits.
        """
        low, high = b.min(axis=0), b.max(axis=0)
        per_unit = (GRID - len(low)) / ((high - low).sum() or 1.0)
        inside = a.clip(low, high)
        beyond = per_unit * (1 + np.abs(a - inside).sum(axis=1))
        p, q = (np.rint((v - low) * per_unit).astype(np.uint16, order="C") for v in (inside, b))
        beyond -= p.sum(axis=1)
        offsets, step = -q.sum(axis=1, dtype=np.float64), max(1, BLOCK // len(b))
        known = q.T.copy()
        for start in range(0, len(a), step):
            rows = slice(start, start + step)
            # All inputs in one call: with one call each, threads would queue for the interpreter.
            total = np.maximum(p[rows, :, None], known).sum(axis=1, dtype=np.uint16) * 2.0
            total += offsets
            total += beyond[rows, None]
            yield rows, np.divide(per_unit, total, out=total)

    def derivative(self, z: Floats, correlation: Floats, pull: Floats) -> Floats:
        slope = (pull * correlation**2).astype(np.float32)
        larger = [np.vdot(np.maximum(v[:, None], v), slope) for v in z.T.astype(np.float32, "C")]
        return 2 * (slope.sum(axis=1, dtype=np.float64) @ z - larger)


# Saved models name their terms, so a name keeps its kind of term.
TERMS: dict[str, Term] = {
    "broad": Matern(smooth=True, length=2.0, variance=1.0),
    "local": Matern(smooth=False, length=0.25, variance=0.15),
    "series": CityBlock(length=1.0, variance=0.3, spread=0.8),
    "steps": CityBlock(length=2.0, variance=1.5, spread=0.5),
}
