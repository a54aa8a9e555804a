"""A folder of exported runs, in which `latest` always leads to a whole one."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

# A reader that followed the link just before it moved still finds its files.
KEPT_RUNS = 3
# Nothing else in the folder is ever removed.
RUN_NAME = re.compile(r"\d{8}T\d{12}Z_[0-9a-f-]{36}")


@contextmanager
def new_run(folder: Path, run_id: str) -> Iterator[Path]:
    """An empty folder to fill. It becomes the latest run if the block ends well."""
    runs, latest = folder / "runs", folder / "latest"
    if latest.exists() and not latest.is_symlink():
        raise FileExistsError(f"adlift_export: {latest} is not adlift's link; move it away.")
    runs.mkdir(parents=True, exist_ok=True)
    unfinished, next_link = folder / ".adlift_unfinished", folder / ".adlift_next"
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir()
    try:
        yield unfinished
        for path in [*unfinished.iterdir(), unfinished]:
            _flush(path)
        run = unfinished.rename(runs / f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}Z_{run_id}")
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)

    next_link.unlink(missing_ok=True)
    next_link.symlink_to(run.relative_to(folder), target_is_directory=True)
    next_link.replace(latest)
    earlier = sorted(p for p in runs.iterdir() if RUN_NAME.fullmatch(p.name) and p != run)
    for old in earlier[: 1 - KEPT_RUNS]:
        shutil.rmtree(old)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
