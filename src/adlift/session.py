"""The one place where the library meets a running dbt."""

import ctypes
import platform
from typing import Any

import pyarrow as pa
from dbt.adapters.events.logging import AdapterLogger
from threadpoolctl import threadpool_limits

from adlift.warehouse import Warehouse, warehouse_of


def connect(session: Any) -> Warehouse:
    # The stages run folds side by side. Threads within BLAS would only fight them for the cores,
    # and make rounding depend on the machine.
    threadpool_limits(1, "blas")
    _return_freed_memory()
    return warehouse_of(session, AdapterLogger("adlift").info)


def _return_freed_memory() -> None:
    """Arrow, and under glibc each thread, would hoard what the last stage freed."""
    pa.set_memory_pool(pa.system_memory_pool())
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
