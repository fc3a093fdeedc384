"""Train a GAN in a process of its own, where no other fit shares its global random numbers."""

import logging
import signal
import warnings
from collections.abc import Callable

from joblib import cpu_count, parallel_config
from joblib.externals.loky import get_reusable_executor
from threadpoolctl import threadpool_limits

from .spec import Coded


def draw_apart(
    draw: Callable[[Coded, int, int], Coded], real: Coded, count: int, steps: int, seed: int
) -> Coded:
    pool = get_reusable_executor(cpu_count(), initializer=_quieten)
    return pool.submit(_seeded, draw, real, count, steps, seed).result()


def _quieten() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)


def _seeded(
    draw: Callable[[Coded, int, int], Coded], real: Coded, count: int, steps: int, seed: int
) -> Coded:
    """One thread, so that sums round alike on any number of cores."""
    import numpy as np
    import torch

    np.random.seed(seed)  # noqa: NPY002
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    with threadpool_limits(1), parallel_config("sequential"):
        return draw(real, count, steps)
