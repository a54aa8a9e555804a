import pytest

from benchmarks.spark import spark_project

QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=400m"


@pytest.fixture(scope="session")
def small_spark(tmp_path_factory):
    """Makes a project on a Spark that is set up for tiny tables, where compiling is the cost."""
    settings = tmp_path_factory.mktemp("spark_settings")
    (settings / "spark-defaults.conf").write_text("spark.sql.codegen.wholeStage false\n")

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
