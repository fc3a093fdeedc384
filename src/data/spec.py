"""The options of a dataset, checked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import PurePath
from typing import Any, Literal, Self

from ..errors import GeomixError, suggest

Decimal = Literal["point", "comma"]
Ages = Literal["auto"] | Mapping[str, float]
DECIMALS: dict[object, Decimal] = {"point": "point", ".": "point", "comma": "comma", ",": "comma"}


@dataclass(frozen=True)
class DatasetSpec:
    """Which table to load and how. The fields are the keys of `conf/dataset/base.yaml`."""

    name: str = "file"
    path: str | None = None
    target: str | None = None
    inputs: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    group: str | None = None
    roles: Mapping[str, str] = field(default_factory=dict)
    ages: Ages | None = None
    unit: str | None = None
    sheet: str | int | None = None
    header: int | None = None
    decimal: Decimal | None = None
    missing: tuple[str, ...] = ()
    zeros: tuple[str, ...] | None = None
    encoding: str | None = None
    credit: str | None = None

    @classmethod
    def from_config(cls, config: Mapping[str, object], prefix: str = "dataset.") -> Self:
        """Check plain values, as YAML or the command line give them. Null means the default."""
        known = [option.name for option in fields(cls)]
        values = {}
        for key, value in config.items():
            if key not in known:
                raise GeomixError(f"{prefix}{key} is not an option. {suggest(str(key), known)}")
            if value is not None:
                convert, expected = _CHECKS.get(key, (_name, "one name or text"))
                try:
                    values[key] = convert(value)
                except (KeyError, TypeError, ValueError):
                    raise GeomixError(f"{prefix}{key} must be {expected}, not {value!r}.") from None
        return cls(**values)


def _name(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float | PurePath):
        raise TypeError
    if not str(value).strip():
        raise ValueError
    return str(value)


def _names(value: object) -> tuple[str, ...]:
    return tuple(map(_name, value if isinstance(value, list | tuple) else [value]))


def _roles(value: Any) -> dict[str, str]:
    if not isinstance(value, Mapping):
        raise TypeError
    return {_name(name): _name(role) for name, role in value.items()}


def _ages(value: object) -> Ages | None:
    if isinstance(value, bool) or value == "auto":
        return "auto" if value else None
    days = {name: float(age) for name, age in _roles(value).items()}
    if not days or not all(0 < age < float("inf") for age in days.values()):
        raise ValueError
    return days


def _row(value: object) -> int:
    number = int(_name(value))
    if number < 1:
        raise ValueError
    return number


_CHECKS: dict[str, tuple[Callable[[object], Any], str]] = {
    "inputs": (_names, "a list of column names"),
    "ignore": (_names, "a column name or a list of them"),
    "categories": (_names, "a column name or a list of them"),
    "zeros": (_names, "a column name or a list of them"),
    "roles": (_roles, "a mapping from column to role, such as {FA: fly_ash}"),
    "ages": (_ages, "auto or a mapping from column to days, such as {early: 7, late: 28}"),
    "sheet": (lambda value: value if type(value) is int else _name(value), "a name or a number"),
    "header": (_row, "a row number from 1"),
    "decimal": (DECIMALS.__getitem__, "point or comma"),
    "missing": (_names, "a mark or a list of marks, such as [-1]"),
}
