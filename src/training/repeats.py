"""Find the jobs that repeat each other: the same settings, in one sweep, under other seeds."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Protocol, TypeVar

from ..evaluation.task import scored_task


class Scored(Protocol):
    """A finished job, just fitted or found in a store."""

    @property
    def label(self) -> str: ...
    @property
    def sweep_id(self) -> str: ...
    @property
    def choices(self) -> Mapping[str, str]: ...
    @property
    def metrics(self) -> Mapping[str, float]: ...
    @property
    def comparable(self) -> tuple[str, str]: ...


Job = TypeVar("Job", bound=Scored)


def ranked_repeats(jobs: Sequence[Job]) -> list[list[list[Job]]]:
    """Group jobs into rankings, each of configurations that were scored on the very same splits.

    A configuration is the list of its repeats, lowest seed first. Its mean tuning score ranks it,
    so `ranking[0][0]` is the job to keep, and no seed is ever chosen for its score.
    """
    configurations: dict[object, list[Job]] = {}
    copies: Counter[object] = Counter()
    for job in jobs:
        settings = (job.sweep_id, job.comparable[0], without_seed(job.label))
        copies[settings, _seed(job)] += 1  # A job that is given twice is no repeat of itself.
        configurations.setdefault((settings, copies[settings, _seed(job)]), []).append(job)
    rankings: dict[object, list[list[Job]]] = {}
    for repeats in configurations.values():
        repeats.sort(key=_seed)
        rankings.setdefault(tuple(job.comparable for job in repeats), []).append(repeats)
    return [sorted(ranking, key=_standing) for ranking in rankings.values()]


def without_seed(label: str) -> str:
    return re.sub(r" seed=\d+(?= |$)", "", label)


def _seed(job: Scored) -> int:
    return int(job.choices.get("seed") or 0)


def _standing(repeats: Sequence[Scored]) -> tuple[float, str]:
    """The label settles an exact tie, as the order in which jobs start is a matter of chance."""
    scores = (job.metrics[scored_task(job.metrics).tuning_score] for job in repeats)
    return fmean(scores), without_seed(repeats[0].label)
