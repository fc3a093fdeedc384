"""The methods' paragraph on how the models were trained, tuned and chosen."""

from collections.abc import Iterator, Mapping

from ...util.spelling import counted
from .sentences import by_job, joined, which
from .study import PARAM, LoggedJob, Study

TRAINING = (
    *("epochs", "batch_size", "lr", "schedule", "weight_decay", "input_noise"),
    *("patience", "restarts"),
)
CALIBRATED = {
    "rf": "the trees that had not drawn a row's recipe, as each tree drew whole recipes",
    "knn": "each row's neighbours in other recipes",
    "svr": "inner folds of whole recipes",
}
SAMPLER = ("population", "iterations", "step", "mutation_rate")


def tuning_sentences(study: Study) -> Iterator[str]:
    models = joined(dict.fromkeys(str(job.model) for job in study.jobs))
    yield f"The data were modelled by {models}."
    if len(study.jobs) < (total := len(study.board.entries)):
        yield f"Of {total} configurations that were tried, {len(study.jobs)} are reported."
    yield from by_job(study, _training)
    if study.target.levels:
        yield from by_job(study, _calibration)
        yield "Half a row of each class was added to all probabilities, so that none is zero."
    for describe in (_search, _sampler, _variant, _start, _pruning, _time_limit):
        yield from by_job(study, describe, [job for job in study.jobs if job.searched])
    if untuned := [job for job in study.jobs if not job.searched]:
        yield f"No parameter was tuned for {which(study, untuned, study.jobs)}."
    if len(study.jobs) > 1:
        best = study.entries[0].name
        score = f"{study.if_repeated('mean ')}cross-validated {study.board.task.title}"
        yield f"The {score} chose between models, and was least for {best}."
    yield f"Test rows were scored once{study.if_repeated(' in each repeat')} and chose nothing."


def _calibration(job: LoggedJob) -> str:
    if (held_out := CALIBRATED.get(job.predictor.pipeline.model.kind)) is None:
        return "Fitting minimised the cross-entropy"
    return (
        "Probabilities were calibrated within the training rows, by a softmax of the scores and "
        f"the classes' shares that was fitted on the scores from {held_out}"
    )


def _training(job: LoggedJob) -> str:
    fixed = {name: job.params.get(name) for name in TRAINING if name not in job.searched}
    callbacks = [entry["_target_"].split(".")[-1] for entry in job.params.get("callbacks") or ()]
    settings = [*_settings(fixed), *(f"the callback {name}" for name in callbacks)]
    return f"Training used {joined(settings)}" if "epochs" in job.params and settings else ""


def _settings(values: Mapping[str, object]) -> list[str]:
    return [f"{name} = {value}" for name, value in values.items() if value]


def _search(job: LoggedJob) -> str:
    per_fold = job.config["optimizer"].get("per_fold")
    error = job.entry.task.title
    aim = (
        f"each fold's {error}, and the optima were averaged"
        if per_fold
        else f"the cross-validated {error}"
    )
    return (
        f"Parameters were tuned by {job.optimizer} in {counted(len(job.trials), 'trial')} to "
        f"minimise {aim}"
    )


def _sampler(job: LoggedJob) -> str:
    sampler = job.config["optimizer"].get("sampler") or {}
    given = _settings({name: sampler.get(name) for name in SAMPLER} | (sampler.get("params") or {}))
    return f"The optimizer had {joined(given)}" if given else ""


def _variant(job: LoggedJob) -> str:
    sampler = job.config["optimizer"].get("sampler") or {}
    adapted = sampler.get("preset") == "default"
    return (
        "The optimizer ran in geomix's variant for small budgets, not in its original form"
        if adapted
        else ""
    )


def _start(job: LoggedJob) -> str:
    options = job.config["optimizer"]
    if not (options.get("sampler") and options.get("start_from_defaults")):
        return ""
    starts = job.predictor.pipeline.model.starts
    first = [row.items() for row in job.trials.head(1 + len(starts)).to_dict("records")]
    tried = [
        joined(_settings(start))
        for start in starts
        if any({(PARAM + name, value) for name, value in start.items()} <= row for row in first)
    ]
    changed = f", and then tried them with {joined(tried)}" if tried else ""
    return f"The search began with the model's defaults, if its space held them{changed}"


def _pruning(job: LoggedJob) -> str:
    pruned = job.config["optimizer"].get("prune") and job.predictor.pipeline.model.pruning_stages
    return "A candidate that was unlikely to beat the best could be stopped early" if pruned else ""


def _time_limit(job: LoggedJob) -> str:
    limit = job.config["optimizer"].get("timeout")
    return f"Each search was limited to {limit:g} s" if limit else ""
