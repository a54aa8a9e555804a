"""Lines of YAML with comments, in which any name stays text."""

import json
import re
import textwrap
from collections.abc import Iterable

import yaml

UNKNOWN = "CHOOSE_ONE"
"""Stands where there is no guess. A run stops at it."""
WIDTH, COMMENT_AT = 100, 44


def scalar(text: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z_][\w./-]*", text, re.ASCII) and yaml.safe_load(text) == text
    return text if is_plain else json.dumps(text, ensure_ascii=not text.isprintable())


def listed(names: Iterable[str]) -> str:
    return f"[{', '.join(map(scalar, names))}]"


def line(setting: str, comment: str = "") -> str:
    return f"{setting.ljust(COMMENT_AT)}  # {comment}" if comment else setting


def note(text: str, indent: int = 0) -> str:
    start = " " * indent + "# "
    return textwrap.fill(text, WIDTH, initial_indent=start, subsequent_indent=start)
