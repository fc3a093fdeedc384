"""What a release saved must predict the same in every later one. Never rebuild these archives.

`format_1` holds one model of every kind, fitted on 20 simulated rows, with what it then predicted.
Each `store_*` is a whole working folder of that release: a sweep of two jobs on 80 simulated rows,
both promoted in turn and the second recalibrated, with its leaderboard and each version's
predictions. From 0.2.0 the jobs are augmented, and the models are in format 2.
`updated_0.2.0` holds a job of 40 rows, two updates with `first.csv` and `second.csv`, and then a
recalibration with `third.csv`. Its reports and figures are left out.
From 0.3.0, `keep_release.py` makes the archives `models_*` and `store_*`, and says what they hold.
"""

import tarfile
from importlib.util import find_spec
from pathlib import Path

import mlflow
import pandas as pd
import pytest
from mlflow.cli import gc

import geomix
from geomix.commands.project import Project, designing, materials
from geomix.evaluation.record import Record
from geomix.pyfunc import Pyfunc


def unpack(name, folder):
    with tarfile.open(Path(__file__).with_name(f"{name}.tar.xz")) as archive:
        archive.extractall(folder, filter="data")


def check_models(tmp_path, count):
    mixes, saved = pd.read_csv(tmp_path / "mixes.csv"), list(tmp_path.glob("*/expected.csv"))
    assert len(saved) == count
    for expected in saved:
        if (kind := expected.parent.name) in ("xgboost", "catboost") and not find_spec(kind):
            continue
        predicted = Pyfunc(str(expected.parent)).predict(mixes)
        pd.testing.assert_frame_equal(predicted, pd.read_csv(expected), rtol=1e-4, obj=kind)


def test_format_1(tmp_path):
    unpack("format_1", tmp_path)
    check_models(tmp_path, 13)
    record = Record.load(tmp_path / "rows.npz")
    assert (record.target.name, record.sample.x.shape) == ("strength", (20, 9))


@pytest.mark.parametrize("release", ["0.3.0"])
def test_a_releases_models(tmp_path, release):
    unpack(f"models_{release}", tmp_path)
    check_models(tmp_path, 24)


@pytest.mark.parametrize("release", ["0.3.0"])
def test_a_releases_project(tmp_path, monkeypatch, release):
    unpack(f"store_{release}", tmp_path)
    monkeypatch.chdir(tmp_path)
    for version, rows in pd.read_csv("expected.csv").groupby("version"):
        expected = rows.filter(regex="_").reset_index(drop=True)  # The columns that were added.
        predicted = geomix.predict("mixes.csv", f"mix/{version}")
        pd.testing.assert_frame_equal(predicted[expected.columns], expected)
    ranked, columns = pd.read_csv("leaderboard.csv"), ["job", "cv_rmse", "test_rmse", "gap_lower"]
    compared = geomix.compare(sweep=ranked.sweep[0], out="comparison").leaderboard
    pd.testing.assert_frame_equal(compared[columns], ranked[columns])
    entries, columns = pd.read_csv("ledger.csv"), ["entry", "status", "strength", "slump"]
    pd.testing.assert_frame_equal(geomix.ledger("mix")[columns], entries[columns])

    project = Project.open()
    assert project.table.targets == ["strength", "slump"]
    assert designing.brief_of(project.model())["min_strength"] == 35
    assert materials.library().materials["slag"].co2 == 0.08
    recipes = geomix.design("brief.yaml").recipes
    assert recipes.co2_slag.tolist() == pytest.approx((0.08 * recipes.slag).tolist(), abs=0.1)
    assert "withdrawn" in set(entries.status) - set(geomix.ledger("mix", restore=1).status)


@pytest.mark.parametrize(
    ("release", "settings"),
    [("0.1.0", []), ("0.2.0", ["augment=jitter", "augment.rows=10", "augment.relabel=gp"])],
)
def test_a_releases_store(tmp_path, monkeypatch, release, settings):
    unpack(f"store_{release}", tmp_path)
    monkeypatch.chdir(tmp_path)

    def check(version, predicted):
        rows = pd.read_csv("expected.csv").query(f"version == {version}").drop(columns="version")
        pd.testing.assert_frame_equal(predicted[rows.columns], rows.reset_index(drop=True))

    for version, model in ((1, "mix/1"), (2, "mix/2"), (3, "mix")):
        check(version, geomix.predict("mixes.csv", model))
    compared, ranked = geomix.compare(out="comparison"), pd.read_csv("leaderboard.csv")
    columns = ["job", "cv_rmse", "test_rmse", "gap_lower", "tied"]
    pd.testing.assert_frame_equal(compared.leaderboard[columns], ranked[columns])
    assert geomix.explain(model="mix").tables["permutation"]["input"][0] == "cement"
    assert geomix.ledger("mix").empty
    assert geomix.promote("mix", rollback=True).version == 2

    options = "dataset=file dataset.path=mixes.csv dataset.target=strength cv=holdout cv.folds=4"
    (new,) = geomix.train(*options.split(), "model=mlr", "optimizer.trials=4", *settings).entries
    assert Path("mlruns", "1", new.run_id, "artifacts", "report.html").exists()
    (board,) = geomix.compare(experiment="mixes-strength").leaderboards
    assert {entry.run_id for entry in board.entries} == {new.run_id, *ranked.run_id.dropna()}
    assert "on the same folds" in geomix.promote("mix").reason

    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path / 'mlflow.db'}")
    check(3, mlflow.pyfunc.load_model("models:/mix/3").predict(pd.read_csv("mixes.csv")))


def test_results_that_a_release_added_by_update_are_in_the_ledger(tmp_path, monkeypatch):
    unpack("updated_0.2.0", tmp_path)
    monkeypatch.chdir(tmp_path)
    first, second, third = (pd.read_csv(f"{name}.csv") for name in ("first", "second", "third"))
    expected = pd.read_csv("expected.csv")
    pd.testing.assert_frame_equal(geomix.predict(third, "mix")[expected.columns], expected)
    assert geomix.ledger("mix").strength.tolist() == [*first.strength, *second.strength]

    for _ in range(2):
        done = geomix.promote("mix", rollback=True)
    assert "keeps 6 results that version 2 does not know" in done.reason
    assert geomix.update(third, "mix").promotion.version == 5
    assert geomix.ledger("mix").status.tolist() == ["learned"] * 18
    assert "Give them once more" in geomix.recalibrate(third[:1], "mix/4").notes[-1]


def test_rollback_never_returns_to_a_version_that_went_with_its_run(tmp_path, monkeypatch):
    unpack("store_0.2.0", tmp_path)
    monkeypatch.chdir(tmp_path)
    uri = f"sqlite:///{tmp_path / 'mlflow.db'}"
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    geomix.predict("mixes.csv", "mix")  # Points the store at its new folder.
    client = mlflow.MlflowClient()
    client.delete_run(client.get_model_version("mix", "2").run_id)
    gc.main(["--backend-store-uri", uri], standalone_mode=False)
    assert geomix.promote("mix", rollback=True).version == 1
    with pytest.raises(geomix.GeomixError, match=r"Version 2 of 'mix' had its files in run"):
        geomix.predict("mixes.csv", "mix/2")
