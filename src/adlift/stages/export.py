"""Copy the published results to Parquet files, for tools that must not hold the database open."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from adlift.export_folder import new_run
from adlift.warehouse import Relation, Warehouse

SCHEMA = pa.schema({"result": pa.string(), "path": pa.string()})


def write(warehouse: Warehouse, publication: Relation) -> Relation:
    results = [row for row in warehouse.rows(publication) if row["export_folder"]]
    if not results:
        return warehouse.write([], SCHEMA)
    folder = Path(results[0]["export_folder"]).expanduser()
    with new_run(folder, results[0]["run_id"]) as run:
        for result in results:
            batches = warehouse.stream(result["relation"])
            with pq.ParquetWriter(run / f"{result['result']}.parquet", batches.schema) as writer:
                for batch in batches:
                    writer.write_batch(batch)
    latest = folder / "latest"
    warehouse.report(f"exported the results to {latest}")
    files = [{**row, "path": str(latest / f"{row['result']}.parquet")} for row in results]
    return warehouse.write(files, SCHEMA)
