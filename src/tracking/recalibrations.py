"""Register a recalibrated model, with a run of its own."""

from collections.abc import Mapping
from dataclasses import asdict

from ..predictor import Predictor
from .designs import log_recipes
from .registry import Registry, Version

KIND = "recalibration"


def register_recalibrated(
    registry: Registry,
    source: Version,
    replaced: Version | None,
    predictor: Predictor,
    metrics: Mapping[str, float],
    files: Mapping[str, bytes],
    reason: str,
) -> Version:
    """The new run names the same training table as the run of `source`."""
    store, client = registry.store, registry.client
    origin = registry.run_of(f"{source.name}/{source.number}")
    params = {"model": f"{source.name}/{source.number}", **asdict(predictor.correction)}
    run_id = log_recipes(store, KIND, origin, params, metrics, files, predictor)
    if inputs := client.get_run(origin).inputs:
        client.log_inputs(run_id, inputs.dataset_inputs)
    return registry.register(source.name, run_id, replaced, reason)
