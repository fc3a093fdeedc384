"""Networks in a whole job: logging, presets, the error surface, rebuilding and export."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

import geomix
from geomix import GeomixError
from geomix.config.compose import compose_jobs
from geomix.mix.column import Column
from geomix.models.base import model_class
from geomix.models.networks.export import load_network
from geomix.optim.race import Trial
from geomix.optim.space import grid
from geomix.rebuild import export_network, rebuild_network
from geomix.report.surface import error_surface
from geomix.tracking.registry import Registry
from geomix.tracking.store import open_store
from geomix.training.job import prepare_job

pytestmark = pytest.mark.filterwarnings("ignore:.*LeafSpec")


def artifact(name):
    (path,) = Path("mlruns").rglob(name)
    return path


def test_any_trial_is_rebuilt_from_its_run_and_a_diverged_one_fails_alone(mixes):
    search = ["model=mlp", "trainer.epochs=10", "+model.space.lr=[0.01,1e20]", "optimizer=random"]
    assert not geomix.train(*mixes, *search, "optimizer.prune=false").failures
    Path("mixes.csv").unlink()
    trials = pd.read_csv(artifact("trials.csv"))
    assert set(trials.state) == {"COMPLETE", "FAIL"}
    assert (
        trials.error.str.contains("diverged", na=False).tolist() == (trials.params_lr > 1).tolist()
    )

    registry = Registry(open_store())
    record = registry.record(registry.finished_job(None).id)
    worst, scored = trials.value.idxmax(), record.tuning.take(record.folds == 2)
    pipeline = rebuild_network(trial=worst, fold=2)
    error = np.sqrt(np.mean((pipeline.predict(scored.x) - scored.y) ** 2))
    assert error == pytest.approx(trials.fold_2[worst], rel=1e-12)

    exported = export_network("best.pt", trial=trials.value.idxmin())
    files = (exported, artifact("network.pt"))
    states = [torch.load(path, weights_only=True)["state_dict"] for path in files]
    torch.testing.assert_close(*states, rtol=0, atol=0)
    assert load_network(exported).inputs[:2] == ["cement", "water"]
    for options, message in (({"trial": 6}, "--trial .* 0 to 5"), ({"fold": -1}, "--fold")):
        with pytest.raises(GeomixError, match=message):
            rebuild_network(**options)
    with pytest.raises(GeomixError, match=r"end the name in \.pt"):
        export_network("mixes.csv")


def test_curves_are_logged_and_only_a_network_can_be_rebuilt(mixes, client):
    geomix.train(*mixes, "model=bp_br,mlr", "optimizer=none", "trainer.epochs=14")
    runs = {job.label: job.id for job in Registry(open_store()).sweep()}
    expected = rebuild_network(runs["bp_br-none"]).model.n_features_in_
    for name in ("effective_parameters", "epoch_train_rmse"):
        history = client.get_metric_history(runs["bp_br-none"], name)
        assert sorted(point.step for point in history) == list(range(14))
    assert len(load_network(artifact("network.pt")).inputs) == expected
    with pytest.raises(GeomixError, match="not a network"):
        rebuild_network(runs["mlr-none"])


@pytest.mark.parametrize("kind", ["mlp", "cfnn", "bp_lm"])
def test_the_exported_module_predicts_as_the_model_does(kind, tmp_path):
    x = np.random.default_rng(0).normal(5, 2, (30, 3)) * [1, 100, 0]
    model = model_class(kind)(epochs=3).fit(x, x[:, 0])
    (tmp_path / "net.pt").write_bytes(model.attachments()["network.pt"])
    new = np.vstack([x + 1, 40 * x])
    predicted = load_network(tmp_path / "net.pt")(torch.tensor(new))
    np.testing.assert_allclose(predicted.detach(), model.predict(new), rtol=1e-9)


@pytest.mark.parametrize("contents", [b"", b"text", {"format": 1}, Path("code"), torch.ones(2)])
def test_another_file_is_refused(contents, tmp_path):
    path = tmp_path / "net.pt"
    path.write_bytes(contents) if isinstance(contents, bytes) else torch.save(contents, path)
    with pytest.raises(GeomixError, match="not a network saved by geomix"):
        load_network(path)


def test_presets_give_the_papers_protocols():
    def job(*overrides):
        return prepare_job(compose_jobs(overrides)[0])

    co2 = job("model=mlp", "trainer=co2_study")
    assert (co2.model.epochs, co2.model.lr, co2.search.prune) == (200, 0.001, False)
    assert {name.rstrip("123") for name in co2.space} == {"n_layers", "units_", "activation_"}
    paste = job("model=bp_lm", "trainer=paste_study", "optimizer=grid")
    sizes = [tuple(point.values()) for point in grid(paste.space, paste.search.trials)]
    assert sizes == [(a, b) for a in range(4, 14) for b in range(2, 19)]


def test_the_surface_puts_each_size_in_its_cell():
    def trial(first, second, value, state="COMPLETE"):
        return Trial({"units_1": first, "units_2": second}, state, value)

    target = Column("strength")
    trials = [trial(4, 2, 7), trial(4, 2, 6), trial(6, 3, 5), trial(6, 2, 1, "PRUNED")]
    axes = error_surface([*trials, trial(9, 9, np.nan, "FAIL")], target).axes[0]
    assert axes.collections[0].get_array().tolist() == [[6, None, 1], [None, None, 5]]
    assert [line.get_xydata().tolist() for line in axes.lines] == [[[6, 2]], [[6, 3]]]
    assert error_surface([*trials, trial(512, 8, 9)], target).axes[0].get_xscale() == "log"
    assert error_surface(trials[:2], target) is None
    assert error_surface([Trial({"C": 1}, "COMPLETE", 3)], target) is None


def test_lightning_does_not_name_the_cuda_devices_at_each_fit(caplog, monkeypatch):
    from pytorch_lightning.accelerators import cuda

    from geomix.models.networks.runner import isolated

    monkeypatch.setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID")
    monkeypatch.setattr(cuda._log, "handlers", [caplog.handler])
    monkeypatch.setattr(cuda._log, "propagate", False)
    with caplog.at_level("INFO", cuda._log.name):
        with isolated():
            cuda.CUDAAccelerator.set_nvidia_flags(0)
        assert not caplog.records
        cuda.CUDAAccelerator.set_nvidia_flags(0)
        assert "CUDA_VISIBLE_DEVICES" in caplog.text
