"""The one place where the library meets a running dbt."""

from typing import Any

from dbt.adapters.events.logging import AdapterLogger
from threadpoolctl import threadpool_limits

from adlift.warehouse import Warehouse, warehouse_of


def connect(session: Any) -> Warehouse:
    # The stages run folds side by side. Threads within BLAS would only fight them for the cores,
    # and make rounding depend on the machine.
    threadpool_limits(1, "blas")
    return warehouse_of(session, AdapterLogger("adlift").info)
