"""The only code that imports MLflow: store, logging and registry."""

import logging
import os

# MLflow reads these as it is imported, and its servers inherit them.
for _name, _value in {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_DISABLE_AGENT_HINT": "1",
    "MLFLOW_LOGGING_LEVEL": "ERROR",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "2",
    "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "1",
    "MLFLOW_UV_AUTO_DETECT": "false",
}.items():
    os.environ.setdefault(_name, _value)
logging.getLogger("mlflow.store").setLevel(logging.WARNING)
# It prints the trace of each database error that it goes on to raise.
logging.getLogger("mlflow.store.db.utils").setLevel(logging.CRITICAL)
