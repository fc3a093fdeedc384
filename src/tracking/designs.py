"""Log designs and suggestions as runs, and look up the job that their model came from."""

import os
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from ..predictor import Predictor
from ..version import __version__
from .bundle import Bundle, RunValues, points
from .outbox import OUTBOX, own_folder
from .registry import Registry
from .store import Store, store_errors
from .upload import upload


def log_recipes(
    store: Store,
    kind: str,
    model_run: str,
    params: Mapping[str, object],
    metrics: Mapping[str, float],
    files: Mapping[str, bytes],
    model: Predictor | None = None,
) -> str:
    """Return the id of the new run, which has the tags `kind` and `model_run`."""
    with store_errors(store.uri):
        home = store.client.get_experiment(store.client.get_run(model_run).info.experiment_id)
    tags = {"kind": kind, "model_run": model_run, "geomix.version": __version__}
    bundle = Bundle(home.name, RunValues.of(kind, tags, params, points(metrics)))
    with TemporaryDirectory() as scratch:
        # A read-only folder can still log to a server.
        root = OUTBOX if os.access(".", os.W_OK) else Path(scratch)
        with own_folder(kind, root) as folder:
            return upload(store, bundle.save(folder, kind, files, model))


def training_config(store: Store, run_id: str) -> dict[str, Any]:
    """Return the configuration of a job, or of the job behind a recalibrated model."""
    while origin := store.client.get_run(run_id).data.tags.get("model_run"):
        run_id = origin
    return Registry(store).artifact(run_id, "config.yaml", lambda p: yaml.safe_load(p.read_bytes()))
