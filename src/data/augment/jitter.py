"""Real rows with noise added: the baseline that a GAN has to beat."""

import numpy as np

from .spec import Coded

NOISE = 0.3  # Of a column's standard deviation.
SWAPPED = 0.3  # The share of discrete values that are taken from another row.


def draw(real: Coded, count: int, steps: int, seed: int) -> Coded:
    rng = np.random.default_rng(seed)
    rows = rng.integers(len(real.numbers), size=count)
    numbers = rng.normal(real.numbers[rows], NOISE * real.numbers.std(axis=0))
    codes = real.codes[rows]
    swapped = rng.random(codes.shape) < SWAPPED
    return Coded(numbers, np.where(swapped, rng.permuted(codes, axis=0), codes))
