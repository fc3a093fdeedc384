"""Tell a slow server from a dead one. MLflow itself waits for minutes on either."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, TypeVar

from ..errors import GeomixError
from .outbox import without_password

Answer = TypeVar("Answer")

PROBE_SECONDS = 4
PATIENCE_SECONDS = 2
# Unlike /health, this needs the server's database too.
QUERY = "api/2.0/mlflow/experiments/get?experiment_id=0"


class SilenceError(GeomixError):
    def __init__(self, uri: str) -> None:
        super().__init__(f"The MLflow server {without_password(uri)} does not answer.")


class Watched:
    """A server's client, each of whose calls is watched."""

    def __init__(self, uri: str, client: object) -> None:
        self._uri, self._client = uri, client

    def __getattr__(self, name: str) -> Any:
        return partial(watched, self._uri, getattr(self._client, name))


def watched(uri: str, call: Callable[..., Answer], /, *args: Any, **options: Any) -> Answer:
    """Wait for a call for as long as the server answers other requests."""
    from mlflow.exceptions import MlflowException, RestException

    answer = _in_background(partial(call, *args, **options))
    while not wait([answer], PATIENCE_SECONDS).done:
        if not answers(uri, QUERY) and not answer.done():
            raise SilenceError(uri)
    error = answer.exception()
    unanswered = isinstance(error, MlflowException | OSError) and type(error) is not RestException
    if unanswered and not answers(uri, QUERY):
        raise SilenceError(uri) from error
    return answer.result()


def answers(uri: str, path: str = "health") -> bool:
    """A refused login or certificate is an answer: MLflow has its own settings for those."""
    import requests

    address = f"{uri.rstrip('/')}/{path}"
    try:
        status = requests.get(address, timeout=PROBE_SECONDS, allow_redirects=False).status_code
    except requests.RequestException as error:
        return isinstance(error, requests.exceptions.SSLError)
    return status not in (502, 503, 504)


def is_server(uri: str) -> bool:
    return uri.startswith(("http://", "https://"))


def check_server(uri: str) -> None:
    """This needs no MLflow, which takes seconds to import."""
    if is_server(uri) and not answers(uri):
        raise GeomixError(
            f"{SilenceError(uri)} Start it, or unset MLFLOW_TRACKING_URI to keep runs in this "
            "folder."
        )


def check_database(uri: str) -> None:
    """MLflow would try to connect ten times, over 100 seconds."""
    import sqlalchemy

    try:
        engine = sqlalchemy.create_engine(uri, poolclass=sqlalchemy.NullPool)
    except ImportError as error:
        raise GeomixError(f"{without_password(uri)} needs its driver: {error}.") from error
    connected = _in_background(lambda: engine.connect().close())
    if not wait([connected], PROBE_SECONDS).done:
        raise SilenceError(uri)
    connected.result()


def _in_background(call: Callable[[], Answer]) -> Future[Answer]:
    """Python waits for a pool's threads as it exits, and not for this one."""
    answer: Future[Answer] = Future()

    def run() -> None:
        try:
            answer.set_result(call())
        except BaseException as error:
            answer.set_exception(error)

    threading.Thread(target=run, name="geomix-store", daemon=True).start()
    return answer
