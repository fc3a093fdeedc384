"""The command line. Commands import what they need when they run."""

import atexit
import gc
import os
import signal
import sys
import threading
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from ..errors import GeomixError

REFUSED, INTERRUPTED = 2, 130
GRACE_SECONDS = 1


def main(arguments: Sequence[str] | None = None) -> int:
    """Return 0 on success, 1 if a job failed, and 2 for a refusal or bad input.

    Without `arguments` this is the program itself, and may end the process.
    """
    if arguments is not None:
        return _run(arguments)
    pressed = _hear_ctrl_c()
    try:
        code = _run(sys.argv[1:])
    except BaseException:
        # A library can turn Ctrl-C into an error of its own, above all while it is imported.
        if not pressed.is_set():
            raise
        again = " The same command goes on from the finished trials."
        print(f"\nStopped.{again if sys.argv[1:2] == ['train'] else ''}", file=sys.stderr)
        _leave(INTERRUPTED)
    if code == REFUSED:
        timer = threading.Timer(GRACE_SECONDS, _leave, [code])
        timer.daemon = True
        timer.start()
    return code


def train() -> int:
    sys.argv.insert(1, "train")
    return main()


def _run(arguments: Sequence[str]) -> int:
    from .arguments import parse

    options = parse(arguments)
    # Libraries make millions of lasting objects as they load, and collecting often is wasted.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if not sys.warnoptions:
        warnings.simplefilter("ignore")
    try:
        from . import commands

        return int((getattr(commands, options.command, None) or options.run)(options))
    except (GeomixError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return REFUSED


def _hear_ctrl_c() -> threading.Event:
    pressed = threading.Event()

    def interrupt(*_: object) -> NoReturn:
        pressed.set()
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    return pressed


def _leave(code: int) -> NoReturn:
    """A fit or a download inside a library cannot be stopped, and Python would wait for it."""
    with suppress(OSError, ValueError):
        sys.stdout.flush()
    os._exit(code)
