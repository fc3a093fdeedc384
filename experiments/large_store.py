"""Time commands on a store of many jobs, beside a store of one sweep.

    python experiments/large_store.py --jobs 2000

One real sweep of ten jobs on `concrete` is copied in SQL, with its fold runs and metric histories.
Each copy is a sweep of its own; the copies take `--splits` different split digests in turn, as
sweeps with that many seeds would.
"""

import argparse
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

SWEEP = "model=knn,mlr optimizer=bas,ga,pso,gwo,random optimizer.trials=30 explain=none"
UI = "from geomix.tracking import store, ui; ui.latest_link(store.open_store(), 5000)"
COMMANDS = {
    "compare": "compare",
    "compare --experiment": "compare --experiment concrete-strength",
    "promote, first": "promote --name first",
    "promote, against a champion": "promote --name held",
    "train model=mlr": "train model=mlr explain=none",
}
COPY = "printf('%06x', :copy) || substr({}, 7)"
SWEEP_ID = "'2000' || printf('%06d', :copy)"
TAG = f"""CASE key WHEN 'sweep_id' THEN {SWEEP_ID} WHEN 'geomix.upload' THEN :copy || value
    WHEN 'split_digest' THEN value || (:copy % :splits)
    WHEN 'mlflow.parentRunId' THEN {COPY.format("value")} ELSE value END"""
# Each table, the column that names the run, and any other column that a copy changes.
TABLES = {
    "runs": ("run_uuid", {}),
    "tags": ("run_uuid", {"value": TAG}),
    "params": ("run_uuid", {}),
    "metrics": ("run_uuid", {}),
    "latest_metrics": ("run_uuid", {}),
    "inputs": ("destination_id", {"input_uuid": COPY.format("input_uuid")}),
}


def multiply(database: Path, copies: int, splits: int) -> None:
    """The copies share the first sweep's files."""
    with closing(sqlite3.connect(database)) as connection, connection:
        for table, (run, changed) in TABLES.items():
            connection.execute(f"CREATE TEMP TABLE first_{table} AS SELECT * FROM {table}")
            columns = [row[1] for row in connection.execute(f"PRAGMA table_info({table})")]
            values = ", ".join((changed | {run: COPY.format(run)}).get(c, c) for c in columns)
            connection.executemany(
                f"INSERT INTO {table} SELECT {values} FROM first_{table}",
                [{"copy": copy, "splits": splits} for copy in range(copies)],
            )


def seconds(folder: Path, *arguments: str) -> str:
    before, start = os.times(), time.perf_counter()
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return f"{cpu:.1f} s CPU, {time.perf_counter() - start:.1f} s wall"


def build(root: Path, jobs: int, splits: int) -> None:
    (small := root / "small").mkdir(parents=True)
    seconds(small, "-m", "geomix", "train", "-m", *SWEEP.split())
    with closing(sqlite3.connect(small / "mlflow.db")) as connection:
        (worst,) = connection.execute(
            "SELECT run_uuid FROM latest_metrics WHERE key = 'cv_rmse' ORDER BY value DESC"
        ).fetchone()
    seconds(small, "-m", "geomix", "promote", "--name", "held", "--run", worst)
    large = shutil.copytree(small, root / "large")
    seconds(large, "-c", UI)  # Points the copy's paths at its own files.
    multiply(large / "mlflow.db", jobs // 10 - 1, splits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--jobs", type=int, default=2000)
    parser.add_argument("--splits", type=int, default=20)
    options = parser.parse_args()
    os.environ.pop("MLFLOW_TRACKING_URI", None)
    with TemporaryDirectory() as scratch:
        build(Path(scratch), options.jobs, options.splits)
        folders = [Path(scratch, name) for name in ("small", "large")]
        print(f"| Command | 10 jobs | {options.jobs:,} jobs |\n|---|---|---|")
        commands = {name: ["-m", "geomix", *text.split()] for name, text in COMMANDS.items()}
        for name, arguments in {**commands, "ui, before its server starts": ["-c", UI]}.items():
            times = " | ".join(seconds(folder, *arguments) for folder in folders)
            print(f"| {name} | {times} |", flush=True)


if __name__ == "__main__":
    main()
