"""Check a configuration, and turn it into the plain values that a run needs."""

import json
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
from hydra.errors import InstantiationException
from hydra.utils import instantiate
from optuna.samplers import BaseSampler

from ..config.choices import choices
from ..config.compose import JobConfig
from ..config.settings import AugmentSettings, ExecutorSettings, OptimizerSettings, Settings
from ..data.augment.spec import Augmentation, load_generator
from ..data.features import FeaturePlan
from ..data.load import DatasetSpec, load_table
from ..data.split import Plan, SplitSpec, plan_splits
from ..data.table import Table
from ..errors import GeomixError
from ..evaluation.task import Task, task_of
from ..models.augmented import RELABELLERS, relabeller
from ..models.base import Model
from ..models.build import build_model
from ..optim.search import SearchSpec, planned_trials
from ..optim.space import Space, parse_space


@dataclass(frozen=True, eq=False)
class Job:
    config: JobConfig
    table: Table
    plan: Plan
    features: FeaturePlan
    model: Model
    space: Space
    search: SearchSpec
    seed: int
    explained_rows: int
    experiment: str
    trial_runs: bool
    executor: ExecutorSettings

    @property
    def task(self) -> Task:
        return task_of(self.table.target.levels)

    @property
    def planned_trials(self) -> int:
        folds = (int(split.folds.max()) + 1 for split in self.plan.searches)
        trials = sum(planned_trials(self.search, self.space, count) for count in folds)
        return 2 * trials if self.features.augment else trials

    @property
    def choices(self) -> dict[str, str]:
        """The configuration's choices, with the file's name and the scheme that `auto` took."""
        return self.config.choices | {"dataset": self.table.name, "cv": self.plan.scheme}


def prepare_job(
    config: JobConfig, tables: dict[str, Table] | None = None, data: pd.DataFrame | None = None
) -> Job:
    """`tables` keeps what has been read, for the other jobs of a sweep. `data` replaces a file."""
    settings = Settings.from_config(config.values)
    seed, features = settings.seed, settings.features
    table = _table(settings.dataset, settings.cv, {} if tables is None else tables, data)
    model, space = _model(settings, table)
    search = _search_spec(settings.optimizer, model)
    augment = _augmentation(settings.augment, seed) if settings.augment else None
    if augment and model.classifies:
        raise GeomixError(
            f"Synthetic rows need a number as the target, and {table.target.name!r} holds "
            "classes. Use augment=none."
        )
    _check_size(f"model={settings.model.name}", model, table, augment.rows if augment else 0)
    if augment and augment.relabel:
        _check_size(f"augment.relabel={augment.relabel}", relabeller(augment.relabel, seed), table)
    return Job(
        config=config,
        table=table,
        plan=plan_splits(table, settings.cv, seed),
        features=FeaturePlan.build(
            table.description, features.derive, features.skip, features.iqr, augment
        ),
        model=model,
        space=space,
        search=search,
        seed=seed,
        explained_rows=settings.explain.rows,
        experiment=settings.tracking.experiment or f"{table.name}-{'+'.join(table.target_names)}",
        trial_runs=settings.tracking.trials == "runs",
        executor=settings.executor,
    )


def _check_size(setting: str, model: Model, table: Table, synthetic: int = 0) -> None:
    if model.max_rows and len(table.y) + synthetic > model.max_rows:
        added = f", before augment.rows adds {synthetic:,}" if synthetic else ""
        raise GeomixError(
            f"{setting} takes at most {model.max_rows:,} rows, and {table.name} has "
            f"{len(table.y):,}{added}. Try {setting.partition('=')[0]}=lightgbm."
        )


def _augmentation(settings: AugmentSettings, seed: int) -> Augmentation:
    generators = [name for name in choices("augment") if name != "none"]
    for key, known in (("generator", generators), ("relabel", [*RELABELLERS, "none"])):
        if (value := getattr(settings, key)) not in known:
            raise GeomixError(f"augment.{key} must be {' or '.join(known)}, not {value!r}.")
    load_generator(settings.generator)
    relabel = None if settings.relabel == "none" else settings.relabel
    return Augmentation(
        settings.generator, settings.rows, settings.steps, relabel, settings.pool, seed
    )


def _table(
    dataset: dict[str, object], cv: SplitSpec, tables: dict[str, Table], data: pd.DataFrame | None
) -> Table:
    key = json.dumps([dataset, cv.column and cv.name, cv.column, cv.path], default=str)
    if key not in tables:
        tables[key] = load_table(
            DatasetSpec.from_config(dataset),
            data=data,
            fold_column=cv.column if cv.name == "column" else None,
            study_column=cv.column if cv.name == "study" else None,
            external=cv.path,
        )
    return tables[key]


def _model(settings: Settings, table: Table) -> tuple[Model, Space]:
    """A parameter given in `model.params` or `trainer` is fixed, and leaves the search."""
    model = settings.model
    trainer = {name: value for name, value in settings.trainer.items() if value is not None}
    shared = {"random_state": settings.seed} | trainer
    classifies = table.target.levels is not None
    built, fixed = build_model(
        model.name, model._target_, model.params, model.space, shared, classifies
    )
    return built, parse_space({k: entry for k, entry in model.space.items() if k not in fixed})


def _search_spec(settings: OptimizerSettings, model: Model) -> SearchSpec:
    sampler: Callable[..., BaseSampler] | None = None
    if settings.sampler:
        try:
            sampler = instantiate(settings.sampler, _partial_=True, _convert_="all")
            sampler(seed=0)
        except (InstantiationException, TypeError, ValueError) as error:
            raise GeomixError(f"optimizer.sampler: {str(error).splitlines()[0]}") from error
    return SearchSpec(
        name=settings.name,
        sampler=sampler,
        trials=settings.trials,
        timeout=settings.timeout,
        prune=settings.prune,
        start_from_defaults=settings.start_from_defaults,
        per_fold=settings.per_fold,
        floors=model.floors,
        # An algorithm as printed steps by the points that it proposed itself.
        starts=() if (settings.sampler or {}).get("preset") == "paper" else model.starts,
    )
