"""Compare a raced GA search of the CO2 study's space with one that trains every net in full.

    python experiments/networks/searches.py FOLDER

The full search's trials and score come from the stacked trainer with no racing. Its plain time is
an estimate: a seeded sample of its candidates is fitted fold by fold, for a few epochs.
"""

import argparse
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from plain import PlainPerceptron
from tables import benchmark_job, timed, tuning_folds
from threadpoolctl import threadpool_limits

from geomix.optim.search import search

SAMPLED, EPOCHS = 12, (2, 22)


def plain_seconds(job, trials):
    """Time one fold at two numbers of epochs, and extend the line to all epochs and folds."""
    folds = tuning_folds(job, PlainPerceptron(**job.model.get_params()))
    folds.fitter.scorers[0]({"epochs": 1})
    costs = []
    for number in np.random.default_rng(0).permutation(len(trials))[:SAMPLED]:
        params = trials[number].params
        seconds = [
            timed(folds.fitter.scorers[0], params | {"epochs": epochs})[1] for epochs in EPOCHS
        ]
        costs.append(np.polyval(np.polyfit(EPOCHS, seconds, 1), job.model.epochs))
    return np.mean(costs) * len(folds.sizes) * len({str(trial.params) for trial in trials})


def compare(job):
    """The raced search goes first, so that only the untimed one reuses any fits."""
    folds = tuning_folds(job, job.model)
    folds.out_of_fold({"epochs": 1})
    raced, fast = timed(search, replace(job.search, prune=True), job.space, folds, job.seed)
    full = search(replace(job.search, prune=False), job.space, folds, job.seed)
    slow, scores = plain_seconds(job, full.trials), (full.best.value, raced.best.value)
    return (
        f"{slow:,.0f} | {fast:.0f} | {slow / fast:.1f} | {scores[0]:.2f} | {scores[1]:.2f} "
        f"| {scores[1] / scores[0] - 1:+.1%}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tables", nargs="+", default=["concrete", "aac"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--trials", type=int, default=40)
    options = parser.parse_args()
    print("| table | seed | plain, s | raced, s | ratio | CV RMSE, full | raced | gap |")
    print("|---" * 8 + "|")
    protocol = ("model=mlp", "trainer=co2_study", "optimizer=ga")
    for table, seed in product(options.tables, options.seeds):
        budget = (f"optimizer.trials={options.trials}", f"seed={seed}")
        job = benchmark_job(options.folder, table, *protocol, *budget)
        print(f"| `{table}` | {seed} | {compare(job)} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
