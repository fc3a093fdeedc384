"""Keep a candidate from winning by the luck of being small.

A forest's expected error falls with every tree, so one of six trees that beats larger ones has only
drawn trees that happen to suit the folds.
"""

from collections.abc import Sequence

from optuna.distributions import IntDistribution

from .cube import Axis
from .race import Objective, Trial, race
from .space import Space


def at_full_size(
    generation: Sequence[Trial],
    floors: Sequence[tuple[str, int]],
    space: Space,
    objective: Objective,
    folds: Sequence[int],
    leader: Trial | None,
) -> list[Trial]:
    """Score each would-be leader again, raised to `floors` as far as its ranges allow."""
    least = {
        name: Axis.of(space[name]).nearest(floor)
        for name, floor in floors
        if isinstance(space.get(name), IntDistribution)
    }

    def raised(trial: Trial) -> Trial:
        short = {name: floor for name, floor in least.items() if trial.params[name] < floor}
        leads = trial.state == "COMPLETE" and (leader is None or trial.value < leader.value)
        if short and leads:
            return race(objective, [trial.params | short], folds, None)[0]
        return trial

    return list(map(raised, generation))
