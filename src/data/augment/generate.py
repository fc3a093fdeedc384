"""Draw rows from a generator, and hold them to the rules that the real rows keep.

Each drawn row has a donor, the nearest real row, for what a generator cannot be trusted with:
which materials are absent, and the binder's oxide analysis.
"""

import numpy as np
import pandas as pd

from ...arrays import Bools, Floats, Ints
from ...distances import nearest
from ...errors import GeomixError
from ..features import Features
from ..sample import Sample
from ..table import CONDITIONS, Column
from .spec import Augmentation, Coded, load_generator
from .ties import find_ties, follow

FEW_VALUES, MAX_CODES = 12, 50
DIGITS = 4


def generate(spec: Augmentation, features: Features, real: Sample) -> tuple[Floats, Floats]:
    """Return inputs and targets. There are fewer rows than asked if too many break a rule."""
    x = features.filled(real.x)
    values = [np.unique(column) for column in x.T]
    discrete = [_is_discrete(c, len(v), len(x)) for c, v in zip(real.columns, values, strict=True)]
    copied = [
        j
        for j, column in enumerate(real.columns)
        if column.role == "oxide"
        or len(values[j]) == 1
        or (discrete[j] and len(values[j]) > MAX_CODES)
    ]
    ties = find_ties(real.columns, x, copied)
    free = [j for j in range(x.shape[1]) if j not in copied and j not in ties]
    numbers, codes = [j for j in free if not discrete[j]], [j for j in free if discrete[j]]

    coded = np.array([np.searchsorted(values[j], x[:, j]) for j in codes], dtype=np.intp)
    known = Coded(np.column_stack([x[:, numbers], real.y]), coded.reshape(-1, len(x)).T)
    drawn = load_generator(spec.generator)(known, spec.pool * spec.rows, spec.steps, spec.seed)

    donors = x[nearest(_places(drawn, known), _places(known, known))[0]]
    new = donors.copy()
    for j, column in zip(codes, drawn.codes.T, strict=True):
        zero = (values[j][column] == 0) != (donors[:, j] == 0)
        amount = real.columns[j].levels is None and real.columns[j].role not in CONDITIONS
        new[:, j] = np.where(zero & amount, donors[:, j], values[j][column])
    for j, column in zip(numbers, drawn.numbers.T, strict=False):
        new[:, j] = _dose(column, x[:, j], donors[:, j])
    for j, formula in ties.items():
        new[:, j] = follow(formula, j, new, x, donors)
    kept = _choose(features.transform(new), features.transform(x), spec.rows)
    if not len(kept):
        raise GeomixError(
            f"augment={spec.generator} found no row that is both new and within the ranges of "
            f"{len(x)} training rows. Use augment=none."
        )
    return new[kept], drawn.numbers[kept, -1]


def _is_discrete(column: Column, values: int, rows: int) -> bool:
    few = values <= min(FEW_VALUES, rows / 4)
    return column.levels is not None or column.role in CONDITIONS or few


def _places(rows: Coded, known: Coded) -> Floats:
    """Return coordinates in which a step is a standard deviation, or another discrete value."""
    spread = known.numbers[:, :-1].std(axis=0)
    marks = [np.eye(n + 1)[c] for n, c in zip(known.codes.max(axis=0), rows.codes.T, strict=True)]
    centred = rows.numbers[:, :-1] - known.numbers[:, :-1].mean(axis=0)
    return np.hstack([centred / spread, *(mark / np.sqrt(2) for mark in marks)])


def _dose(drawn: Floats, real: Floats, donors: Floats) -> Floats:
    """Zero where the donor has none; otherwise within the range of the real rows that have some."""
    used = real[real != 0]
    drawn = drawn.round(DIGITS - 1 - int(np.floor(np.log10(np.abs(used).max()))))
    inside = (used.min() <= drawn) & (drawn <= used.max()) & (donors != 0)
    return np.where(inside, drawn, donors)


def _choose(new: Floats, real: Floats, count: int) -> Ints:
    """Let the real rows take turns to choose, each the closest of the new rows nearest to it.

    Only distinct rows with all inputs in range are offered.
    """
    slack = 1e-9 * np.abs(real).max(axis=0)
    inside: Bools = ((new >= real.min(axis=0) - slack) & (new <= real.max(axis=0) + slack)).all(1)
    first = np.unique(np.vstack([real, new]), axis=0, return_index=True)[1] - len(real)
    valid = np.intersect1d(first, np.flatnonzero(inside))
    centre, spread = real.mean(axis=0), np.where(np.ptp(real, axis=0) > 0, real.std(axis=0), 1.0)
    owners, distances = nearest((new[valid] - centre) / spread, (real - centre) / spread)
    turns = pd.Series(distances).groupby(owners).rank(method="first")
    return np.sort(valid[np.lexsort((distances, turns))[:count]])
