import numpy as np
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVR

from geomix import GeomixError
from geomix.data.sample import Sample
from geomix.models.bp_lm import LevenbergMarquardt
from geomix.models.knn import Neighbours
from geomix.models.mlp import Perceptron
from geomix.models.scaling import Scale
from geomix.models.svr import SupportVectors

RNG = np.random.default_rng(0)
X, NEW = RNG.exponential(1, (2, 80, 4)) * [500, 1, 28, 0] + 7
Y = 0.02 * X[:, 0] + 5 * X[:, 1] + np.sqrt(X[:, 2]) + RNG.normal(0, 1, 80)
SCALERS = {"standard": StandardScaler(), "unit": MinMaxScaler(), "symmetric": MinMaxScaler((-1, 1))}


@pytest.fixture(params=SCALERS)
def scaling(request):
    return request.param


def test_svr_scales_as_scikit_learn_does(scaling):
    params = {"C": 5, "gamma": 0.7, "epsilon": 0.02, "tol": 1e-6}
    scaled = make_pipeline(SCALERS[scaling], SVR(**params))
    expected = TransformedTargetRegressor(scaled, transformer=SCALERS[scaling]).fit(X, Y)
    ours = SupportVectors(**params, scaling=scaling).fit(X, Y)
    assert ours.predict(NEW) == pytest.approx(expected.predict(NEW), abs=1e-2)


def test_knn_scales_as_scikit_learn_does_also_in_a_search(scaling):
    expected = make_pipeline(SCALERS[scaling], KNeighborsRegressor()).fit(X, Y).predict(NEW)
    assert Neighbours(scaling=scaling).fit(X, Y).predict(NEW) == pytest.approx(expected)
    score = Neighbours().scorer(Sample.bare(X, Y, None), NEW)
    score({})
    assert score({"scaling": scaling}) == pytest.approx(expected)


@pytest.mark.parametrize("network", [Perceptron, LevenbergMarquardt])
def test_networks_scale_as_scikit_learn_does(network, scaling):
    model = network(scaling=scaling, epochs=60, patience=0, restarts=1).fit(X, Y)
    expected = SCALERS[scaling].fit_transform(np.column_stack([X[:, :3], Y]))
    assert Scale(*model.state_["inputs"]).apply(X)[:, :3] == pytest.approx(expected[:, :3])
    assert Scale(*model.state_["target"]).apply(Y) == pytest.approx(expected[:, 3])
    assert model.score(X, Y) > 0.6


@pytest.mark.parametrize("model", [SupportVectors, Neighbours, Perceptron])
@pytest.mark.parametrize("value", ["minmax", [0, 1], False])
def test_an_unknown_scaling_is_refused(model, value):
    with pytest.raises(GeomixError, match="scaling must be one of standard, unit, symmetric"):
        model(scaling=value).fit(X, Y)


@pytest.mark.parametrize(
    ("name", "value"), [("C", 0), ("C", "x"), ("gamma", np.nan), ("epsilon", -1), ("tol", 0)]
)
def test_svr_refuses_what_its_solver_cannot_take(name, value):
    with pytest.raises(GeomixError, match=f"{name} must be a number"):
        SupportVectors(**{name: value}).fit(X, Y)
