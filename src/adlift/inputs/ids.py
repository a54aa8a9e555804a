"""Who a user is: ids as text, so that those of different types and spellings join."""

from dataclasses import dataclass

from adlift.inputs.columns import Column, Input
from adlift.inputs.spellings import MISSING
from adlift.mistakes import UnusableError
from adlift.warehouse import Dialect

# Past these, a float no longer holds every whole number.
_EXACT_BELOW = {"single": 2**24, "number": 2**53}
_ROUNDED = "[0-9]([.,][0-9]+)?[eE][+][0-9]{2}"
# UUIDs, hashes and mail addresses.
_CASELESS = "[0-9A-Fa-f-]{16,}|[^@ ]+@[^@ ]+"


def user_id(opened: Input, column: Column, ignored: list[str]) -> str:
    """NULL for a blank or a placeholder, in any letter case."""
    text = opened.text(column)
    if column.type == "text":
        # A column of whole numbers with a blank in it is often saved as 7.0.
        is_float = f"{text} like '%.0' and {opened.sql.matches(text, '[0-9]+[.]0')}"
        text = f"case when {is_float} then left({text}, length({text}) - 2) else {text} end"
    if column.type in _EXACT_BELOW:
        ignored = [*ignored, ""]
    if not ignored:
        return text
    placeholders = ", ".join(f"lower({opened.sql.text(each)})" for each in ignored)
    return f"(case when lower({text}) not in ({placeholders}) then {text} end)"


def event_id(opened: Input, column: Column) -> str:
    """NULL also where it is rounded, since it would then merge different events."""
    text = user_id(opened, column, [])
    if column.type not in ("text", *_EXACT_BELOW):
        return text
    is_blank = f"lower({text}) in ({opened.sql.texts([*MISSING, '(not set)'])})"
    return f"case when {is_blank} or {_is_rounded(opened, column)} then null else {text} end"


def _is_rounded(opened: Input, column: Column) -> str:
    if column.type in _EXACT_BELOW:
        return f"abs({opened.sql.finite(column.sql)}) > {_EXACT_BELOW[column.type]}"
    text = opened.text(column)
    return f"({text} like '%+%' and {opened.sql.matches(text, _ROUNDED)})"


@dataclass(frozen=True)
class LetterCase:
    has_capitals: bool = False
    is_mixed: bool = False
    """Some ids have capitals and small letters, so that case may tell users apart."""

    def __or__(self, other: LetterCase) -> LetterCase:
        return LetterCase(self.has_capitals or other.has_capitals, self.is_mixed or other.is_mixed)

    def key(self, sql: Dialect, user: str) -> str:
        """The hash on which all spellings of an id join."""
        if self.is_mixed:
            user = f"case when {sql.matches(user, _CASELESS)} then lower({user}) else {user} end"
        elif self.has_capitals:
            user = f"lower({user})"
        return sql.hash([user])


def examine(opened: Input, column: Column, ignored: list[str]) -> LetterCase:
    """Raises if the ids have lost digits."""
    if column.type in _EXACT_BELOW:
        has_capitals = has_small = "false"
    elif column.type == "text":
        text = user_id(opened, column, ignored)
        has_capitals, has_small = f"{text} <> lower({text})", f"{text} <> upper({text})"
    else:
        return LetterCase()
    (found,) = opened.look(f"""
        select
            count(*) filter (where {_is_rounded(opened, column)}) as rounded,
            count(*) filter (where {has_capitals}) as capitals,
            count(*) filter (where {has_capitals} and {has_small}) as mixed
        from {opened.source}
    """)
    if found["rounded"]:
        raise UnusableError(
            f'In {opened.place}, the column "{column.origin or column.name}" has lost digits: '
            f"{found['rounded']:,} of its ids went through a floating-point number, and no longer "
            "say whose rows they are; export it again as text or as whole numbers."
        )
    return LetterCase(found["capitals"] > 0, found["mixed"] > 0)


def cluster(sql: Dialect, seed: int, user: list[str]) -> str:
    """The hash that places a user of a table in a fold and a chunk."""
    return sql.hash([sql.text(f"seed {seed}"), *user])
