"""Record each job of a sweep as it ends."""

from concurrent.futures import Future, as_completed
from dataclasses import dataclass

import pandas as pd

from .config import JobConfig
from .job import Job
from .leaderboard import Entry, Leaderboard, as_table, leaderboards
from .listener import Listener
from .result import Result


@dataclass(frozen=True)
class Sweep:
    id: str
    entries: list[Entry]
    failures: list[tuple[str, Exception]]
    leaderboards: list[Leaderboard]
    link: str
    """The sweep's jobs in the MLflow UI."""

    @property
    def leaderboard(self) -> pd.DataFrame:
        return as_table(self.leaderboards)


def record(
    sweep_id: str,
    running: dict[Future[Result], Job],
    refused: list[tuple[JobConfig, Exception]],
    listener: Listener,
) -> Sweep:
    # MLflow and Matplotlib load, and a new store is built, while the searches run.
    from .report.job import job_artifacts
    from .tracking.runs import SweepLog
    from .tracking.store import open_store

    jobs = list(running.values())
    log = SweepLog(open_store(create=True), sweep_id, [job.experiment for job in jobs])
    failures = [(config.label, error) for config, error in refused]
    for config, error in refused:
        log.failure(config, jobs[0].experiment, error)
    entries = {}
    for future in as_completed(running):
        job = running.pop(future)
        try:
            result = future.result()
            artifacts = job_artifacts(result)
        except Exception as error:
            listener.failed(job.config, error)
            log.failure(job.config, job.experiment, error)
            failures.append((job.config.label, error))
        else:
            entries[job] = Entry.of(result, log.result(result, artifacts))
            listener.finished(result)
    ordered = [entries[job] for job in jobs if job in entries]
    return Sweep(sweep_id, ordered, failures, leaderboards(ordered), log.link())
