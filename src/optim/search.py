"""The search loop.

A search is a pure function of its settings and the objective. Run again over an objective that
remembers its errors, it replays the finished trials at once and goes on from there.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from time import monotonic

import numpy as np
import optuna
from optuna.samplers import BaseSampler
from optuna.trial import TrialState

from .floors import at_full_size
from .race import Objective, Trial, race
from .space import Point, Space, average, contains, grid

GRID_GENERATION = 4


@dataclass(frozen=True)
class SearchSpec:
    name: str
    sampler: Callable[..., BaseSampler] | None = None
    """Called with `seed=`. Without one, the search is `grid` or else the defaults alone."""
    trials: int = 100
    timeout: float | None = None
    prune: bool = True
    start_from_defaults: bool = True
    per_fold: bool = False
    floors: tuple[tuple[str, int], ...] = ()
    """Parameters that a sampled candidate must reach to lead; see `at_full_size`."""
    starts: tuple[Point, ...] = ()
    """Changes to the defaults that are tried right after them."""


@dataclass(frozen=True)
class Search:
    trials: tuple[Trial, ...]
    chosen: int
    timed_out: bool = False

    @property
    def best(self) -> Trial:
        return self.trials[self.chosen]

    def best_so_far(self) -> list[float]:
        """Count only the trials that were scored on as many folds as the chosen one."""
        folds = len(self.best.fold_scores)
        values = [
            trial.value
            if trial.state == "COMPLETE" and len(trial.fold_scores) == folds
            else math.nan
            for trial in self.trials
        ]
        return np.fmin.accumulate(values).tolist()


Watcher = Callable[[Sequence[Trial]], None]


def planned_trials(spec: SearchSpec, space: Space, folds: int) -> int:
    if not space or spec.name == "none":
        return 1
    count = spec.trials if spec.sampler else len(grid(space, spec.trials))
    return count * folds + 1 if spec.per_fold else count


def search(
    spec: SearchSpec, space: Space, objective: Objective, seed: int, watch: Watcher = lambda _: None
) -> Search:
    """Minimise the pooled RMSE over the folds. `watch` sees each generation as it ends."""
    folds = range(len(objective.sizes))
    if not space or spec.name == "none":
        return _single(objective, {}, watch)
    if not spec.per_fold:
        return _minimise(spec, space, objective, folds, seed, watch)
    share = replace(spec, timeout=spec.timeout and spec.timeout / len(folds))
    parts = [_minimise(share, space, objective, [fold], seed + fold, watch) for fold in folds]
    final = _single(objective, average(space, [part.best.params for part in parts]), watch)
    trials = (*(trial for part in parts for trial in part.trials), final.best)
    return Search(trials, len(trials) - 1, any(part.timed_out for part in parts))


def _single(objective: Objective, params: Point, watch: Watcher) -> Search:
    trials = race(objective, [params], range(len(objective.sizes)), None)
    watch(trials)
    return _choose(trials)


def _minimise(
    spec: SearchSpec,
    space: Space,
    objective: Objective,
    folds: Sequence[int],
    seed: int,
    watch: Watcher,
) -> Search:
    deadline = monotonic() + (spec.timeout or math.inf)
    study, budget = _study(spec, space, objective.fixed, seed)
    trials: list[Trial] = []
    leader: Trial | None = None
    while len(trials) < budget:
        if leader and monotonic() > deadline:
            return replace(_choose(trials), timed_out=True)
        size = min(_generation_size(spec, study, space) if leader else 1, budget - len(trials))
        asked = [study.ask(dict(space)) for _ in range(size)]
        rival = leader if spec.prune else None
        generation = race(objective, [trial.params for trial in asked], folds, rival, trials)
        if spec.sampler and not spec.per_fold:
            generation = at_full_size(generation, spec.floors, space, objective, folds, leader)
        for handle, trial in zip(asked, generation, strict=True):
            if trial.state == "PRUNED":
                handle.report(trial.value, trial.stage)
            complete = trial.state == "COMPLETE"
            study.tell(handle, trial.value if complete else None, TrialState[trial.state])
            if complete and (leader is None or trial.value < leader.value):
                leader = trial
        trials += generation
        watch(generation)
    return _choose(trials)


def _study(spec: SearchSpec, space: Space, defaults: Point, seed: int) -> tuple[optuna.Study, int]:
    """Return an empty study with its first points queued, and its number of trials."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    if spec.sampler:
        study, budget = optuna.create_study(sampler=spec.sampler(seed=seed)), spec.trials
        changes = [{}, *spec.starts] if spec.start_from_defaults else []
        starts = (defaults | change for change in changes if change.keys() <= space.keys())
        queue = [{name: own[name] for name in space} for own in starts if contains(space, own)]
    else:
        points = grid(space, spec.trials)
        study, budget = optuna.create_study(sampler=optuna.samplers.RandomSampler()), len(points)
        queue = [points[index] for index in np.random.default_rng(seed).permutation(budget)]
    for point in queue:
        study.enqueue_trial(point)
    return study, budget


def _generation_size(spec: SearchSpec, study: optuna.Study, space: Space) -> int:
    if hasattr(study.sampler, "generation_size"):
        return int(study.sampler.generation_size(study, space))
    return 1 if spec.sampler else GRID_GENERATION


def _choose(trials: Sequence[Trial]) -> Search:
    complete = [number for number, trial in enumerate(trials) if trial.state == "COMPLETE"]
    if not complete:
        assert trials[0].error is not None
        raise trials[0].error
    return Search(tuple(trials), min(complete, key=lambda number: trials[number].value))
