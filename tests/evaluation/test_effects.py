import numpy as np
import pytest
from sklearn.inspection import partial_dependence, permutation_importance

from geomix.evaluation import effects
from geomix.mix.column import Column
from geomix.mix.description import Description
from geomix.models.svr import SupportVectors

X = np.random.default_rng(0).uniform(size=(400, 3))
Y = 5 * X[:, 0] + 3 * X[:, 0] * X[:, 1]
MODEL = SupportVectors(gamma=0.2).fit(X, Y)


def test_ice_curves_are_scikit_learns():
    pytest.importorskip("sklearn", "1.7", "its curves took no given grid")
    grid = effects.value_grid(Column("x"), X[:, 1])
    theirs = partial_dependence(MODEL, X[:20], [1], kind="individual", custom_values={1: grid})
    assert effects.ice_curves(MODEL.predict, X[:20], 1, grid, Description(())) == pytest.approx(
        theirs.individual[0]
    )


def test_permutation_importance_is_scikit_learns_within_sampling_error():
    scoring = "neg_root_mean_squared_error"
    theirs = permutation_importance(MODEL, X, Y, scoring=scoring, n_repeats=10, random_state=0)
    parts = [(MODEL.predict, X[:200], Y[:200]), (MODEL.predict, X[200:], Y[200:])]
    ours = effects.permutation_importance(parts, 0).mean(axis=0)
    assert ours == pytest.approx(theirs.importances_mean, rel=0.05, abs=0.01)


def test_the_typical_row_and_grids_respect_categories_and_gaps():
    columns = [Column("age"), Column("ash", levels=("C", "F"))]
    x = np.array([[7, 1], [28, 1], [np.nan, 0], [7, np.nan]])
    assert effects.typical_row(columns, x).tolist() == [14, 1]
    assert effects.value_grid(columns[0], x[:, 0]).tolist() == [7, 28]
