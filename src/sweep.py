"""Run the jobs of a sweep side by side, and record each as it ends."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from .config import JobConfig, compose_jobs
from .data.table import Table
from .errors import GeomixError
from .executor import local_executor
from .job import Job, prepare_job
from .listener import Listener
from .recording import Sweep, record
from .run import run_job

JOURNALS = Path(".geomix", "searches")
# Enough jobs at once to keep the workers busy while each search waits for its generation.
CONCURRENT_JOBS = 4


def train(
    *overrides: str,
    multirun: bool = True,
    config_dir: str | Path | None = None,
    listener: Listener | None = None,
) -> Sweep:
    """Run a job, or a sweep: `train("model=rf,svr,knn", "optimizer=bas")`.

    A job that fails is logged as failed and listed in `failures`. Raises GeomixError if no job
    can start.
    """
    listener = listener or Listener()
    jobs, refused = _prepare(compose_jobs(overrides, multirun, config_dir))
    listener.planned(jobs)
    for config, error in refused:
        listener.failed(config, error)
    sweep_id = f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
    journals = JOURNALS.resolve()
    drivers = ThreadPoolExecutor(CONCURRENT_JOBS, thread_name_prefix="geomix-job")
    try:
        with local_executor(jobs[0].workers) as run:
            running = {
                drivers.submit(run_job, job, run, journals, partial(listener.trials, job)): job
                for job in jobs
            }
            return record(sweep_id, running, refused, listener)
    finally:
        drivers.shutdown(wait=False, cancel_futures=True)


def _prepare(configs: Sequence[JobConfig]) -> tuple[list[Job], list[tuple[JobConfig, Exception]]]:
    tables: dict[str, Table] = {}
    jobs = []
    refused: list[tuple[JobConfig, Exception]] = []
    for config in configs:
        try:
            jobs.append(prepare_job(config, tables))
        except GeomixError as error:
            refused.append((config, error))
    if not jobs:
        raise refused[0][1]
    return jobs, refused
