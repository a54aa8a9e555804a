"""The dbt adapter `adlift_spark`: dbt-spark's session method, which can also run Python models."""

from pathlib import Path

from dbt.adapters.adlift_spark.adapter import AdliftSparkAdapter
from dbt.adapters.adlift_spark.connections import AdliftSparkCredentials
from dbt.adapters.base.plugin import AdapterPlugin

Plugin = AdapterPlugin(
    adapter=AdliftSparkAdapter,
    credentials=AdliftSparkCredentials,
    include_path=str(Path(__file__).parents[2] / "include" / "adlift_spark"),
    # With this, dispatch falls back on the `spark__` macros.
    dependencies=["spark"],
)
