"""How a model lets a search judge its candidates cheaply."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class PruningStage:
    """One stage that a candidate must survive to be scored in full."""

    folds: float
    """The share of the folds scored by the end of the stage."""
    margin: float
    """A candidate stops when its RMSE is above the leader's by more than this share."""
    caps: tuple[tuple[str, int], ...] = ()
    """Upper limits on parameters, for both candidate and leader, that make the stage cheap."""
    judges: Callable[[dict[str, Any]], bool] = lambda _: True
    """Tells from a candidate's parameters whether it runs. The others go on to the next stage."""
    stand_in: Callable[[dict[str, Any]], dict[str, Any]] | None = None
    """From all of a candidate's parameters, the changes that give a like model for less work."""
    averaged: str | None = None
    """A capped parameter that counts the members of an average, such as a forest's trees."""

    @property
    def approximate(self) -> bool:
        return bool(self.caps or self.stand_in)

    def changes(self, params: dict[str, Any]) -> dict[str, Any]:
        """Return the parameters that this stage sets, given all of a candidate's."""
        capped = {name: min(params[name], cap) for name, cap in self.caps}
        return capped | (self.stand_in(params) if self.stand_in else {})
