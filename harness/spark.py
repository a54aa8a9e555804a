"""A project on a Spark of this machine."""

from pathlib import Path

from pyspark.find_spark_home import _find_spark_home

from harness.project import Project

# Two executor processes, of one core and 2 GB each.
LOCAL_CLUSTER = "local-cluster[2,1,2048]"


def spark_project(folder: Path, master: str, **environment: str) -> Project:
    return Project(
        folder,
        {
            "DBT_TARGET": "spark",
            "ADLIFT_SPARK_FOLDER": str(folder / "adlift.spark"),
            "ADLIFT_SPARK_MASTER": master,
            # A local cluster needs these to start its executors.
            "SPARK_HOME": _find_spark_home(),
            "SPARK_SCALA_VERSION": "2.13",
            **environment,
        },
    )
