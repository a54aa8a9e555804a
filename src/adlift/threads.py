"""Work side by side. NumPy, LightGBM and DuckDB all let go of the interpreter's lock."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import pyarrow as pa

# Each holds its own batch or sample in memory.
MOST_THREADS = 8


def side_by_side[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], most_threads: int = MOST_THREADS
) -> Iterator[Result]:
    """As `map`, with a thread for each core. It takes one item more than it can begin, so
    even with one thread the next item is made during the work."""
    threads = min(pa.cpu_count(), most_threads)
    begun: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            begun.append(pool.submit(work, item))
            if len(begun) > threads:
                yield begun.popleft().result()
        yield from (each.result() for each in begun)
