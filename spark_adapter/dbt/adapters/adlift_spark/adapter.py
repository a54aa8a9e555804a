"""What adlift's macros and Python models need of Spark, beyond dbt-spark."""

from typing import Any

import pandas as pd
import pyarrow as pa
from dbt.adapters.adlift_spark import publishing
from dbt.adapters.adlift_spark.connections import AdliftSparkConnectionManager, start_session
from dbt.adapters.base.meta import available
from dbt.adapters.spark.impl import SparkAdapter
from dbt_common.exceptions import DbtRuntimeError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession


class AdliftSparkAdapter(SparkAdapter):
    ConnectionManager = AdliftSparkConnectionManager

    @property
    def _spark(self) -> SparkSession:
        return start_session(self.config.credentials)

    @classmethod
    def get_adapter_run_info(cls, config: Any) -> Any:
        # dbt would guess our module from the name of this class, and miss.
        return SparkAdapter.get_adapter_run_info(config)

    def submit_python_job(self, parsed_model: dict[str, Any], compiled_code: str) -> Any:
        spark = self._spark

        def save(rows: Any, table: str, file_format: str) -> None:
            if isinstance(rows, pd.DataFrame):
                rows = pa.Table.from_pandas(rows, preserve_index=False)
            frame = spark.createDataFrame(rows) if isinstance(rows, pa.Table) else rows
            frame.write.saveAsTable(table, file_format, mode="overwrite")

        try:
            code = compile(compiled_code.lstrip(), parsed_model["name"], "exec")
            exec(code, {"spark": spark, "save": save})
        except Exception as error:
            raise DbtRuntimeError(
                f"Python model failed: {type(error).__name__}: {error}"
            ) from error
        return self.generate_python_submission_response(None)

    @available.parse_none
    def drop_relation(self, relation: Any) -> None:
        """A run killed while it wrote a table leaves files, which Spark would not overwrite."""
        super().drop_relation(relation)
        if relation.identifier.startswith(
            ("adlift_stg_", "adlift_int_", "adlift_draft_", "adlift_demo_")
        ):
            publishing.remove_files(self._spark, relation.schema, relation.identifier)

    @available.parse_list
    def column_types(self, query: str) -> list[tuple[str, str]]:
        return list(self._spark.sql(query).dtypes)

    @available.parse_none
    def objection(self, query: str) -> str | None:
        """Why Spark would refuse a query, if it would. The query is not run."""
        try:
            self._spark.sql(query)
        except PySparkException as error:
            return " ".join(str(error).split("SQLSTATE")[0].strip().splitlines()[0].split())
        return None

    @available.parse_none
    def replace_results(self, replacements: list[publishing.Replacement]) -> None:
        publishing.replace_results(self._spark, replacements)
