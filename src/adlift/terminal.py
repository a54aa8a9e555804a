"""What the command prints, and how it gives up."""

import os
import sys
from typing import TextIO


class CommandError(Exception):
    """Why the command cannot go on, in a sentence for the user, without its full stop."""


def one_line(error: object) -> str:
    return " ".join(str(getattr(error, "msg", None) or error).split()).rstrip(".")


def show(text: str) -> None:
    """What the user asked for."""
    write(sys.stdout, text + "\n")


def tell(text: str) -> None:
    """Progress, which stays out of a pipe."""
    write(sys.stderr, text + "\n")


def write(stream: TextIO, text: str) -> None:
    """A reader such as `head` may leave early. That must not stop a run halfway."""
    try:
        stream.write(text)
        stream.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
