"""A private folder for users' rows, which is gone when the command ends, however it ends."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

PREFIX = "adlift-run-"
# Its input ends when this process does, even by SIGKILL.
_SWEEPER = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"
_SECONDS_TO_LOCK = 60


@contextmanager
def scratch_folder() -> Iterator[Path]:
    _remove_abandoned()
    folder = Path(tempfile.mkdtemp(prefix=PREFIX))
    sweeper = [sys.executable, "-I", "-S", "-c", _SWEEPER, str(folder)]
    with (
        subprocess.Popen(sweeper, stdin=subprocess.PIPE, start_new_session=True),
        FileLock(folder / "lock"),
    ):
        yield folder


def _remove_abandoned() -> None:
    """After a power cut, or a kill of the sweeper too."""
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        # A lock that is held raises an OSError, as does another user's folder.
        with suppress(OSError):
            is_old = time.time() - folder.stat().st_mtime > _SECONDS_TO_LOCK
            if is_old and not folder.is_symlink():
                with FileLock(folder / "lock", blocking=False):
                    shutil.rmtree(folder)
