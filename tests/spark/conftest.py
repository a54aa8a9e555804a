import pytest
from pyspark.sql import SparkSession

from harness.spark import spark_project

QUICK_JVM = (
    "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=400m -XX:MetaspaceSize=1g"
)
# Otherwise every sort, join and sum of a few rows takes a page of up to 64 MB.
PAGE_SIZE = "1m"
TINY_TABLES = f"spark.sql.codegen.wholeStage false\nspark.buffer.pageSize {PAGE_SIZE}\n"


@pytest.fixture(scope="session")
def small_spark(tmp_path_factory):
    """Makes a project on a Spark that is set up for tiny tables, where compiling is the cost."""
    settings = tmp_path_factory.mktemp("spark_settings")
    (settings / "spark-defaults.conf").write_text(TINY_TABLES)

    def project(folder, master):
        return spark_project(
            folder,
            master,
            SPARK_CONF_DIR=str(settings),
            JAVA_TOOL_OPTIONS=QUICK_JVM,
            # The machine's own zone must not matter.
            TZ="Asia/Kolkata",
        )

    return project


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """A Spark in this process. Unlike dbt's, it is in ANSI mode and substitutes ${...}."""
    settings = {
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": 1,
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("tables")),
        "spark.ui.enabled": False,
        "spark.buffer.pageSize": PAGE_SIZE,
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("JAVA_TOOL_OPTIONS", QUICK_JVM)
        spark = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    with spark:
        yield spark
