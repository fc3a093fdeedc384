"""Imports point inwards, and each heavy or outward-facing library stays in its own parts."""

import ast
import tomllib
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "src"
API = "the API"  # Any top-level module that is not listed.
# From the inside out. A part imports from the layers above it here, and from its own group.
LAYERS = [
    ["arrays errors distances entries executor extras files heat options ports version"],
    ["data"],
    ["stash"],
    ["models", "optim"],
    ["evaluation"],
    ["predictor pyfunc"],
    ["design"],
    ["choices overrides presets config job result run listener leaderboard"],
    ["report", "tracking", "scale"],
    [API],
    ["app"],
    ["cli __main__"],
]
PLACES = {
    part: (depth, group)
    for depth, layer in enumerate(LAYERS)
    for group in layer
    for part in ([API] if group == API else group.split())
}
# `geomix.design` is both the package and the call.
OUTWARDS = {("design/__init__.py", "mix_design")}
CONFIGURATION = ("config.py", "job.py", "overrides.py", "presets.py", "scale/")
NETWORKS = ("models/networks/", "data/augment/")
HOMES = {
    "mlflow": ("tracking/",),
    "sqlalchemy": ("tracking/",),
    **dict.fromkeys(["hydra", "hydra_plugins", "omegaconf"], CONFIGURATION),
    **dict.fromkeys(["ray", "submitit"], ("scale/",)),
    **dict.fromkeys(["torch", "pytorch_lightning"], NETWORKS),
    **dict.fromkeys(["streamlit", "altair"], ("app/",)),
    **dict.fromkeys(["rich", "argparse"], ("cli/",)),
    "ctgan": ("data/augment/",),
    "matplotlib": ("report/",),
    "optuna": ("optim/", "job.py"),
    "pymoo": ("design/",),
}


def violations(name, text):
    """Return what the module at `name`, a path within src/, may not import or call."""
    package = ".".join(["geomix", *Path(name).parent.parts])
    own, found = place(Path(name).parts[0].removesuffix(".py")), []
    for node in ast.walk(ast.parse(text)):
        modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            modules = [f"{base}.{alias.name}" for alias in node.names]
        for library, part, *_ in (f"{module}.".split(".") for module in modules):
            if library != "geomix":
                found += [] if name.startswith(HOMES.get(library, "")) else [library]
            elif place(part)[0] >= own[0] and place(part) != own and (name, part) not in OUTWARDS:
                found.append(part)
        if isinstance(node, ast.Call) and not name.startswith("cli/"):
            found += {ast.unparse(node.func)} & {"print", "input", "sys.stdout.write"}
    return found


def place(part):
    assert part in PLACES or not (SOURCE / part).is_dir(), f"Give the package {part} a layer."
    return PLACES.get(part, PLACES[API])


def test_imports_point_inwards_and_libraries_stay_at_home():
    modules = {p.relative_to(SOURCE).as_posix(): p.read_bytes() for p in SOURCE.rglob("*.py")}
    found = {name: violations(name, text) for name, text in modules.items()}
    assert {name: strays for name, strays in found.items() if strays} == {}


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("data/augment/x.py", "from ...models.base import Regressor", ["models"]),
        ("models/x.py", "def f():\n from .. import optim, errors", ["optim"]),
        ("evaluation/x.py", "import geomix.sweep, mlflow.entities", ["sweep", "mlflow"]),
        ("report/x.py", "from ..tracking import store", ["tracking"]),
        ("sweep.py", "from .cli import main\nprint(1)", ["cli", "print"]),
        ("sweep.py", "from .tracking.store import Store\nfrom .recording import record", []),
    ],
)
def test_the_check_finds_strays(name, text, expected):
    assert violations(name, text) == expected


def test_every_package_goes_into_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {
        ".".join(["geomix", *p.parent.relative_to(SOURCE).parts]) for p in SOURCE.rglob("*.py")
    }
    assert set(listed) == found | {"geomix.conf"}
