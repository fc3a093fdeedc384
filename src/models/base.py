"""What every model is: a scikit-learn estimator whose fitted state is plain arrays."""

import importlib.util
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from ..data.sample import Sample
from ..errors import GeomixError
from ..mix.formula import Formula
from ..util import extras
from ..util.arrays import Arrays, Floats
from ..util.pruning_stage import PruningStage
from .estimator_bases import BaseEstimator, RegressorMixin, check_is_fitted, validate_data
from .own_code import import_trusted
from .parameters import check_parameters

Params = dict[str, Any]
Scorer = Callable[[Params], Floats]
StackedScorer = Callable[[Params, Sequence[int]], list[Floats]]


class Model(BaseEstimator, ABC):
    """The base of `Regressor` and of `classes.base.Classifier`.

    A subclass is a dataclass of its parameters. It learns `state_` in `_fit`, and predicts from
    that and its parameters alone.
    """

    kind: ClassVar[str]
    """The name that saved models carry: the module's for geomix's own, and else the full path."""
    classifies: ClassVar[bool] = False
    extra: ClassVar[tuple[str, str] | None] = None
    """An optional module that fitting needs, and the extra that installs it."""
    pruning_stages: ClassVar[tuple[PruningStage, ...]] = (
        PruningStage(0.2, 0.15),
        PruningStage(0.3, 0.08),
        PruningStage(0.5, 0.04),
        PruningStage(0.7, 0.015),
    )
    floors: ClassVar[tuple[tuple[str, int], ...]] = ()
    """Parameters of which more is never worse, with the least that a search may choose."""
    starts: ClassVar[tuple[Params, ...]] = ()
    """Changes to the defaults that often win, and that a search tries first."""
    slow_rows: ClassVar[int | None] = None
    """From this many rows, a search of the usual size takes hours."""
    max_rows: ClassVar[int | None] = None
    slow_predictions: ClassVar[bool] = False
    """Whether a million predictions take too long for `explain` to try every coalition."""

    state_: Arrays

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not cls.__module__.startswith(f"{__package__}."):
            cls.kind = f"{cls.__module__}.{cls.__qualname__}"

    @classmethod
    def defaults(cls, fixed: Params) -> Params:
        """Return the default of each parameter that the model has, given those in `fixed`."""
        return cls().get_params()

    def ignored(self) -> set[str]:
        """Return the parameters that have no effect, given the others. A search leaves them out."""
        return set()

    def check_installed(self, option: str) -> None:
        """Say what to install if something that the model needs is missing."""
        if self.extra:
            extras.require(self.extra[0], option, self.extra[1])

    @abstractmethod
    def _fit(self, sample: Sample) -> Arrays: ...

    @abstractmethod
    def _compile(self, state: Arrays) -> Callable[[Floats], Floats]:
        """Return the prediction function for a fitted state."""

    def fit_sample(self, sample: Sample) -> Self:
        """Fit on rows that come with their recipes and their columns' meanings."""
        check_parameters(self)
        self.check_installed(f"model={self.kind}")
        return self.restore(self._fit(sample), sample.x.shape[1])

    def outputs(self, X: ArrayLike) -> Floats:
        """Return a number for each row, or from a classifier a probability for each class."""
        check_is_fitted(self)
        x = validate_data(self, X, dtype=np.float64, reset=False)
        return self._compiled(x)

    def restore(self, state: Arrays, n_features: int) -> Self:
        """Become the fitted model that `state` describes."""
        self.state_, self.n_features_in_ = state, n_features
        self._compiled = self._compile(state)
        return self

    def with_params(self, params: Mapping[str, Any]) -> Self:
        """Return an unfitted copy with some parameters changed."""
        own = {name: getattr(self, name) for name in _parameter_names(type(self))}
        model = type(self)(**{**own, **params})
        check_parameters(model)
        return model

    def lighter(self) -> Self:
        """Return an unfitted copy that gives nearly the same predictions for much less work."""
        return self.with_params({})

    def scorer(self, sample: Sample, x_new: Floats) -> Scorer:
        """Return a function from parameters to predictions for `x_new` after fitting `sample`.

        A model may share work between calls, which can come from several threads, provided the
        predictions equal those of `fit` and `predict`.
        """

        def score(params: Params) -> Floats:
            model = self.with_params(params)
            return model._compile(model._fit(sample))(x_new)

        return score

    def stacked_scorer(self, folds: Sequence[tuple[Sample, Floats]]) -> StackedScorer | None:
        """Like `scorer`, for a model that fits several of the folds in one go."""
        return None

    def formula(self) -> Formula | None:
        """Return the prediction as one formula over the inputs, if the fitted model is one."""
        return None

    def requirements(self) -> list[str]:
        """Return the packages that predicting needs, beyond those that every model does."""
        return []

    def curves(self) -> dict[str, Floats]:
        """Return what a fitted model recorded step by step, such as its learning curves."""
        return {}

    def attachments(self) -> dict[str, bytes]:
        """Return files, by name, that describe a fitted model."""
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if key != "_compiled"}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        super().__setstate__(attributes)
        if "state_" in attributes:
            self.restore(self.state_, self.n_features_in_)


class Regressor(RegressorMixin, Model):
    """A model of a number."""

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit on numbers with no blanks. Rows with the same `groups` value are one recipe."""
        x, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        return self.fit_sample(Sample.bare(x, target.astype(np.float64), groups))

    def predict(self, X: ArrayLike) -> Floats:
        return self.outputs(X)


@cache
def _parameter_names(cls: type[Model]) -> tuple[str, ...]:
    """`get_params` reads the signature on each call, which is slow beside a small fit."""
    return tuple(cls().get_params(deep=False))


def model_class(kind: str, classifies: bool = False) -> type[Model]:
    """Find the class that a saved model names."""
    name = f"{__package__}.classes.{kind}" if classifies else f"{__package__}.{kind}"
    if "." in kind:
        found = import_trusted(kind, "The model")
        if isinstance(found, type) and issubclass(found, Model):
            return found
    elif kind.isidentifier() and importlib.util.find_spec(name):
        for value in vars(importlib.import_module(name)).values():
            if (
                isinstance(value, type)
                and vars(value).get("kind") == kind
                and value.__module__ == name
            ):
                return value
    raise GeomixError(f"This release of geomix has no model {kind!r}. Upgrade geomix to load it.")


def require(condition: bool, name: str, value: object, expected: str) -> None:
    """Refuse a parameter value."""
    if not condition:
        raise GeomixError(f"{name} must be {expected}, not {value!r}.")
