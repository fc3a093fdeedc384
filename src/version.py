"""Which code produced a result."""

import hashlib
import subprocess
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

__version__ = "0.3.0"

PACKAGE = Path(__file__).parent
NUMERICAL_LIBRARIES = ("numpy", "scipy", "scikit-learn", "lightgbm")


@cache
def fingerprint() -> str:
    """Hash the source and the versions of the libraries that its numbers depend on."""
    sha = hashlib.sha256(repr(installed(*NUMERICAL_LIBRARIES, "torch")).encode())
    for path in sorted(PACKAGE.rglob("*.py")):
        sha.update(path.read_bytes())
    return sha.hexdigest()[:16]


@cache
def installed(*libraries: str) -> dict[str, str]:
    """Return the public versions of those libraries that are installed, with no `+cpu`."""
    versions = {}
    for name in libraries:
        with suppress(PackageNotFoundError):
            versions[name] = version(name).partition("+")[0]
    return versions


@cache
def git_commit() -> str | None:
    """Return the checkout's commit, when geomix runs from one."""
    if (PACKAGE.parent / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            command = ["git", "-C", str(PACKAGE), "rev-parse", "HEAD"]
            return subprocess.run(
                command, capture_output=True, text=True, check=True
            ).stdout.strip()
    return None
