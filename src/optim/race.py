"""Score a generation, stopping early the candidates that cannot beat the leader."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from ..util.arrays import Floats, Ints
from ..util.pruning_stage import PruningStage
from .space import Point

NEGLIGIBLE_GAIN = 0.002
LONE_FOLD_ROWS = 50  # A smaller fold cannot stop a candidate alone.


class Objective(Protocol):
    sizes: Ints
    """The number of rows in each fold."""
    pruning_stages: tuple[PruningStage, ...]
    fixed: Point
    """The value of every parameter that a candidate does not set."""

    def losses(self, candidates: Sequence[Point], folds: Sequence[int]) -> list[Floats | Exception]:
        """Return each candidate's summed loss in each fold, or why it could not be fitted."""

    def pooled(self, mean: float) -> float:
        """Return the score for a mean loss, such as the RMSE for a mean squared error."""


@dataclass(frozen=True)
class Trial:
    params: Point
    state: Literal["COMPLETE", "PRUNED", "FAIL"]
    value: float = math.nan
    """The pooled score. For a pruned trial, the leader's times their ratio in the last stage."""
    stage: int = 0
    fold_scores: dict[int, float] = field(default_factory=dict)
    error: Exception | None = None


def race(
    objective: Objective,
    candidates: Sequence[Point],
    folds: Sequence[int],
    leader: Trial | None,
    earlier: Sequence[Trial] = (),
) -> list[Trial]:
    """Candidates meet only trials that have ended, so their order and timing do not matter.

    In the last stage before a full score, a stand-in meets the best among those of the `earlier`
    trials that had one. Otherwise a lucky one would let through every candidate that it stands for.
    """
    stages = [*(objective.pruning_stages if leader else ()), PruningStage(1.0, math.inf)]
    fewest = 1 if objective.sizes[folds[0]] >= LONE_FOLD_ROWS else 2
    trials: dict[int, Trial] = {}
    for number, stage in enumerate(stages):
        running = [
            index
            for index, params in enumerate(candidates)
            if index not in trials and stage.judges(objective.fixed | params)
        ]
        last = number == len(stages) - 1
        scored = folds[: max(fewest, math.ceil(stage.folds * len(folds)))]
        if not running or (not last and not stage.approximate and len(scored) == len(folds)):
            continue
        rivals = [leader.params] if leader and not last else []
        if stage.stand_in and number == len(stages) - 2:
            rivals += [trial.params for trial in earlier if trial.state == "COMPLETE"]
        entrants = [candidates[index] for index in running] + rivals
        errors = _stage_losses(objective, stage, entrants, scored)
        fitted = (rival for rival in errors[len(running) :] if not isinstance(rival, Exception))
        leading, sizes = min(fitted, key=sum, default=None), objective.sizes[list(scored)]
        for index, own in zip(running, errors, strict=False):
            params = candidates[index]
            if isinstance(own, Exception):
                trials[index] = Trial(params, "FAIL", error=own)
                continue
            scores = dict(zip(scored, map(objective.pooled, (own / sizes).tolist()), strict=True))
            if last:
                value = objective.pooled(own.sum() / sizes.sum())
                trials[index] = Trial(params, "COMPLETE", value, number, scores)
            elif leader and leading is not None and leading.sum() > 0:
                ratio = own.sum() / leading.sum()
                if math.sqrt(ratio) > 1 + _margin(stage, own, leading, len(folds)):
                    estimate = leader.value * objective.pooled(ratio)
                    trials[index] = Trial(params, "PRUNED", estimate, number, scores)
    return [trials[index] for index in range(len(candidates))]


def _stage_losses(
    objective: Objective, stage: PruningStage, entrants: Sequence[Point], folds: Sequence[int]
) -> list[Floats | Exception]:
    """An average of k members has the squared error a + b / k, so a cap would wrong those whose
    members vary most. One member's error gives b, and so the error at the entrant's own count."""
    cheapened = [params | stage.changes(objective.fixed | params) for params in entrants]
    losses = objective.losses(cheapened, folds)
    if name := stage.averaged:
        singles = objective.losses([params | {name: 1} for params in cheapened], folds)
        for place, (own, single) in enumerate(zip(losses, singles, strict=True)):
            if not isinstance(own, Exception) and not isinstance(single, Exception):
                few, wanted = cheapened[place][name], (objective.fixed | entrants[place])[name]
                share = (1 - few / wanted) / max(1, few - 1)
                losses[place] = (own - share * (single - own)).clip(0)
    return losses


def _margin(stage: PruningStage, own: Floats, leading: Floats, folds: int) -> float:
    """Narrow the margin when the folds agree so well that the rest are unlikely to matter."""
    if stage.caps or len(own) < 3:
        return stage.margin
    gaps = (own - leading) / (2 * leading.mean())
    standard_error = gaps.std(ddof=1) * math.sqrt(1 / len(own) - 1 / folds)
    return min(stage.margin, standard_error - NEGLIGIBLE_GAIN)
