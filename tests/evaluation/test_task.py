import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from geomix.data.split import assign_folds
from geomix.evaluation.class_metrics import confusion
from geomix.evaluation.task import task_of


@pytest.mark.parametrize(("count", "occurring"), [(2, 2), (4, 4), (4, 3)])
def test_scores_of_classes_match_scikit_learn(count, occurring):
    rng, task = np.random.default_rng(count), task_of("abcd"[:count])
    actual, predicted = rng.integers(occurring, size=80), rng.dirichlet(np.ones(count), 80)
    pytest.importorskip("sklearn", "1.7", "its Brier score took two classes only")
    called, labels = predicted.argmax(axis=1), range(count)
    macro = metrics.precision_recall_fscore_support(
        actual, called, average="macro", zero_division=0
    )
    expected = {
        "log_loss": metrics.log_loss(actual, predicted, labels=labels),
        "accuracy": metrics.accuracy_score(actual, called),
        **dict(zip(["precision", "recall", "f1"], macro, strict=False)),
        "auc": np.mean([metrics.roc_auc_score(actual == k, predicted[:, k]) for k in set(actual)]),
        "brier": metrics.brier_score_loss(actual, predicted, labels=labels),
    }
    assert task.score(actual.astype(float), predicted) == pytest.approx(expected)
    assert (confusion(actual, predicted) == metrics.confusion_matrix(actual, called)).all()
    bounds = task.score_bounds(actual, predicted, np.arange(80))
    for name in ("log_loss", "accuracy", "f1"):
        assert bounds[f"{name}_lower"] < expected[name] < bounds[f"{name}_upper"]
    table = pd.DataFrame({"actual": task.shown(actual), **task.columns(predicted)})
    assert all(map(np.array_equal, task.read(table), (actual, predicted)))


@pytest.mark.parametrize("seed", range(5))
def test_folds_keep_recipes_whole_and_share_out_every_class(seed):
    rng = np.random.default_rng(seed)
    groups = np.repeat(np.arange(100), 2)
    y = rng.permutation([0] * 75 + [1] * 20 + [2] * 5)[groups]
    folds = assign_folds(groups, 5, rng, y[:, None] == np.arange(3))
    assert (folds[::2] == folds[1::2]).all()
    assert pd.crosstab(folds, y).to_numpy().tolist() == [[30, 8, 2]] * 5
