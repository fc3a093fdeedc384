"""Time jobs on `concrete` with and without augmentation, once their rows have been generated.

python experiments/accuracy/augmentation_cost.py
"""

import time
from contextlib import chdir
from tempfile import TemporaryDirectory

from benchmark import print_heading, print_row

import geomix

SETTINGS = ("cv.folds=5", "optimizer.trials=20")


def seconds(*overrides: str) -> float:
    started = time.process_time()
    assert not geomix.train(*SETTINGS, *overrides).failures
    return time.process_time() - started


def main() -> None:
    with TemporaryDirectory() as folder, chdir(folder):
        seconds("model=mlp", "trainer.epochs=1", "augment=jitter", "optimizer=none")
        print_heading("model", "none, CPU s", "augmented", "ratio", "at most, with its control")
        for model in ("svr", "lightgbm", "cfnn"):
            plain, more = (seconds(f"model={model}", f"augment={a}") for a in ("none", "jitter"))
            ratios = (f"{ratio:.1f}" for ratio in (more / plain, more / plain + 1))
            print_row(model, f"{plain:.1f}", f"{more:.1f}", *ratios)


if __name__ == "__main__":
    main()
