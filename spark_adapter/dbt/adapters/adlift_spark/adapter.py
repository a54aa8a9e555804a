"""What adlift's macros and Python models need of Spark, beyond dbt-spark."""

from typing import Any

import pandas as pd
import pyarrow as pa
from dbt.adapters.adlift_spark.connections import AdliftSparkConnectionManager, start_session
from dbt.adapters.base.meta import available
from dbt.adapters.spark.impl import SparkAdapter
from dbt_common.exceptions import DbtRuntimeError
from pyspark.errors import AnalysisException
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
            spark: Any = self._spark
            folder = spark.catalog.getDatabase(relation.schema).locationUri
            path = spark._jvm.org.apache.hadoop.fs.Path(folder, relation.identifier)
            path.getFileSystem(spark._jsc.hadoopConfiguration()).delete(path, True)

    @available.parse_list
    def comments(self, relations: list[Any]) -> list[str | None]:
        """What the macro `_set_comment` wrote on each."""
        return [self._comment(relation.render()) for relation in relations]

    def _comment(self, table: str) -> str | None:
        try:
            properties = self._spark.sql(f"show tblproperties {table}").collect()
        except AnalysisException:
            return None
        return next((row.value for row in properties if row.key == "adlift.comment"), None)
