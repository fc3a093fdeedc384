"""Early stopping, restarts, options, and what Lightning must leave alone."""

import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from geomix.data.sample import Sample
from geomix.errors import GeomixError
from geomix.models.base import model_class
from geomix.models.mlp import Perceptron
from geomix.models.networks import runner
from geomix.models.networks.adam import AdamStack
from geomix.models.networks.member import validation_rows

pytestmark = pytest.mark.filterwarnings("ignore:.*LeafSpec")

KINDS = ["mlp", "cfnn", "bp_lm", "bp_br", "bp_scg"]


def noisy(rows=80):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, 3))
    return Sample.bare(x, 30 + 5 * x[:, 0] + rng.normal(0, 4, rows), np.arange(rows) // 2)


def held_out(rows):
    return validation_rows(rows.groups, 0.15, np.random.default_rng([0, 0]))


def rmse(model, rows):
    return np.sqrt(np.mean((model.predict(rows.x) - rows.y) ** 2))


@given(st.lists(st.integers(0, 12), min_size=1, max_size=60), st.floats(0.01, 0.99))
def test_validation_takes_whole_recipes_and_leaves_some(recipes, share):
    groups = np.array(recipes)
    mask = validation_rows(groups, share, np.random.default_rng(0))
    assert not set(groups[mask]) & set(groups[~mask])
    assert mask.any() == (len(set(recipes)) >= 3)
    assert not mask.all()
    assert mask.sum() <= share * len(groups) or len(set(groups[mask])) == 1


@pytest.mark.parametrize("kind", KINDS)
def test_early_stopping_keeps_the_best_weights_and_never_trains_on_its_recipes(kind):
    rows = noisy()
    model = model_class(kind)(patience=4, epochs=250, restarts=1).fit_sample(rows)
    curves, mask = model.curves(), held_out(rows)
    validation = curves["epoch_validation_rmse"]
    assert len(validation) == validation.argmin() + 1 + 4 < 250
    assert rmse(model, rows.take(mask)) == pytest.approx(validation.min(), rel=1e-5)

    changed = replace(rows, y=rows.y + 50 * mask, x=rows.x + 9 * mask[:, None])
    other = model.with_params({}).fit_sample(changed).curves()["epoch_train_rmse"]
    assert np.array_equal(other[:5], curves["epoch_train_rmse"][:5])


@pytest.mark.parametrize("kind", ["mlp", "bp_lm", "bp_scg"])
@pytest.mark.parametrize("patience", [0, 3])
def test_restarts_are_chosen_on_validation_recipes(kind, patience):
    rows = noisy()
    errors = [
        rmse(
            model_class(kind)(restarts=count, epochs=12, patience=patience).fit_sample(rows),
            rows.take(held_out(rows)),
        )
        for count in (2, 5, 20)
    ]
    assert errors[0] >= errors[1] >= errors[2]
    assert errors[0] > errors[2]


def test_bayesian_restarts_use_every_row_and_are_chosen_by_evidence():
    one, many = (
        model_class("bp_br")(restarts=count, epochs=12).fit_sample(noisy()).curves()
        for count in (1, 8)
    )
    assert "epoch_validation_rmse" not in many
    assert many["log_evidence"][-1] > one["log_evidence"][-1]


def test_a_long_curve_is_thinned_and_keeps_its_ends():
    rows = noisy(20)
    model = Perceptron(n_layers=1, units_1=2, epochs=400, input_noise=0).fit_sample(rows)
    curves = model.curves()
    assert [len(curve) for curve in curves.values()] == [300, 300]
    assert curves["epoch"][[0, -1]].tolist() == [1, 400]
    assert curves["epoch_train_rmse"][-1] == pytest.approx(rmse(model, rows), rel=1e-4)


def test_a_diverged_member_leaves_the_others_as_they_would_be():
    model, rows = Perceptron(epochs=4), noisy()
    sound, broken = (model._start(rows)[1][0] for _ in range(2))
    broken.weights *= 1e30
    runner.train(AdamStack, model, [(model.layout(3), member) for member in (broken, sound)])
    assert broken.loss == np.inf
    assert np.array_equal(sound.weights, model.fit_sample(rows).state_["weights"])


@pytest.mark.parametrize("kind", KINDS)
def test_a_column_that_was_constant_in_training_has_no_effect(kind):
    rows = noisy()
    model = model_class(kind)(epochs=3).fit(np.column_stack([rows.x, np.zeros(80)]), rows.y)
    assert model.predict([[1, 1, 1, 0]]) == model.predict([[1, 1, 1, 500]])


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        ("mlp", "n_layers", 4),
        ("mlp", "units_2", 0),
        ("mlp", "units_1", 10**9),
        ("mlp", "activation_1", "swish"),
        ("mlp", "epochs", 2.5),
        ("mlp", "patience", True),
        ("mlp", "restarts", 0),
        ("mlp", "validation_share", 1),
        ("mlp", "device", "gpu0"),
        ("mlp", "device", "cuda:63"),
        ("mlp", "precision", 16),
        ("mlp", "lr", float("nan")),
        ("mlp", "schedule", "linear"),
        ("mlp", "weight_decay", -1),
        ("mlp", "input_noise", "some"),
        ("cfnn", "batch_size", 0),
        ("bp_lm", "precision", "bf16"),
        ("bp_lm", "mu", 0),
        ("bp_lm", "mu_increase", 1),
        ("bp_br", "mu_decrease", 1.5),
        ("bp_scg", "sigma", 0),
        ("bp_scg", "damping", None),
        ("bp_scg", "min_gradient", -1),
    ],
)
def test_a_bad_option_is_named(kind, name, value):
    with pytest.raises(GeomixError, match=f"^{name} "):
        model_class(kind)(**{name: value}).fit_sample(noisy())


def test_fits_in_threads_equal_fits_in_turn():
    def fit(kind):
        return model_class(kind)(epochs=5, device="auto").fit_sample(noisy()).state_["weights"]

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(fit, KINDS * 2))
    assert all(map(np.array_equal, together, map(fit, KINDS * 2)))


def test_one_thread_at_a_time_has_the_data_loader_class_patched(monkeypatch):
    locked, loader = [], AdamStack.train_dataloader

    def watched(stack):
        locked.append(runner._loading.locked())
        return loader(stack)

    monkeypatch.setattr(AdamStack, "train_dataloader", watched)
    for _ in range(2):
        Perceptron(epochs=1).fit_sample(noisy())
    assert locked == [True, True]


def test_training_leaves_the_process_as_it_was(monkeypatch):
    def settings():
        handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
        return handlers, torch.random.get_rng_state().tolist()

    during, advance = [], AdamStack.advance

    def watched(stack, epoch):
        during.append(settings())
        return advance(stack, epoch)

    monkeypatch.setattr(AdamStack, "advance", watched)
    monkeypatch.setattr(torch, "set_rng_state", lambda _: pytest.fail("rewound the generator"))
    before, threads = settings(), torch.get_num_threads()
    Perceptron(epochs=1).fit_sample(noisy())
    assert during == [before] == [settings()]
    assert torch.get_num_threads() == threads
    assert np.float64(1e-300) * 1e-10 > 0


def test_ctrl_c_stays_an_interrupt_and_the_next_fit_works(monkeypatch):
    model, handler = Perceptron(epochs=2), signal.getsignal(signal.SIGINT)
    expected = model.fit_sample(noisy()).state_["weights"]

    def interrupted(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(AdamStack, "advance", interrupted)
        model.fit_sample(noisy())
    assert signal.getsignal(signal.SIGINT) == handler
    assert np.array_equal(model.fit_sample(noisy()).state_["weights"], expected)


FRESH_PROCESS = """
import os, pickle, sys
import numpy as np
from geomix.models.base import model_class

x = np.random.default_rng(0).normal(size=(40, 3))
for model in pickle.load(sys.stdin.buffer):
    assert np.isfinite(model.predict(x)).all()
assert "torch" not in sys.modules

from pytorch_lightning.accelerators import CUDAAccelerator
CUDAAccelerator.is_available = staticmethod(lambda: True)
os.environ.update(SLURM_NTASKS="4", SLURM_JOB_NAME="lab", SLURM_PROCID="1")
for kind in ("lightgbm", "mlp", "lightgbm"):
    assert model_class(kind)().fit(x, x[:, 0]).score(x, x[:, 0]) > 0.8
"""


def test_saved_models_need_no_torch_and_training_is_silent_on_a_cluster_node(tmp_path):
    models = [model_class(kind)(epochs=1).fit_sample(noisy()) for kind in KINDS]
    saved = pickle.dumps([model.set_params(device="cuda") for model in models])
    command = [sys.executable, "-c", FRESH_PROCESS]
    done = subprocess.run(command, input=saved, cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert list(tmp_path.iterdir()) == []
