"""The profile's keys, and the one Spark session that SQL and Python models share."""

import os
import shutil
import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbt.adapters.spark.connections import (
    SparkConnectionManager,
    SparkConnectionMethod,
    SparkCredentials,
)
from dbt_common.exceptions import DbtRuntimeError
from filelock import FileLock, Timeout
from pyspark.logger import PySparkLogger
from pyspark.sql import SparkSession

# adlift's results depend on these, so a profile cannot change them.
FIXED_SETTINGS = {
    "spark.sql.session.timeZone": "UTC",
    # Otherwise Spark replaces ${...} in the names of columns and files.
    "spark.sql.variable.substitute": "false",
    # Otherwise the files of one pattern are all read with the columns of the first.
    "spark.sql.parquet.mergeSchema": "true",
    # Otherwise a day such as 31 February is an error, and not NULL.
    "spark.sql.legacy.timeParserPolicy": "corrected",
}

# It prints a Java stack for every error, which dbt then reports in a line.
PySparkLogger.getLogger("SQLQueryContextLogger").disabled = True

_starting = threading.Lock()
_held_folders: dict[Path, FileLock] = {}


@dataclass
class AdliftSparkCredentials(SparkCredentials):
    method: SparkConnectionMethod = SparkConnectionMethod.SESSION
    # dbt-spark requires a host, which a session does not use.
    host: str | None = "session"
    path: str | None = None
    """A folder for the tables and catalog of a Spark on this machine. A cluster has its own."""

    def __post_init__(self) -> None:
        if self.method != SparkConnectionMethod.SESSION:
            raise DbtRuntimeError("adlift_spark has only the method session; remove the key.")
        super().__post_init__()
        self.server_side_parameters |= FIXED_SETTINGS

    @property
    def type(self) -> str:
        return "adlift_spark"

    def _connection_keys(self) -> tuple[str, ...]:
        return "schema", "path"


class AdliftSparkConnectionManager(SparkConnectionManager):
    TYPE = "adlift_spark"

    @classmethod
    def open(cls, connection: Any) -> Any:
        # dbt-spark then finds this session running, and uses it.
        start_session(connection.credentials)
        return super().open(connection)


def start_session(credentials: AdliftSparkCredentials) -> SparkSession:
    """The running session, if there is one. Raises one sentence if none can be started."""
    if not os.environ.get("JAVA_HOME") and not shutil.which("java"):
        raise DbtRuntimeError("Spark needs Java 17: install it, or set JAVA_HOME.")
    with _starting:
        # A session that Python starts ignores this setting, and reads the variable.
        if python := credentials.server_side_parameters.get("spark.pyspark.python"):
            os.environ["PYSPARK_PYTHON"] = python
        local = _claim(Path(credentials.path).expanduser().resolve()) if credentials.path else {}
        settings: dict[str, Any] = {"spark.log.level": "OFF", "spark.ui.showConsoleProgress": False}
        settings |= local | credentials.server_side_parameters
        return SparkSession.builder.config(map=settings).enableHiveSupport().getOrCreate()


def _claim(folder: Path) -> dict[str, str]:
    """The settings of a Spark that keeps everything in `folder`, and listens on loopback only."""
    if folder not in _held_folders:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / "lock", thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise DbtRuntimeError(
                f'"{folder}" is locked by another program, probably a dbt run; wait for it to end.'
            ) from None
        _held_folders[folder] = lock
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    return {
        "spark.sql.warehouse.dir": str(folder / "tables"),
        "spark.hadoop.javax.jdo.option.ConnectionURL": f"jdbc:derby:{folder}/catalog;create=true",
        "spark.driver.defaultJavaOptions": f'"-Dderby.stream.error.file={folder}/catalog.log"',
        "spark.driver.memory": "2g",
        "spark.sql.shuffle.partitions": str(2 * (os.cpu_count() or 1)),
        "spark.ui.enabled": "false",
    }
