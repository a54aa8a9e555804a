"""The rows of adlift_int_portfolio_sums, kept on disk and read a batch of whole users at a time."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from adlift.warehouse.interface import whole_groups

PARTS = ("link", "forecast", "experiment")


@dataclass(frozen=True)
class Batch:
    """`user` numbers the batch's users from 0, and a link's `conversion` its conversions."""

    users: int
    links: pd.DataFrame
    forecasts: pd.DataFrame
    experiments: pd.DataFrame


class Sums:
    def __init__(self, file: IO[bytes]) -> None:
        self._stored = pa.ipc.open_file(file)

    def __len__(self) -> int:
        return int(self._stored.num_record_batches) // len(PARTS)

    def __getitem__(self, number: int) -> Batch:
        first = number * len(PARTS)
        parts = [self._stored.get_batch(first + each).to_pandas() for each in range(len(PARTS))]
        return Batch(1 + int(max(part["user"].to_numpy().max(initial=0) for part in parts)), *parts)

    def __iter__(self) -> Iterator[Batch]:
        return map(self.__getitem__, range(len(self)))


@contextmanager
def spooled(rows: pa.RecordBatchReader) -> Iterator[Sums]:
    """`rows` come in the order of their users. The file has no name, and goes with the process."""
    schema = _numbered(rows.schema.empty_table()).drop_columns("part").schema
    with tempfile.TemporaryFile() as file:
        with pa.ipc.new_file(file, schema) as writer:
            for users in whole_groups(rows, "cluster_id"):
                numbered = _numbered(users).to_batches()[0]
                for part in PARTS:
                    own = numbered.filter(pc.equal(numbered["part"], part))
                    writer.write_batch(own.drop_columns("part"))
        yield Sums(file)


def _numbered(rows: pa.Table) -> pa.Table:
    user = pd.factorize(rows["cluster_id"].to_numpy())[0]
    moment, moments = pd.factorize(rows["occurs_at"].to_numpy())
    conversion = pd.factorize(user * len(moments) + moment)[0]
    kept = rows.drop_columns(["study_id", "measure", "cluster_id", "occurs_at"])
    numbers = {"user": user.astype(np.int32), "conversion": conversion.astype(np.int32)}
    return pa.table(
        {**{name: kept[name] for name in kept.column_names}, **numbers}
    ).combine_chunks()
