"""What is wrong with the settings or an input, in a sentence for the user."""

from collections.abc import Iterable
from difflib import get_close_matches


class MistakeError(Exception):
    """Stops the run before any result is replaced. `place` is such as 'study "spring"'."""

    def __init__(self, place: str, problem: str) -> None:
        super().__init__(f"{place}: {problem}{'' if problem.endswith('?') else '.'}")


class UnusableError(Exception):
    """Makes the studies that read an input not estimable. It is published, so it quotes no id."""


def suggestion(wrong: object, names: Iterable[str]) -> str:
    """The end of a sentence that offers the valid name nearest to a wrong one."""
    by_lower = {name.lower(): name for name in sorted(names)}
    nearest = get_close_matches(str(wrong).lower(), by_lower, n=1, cutoff=0)
    return f'; did you mean "{by_lower[nearest[0]]}"?' if nearest else ""
