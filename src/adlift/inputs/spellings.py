"""The ways in which text spells a number, a flag or a time, and how often each occurs."""

from dataclasses import dataclass

from adlift.inputs.columns import Column, Input
from adlift.warehouse import Dialect, Row

TRUE, FALSE = ["true", "t", "yes", "y", "on"], ["false", "f", "no", "n", "off"]
MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "\\n"]
MISSING += ["inf", "-inf", "infinity", "-infinity"]
POINTS, COMMAS, UNCLEAR = ("plain", "point"), ("comma",), ("unclear_comma", "unclear_point")
NUMBERS = ("whole", "zero_padded", "formatted", *POINTS, *COMMAS, *UNCLEAR)
RARE_CELLS = 5

_CURRENCIES = "$€£¥"
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY, _YEAR = "(0?[1-9]|[12][0-9]|3[01])", "(19|20)[0-9]{2}"
_DATES = [
    f"{_YEAR}[-/.]{_DAY}[-/.]{_DAY}",
    f"{_DAY}[-/.]{_DAY}[-/.]{_YEAR}",
    f"{_DAY}/{_DAY}/[0-9]{{2}}",
    f"({_DAY}[-/. ]+{_MONTH}|{_MONTH}[-/. ]+{_DAY})[-/., ]+({_YEAR}|[0-9]{{2}})",
]
_TIME = f"({'|'.join(_DATES)})([ t,].*)?"
# Such as the client ids of Google Analytics.
_BEYOND_DOUBLES = "[1-9][0-9.]{18,}"
_PLAIN = "-?(0[.][0-9]+|[0-9]+[.]([0-9]{1,2}|[0-9]{4,}))([eE][+-]?[0-9]+)?"


@dataclass(frozen=True)
class Tally:
    rows: list[Row]
    """One for each spelling and unit."""

    def only(self, *spellings: str) -> Tally:
        return Tally([row for row in self.rows if row["spelling"] in spellings])

    def without(self, *spellings: str) -> Tally:
        return Tally([row for row in self.rows if row["spelling"] not in spellings])

    def total(self, figure: str) -> int:
        return sum(int(row[figure]) for row in self.rows)

    def cells(self, *spellings: str) -> int:
        return (self.only(*spellings) if spellings else self).total("cells")

    @property
    def example(self) -> str | None:
        return min((row["example"] for row in self.rows), default=None)

    @property
    def common_example(self) -> str | None:
        """One that several rows share, and that is thus no user's id."""
        return min(filter(None, (row["common_example"] for row in self.rows)), default=None)


def tally(opened: Input, columns: list[Column]) -> list[Tally]:
    """Of each text column, from one scan."""
    if not columns:
        return []
    sql = opened.sql
    point, comma = (_is_number(sql, _bare(sql, "text"), mark) for mark in ".,")
    rows = opened.look(f"""
        with cells as (select {sql.explode([each.sql for each in columns])} from {opened.source}),
        distinct_values as (
            select slot, text, count(*) as cells from cells where text is not null
            group by slot, text
        ),
        spelled as (
            select *, case
                when {sql.matches("text", "-?(0|[1-9][0-9]{0,17})")} then 'whole'
                when {sql.matches("text", _PLAIN)} then 'plain'
                when {sql.matches("text", "[0-9]+")} then 'zero_padded'
                when lower(trim(text)) in ({sql.texts(MISSING)}) then 'missing'
                when {_flag(sql, "text")} is not null then 'flag'
                when {point} and {comma} then case
                    when text like '%,%' then 'unclear_comma'
                    when text like '%.%' then 'unclear_point'
                    else 'formatted'
                end
                when {point} then 'point'
                when {comma} then 'comma'
                when {sql.matches("lower(trim(text))", _TIME)} then 'time'
                else 'other'
            end as spelling
            from distinct_values
        )
        select
            slot,
            spelling,
            case
                when spelling in ('whole', 'plain', 'other', 'time') then ''
                else left({sql.without("text", f"[^{_CURRENCIES}%]")}, 1)
            end as unit,
            sum(cells) as cells,
            sum(case when cells < {RARE_CELLS} then cells else 0 end) as rare_cells,
            count(*) as levels,
            max(abs(try_cast(text as double))) > 1 as exceeds_one,
            max({sql.matches("text", _BEYOND_DOUBLES)}) as is_long,
            min(case when cells >= {RARE_CELLS} then text end) as common_example,
            min(text) as example
        from spelled
        group by 1, 2, 3
        order by 1, 2, 3
    """)
    return [Tally([row for row in rows if row["slot"] == slot]) for slot in range(len(columns))]


def number(opened: Input, column: Column, spelled: Tally, decimal_mark: str) -> str:
    sql, digits = opened.sql, f"cast({column.sql} as string)"
    is_plain = not spelled.without("whole", "zero_padded", "plain", "missing", "flag").rows
    if decimal_mark == "," or not is_plain:
        bare, thousands = _bare(sql, digits), "," if decimal_mark == "." else "."
        plain = f"replace(replace({bare}, '{thousands}', ''), ',', '.')"
        digits = f"case when {_is_number(sql, bare, decimal_mark)} then {plain} end"
    parsed = sql.finite(f"try_cast({digits} as double)")
    return f"coalesce({_flag(sql, column.sql)}, {parsed})" if spelled.cells("flag") else parsed


def _flag(sql: Dialect, text: str) -> str:
    word = f"lower(trim(cast({text} as string)))"
    return (
        f"(case when {word} in ({sql.texts(TRUE)}) then 1e0 "
        f"when {word} in ({sql.texts(FALSE)}) then 0e0 end)"
    )


def _bare(sql: Dialect, text: str) -> str:
    """Without currency signs and spacing; (5) is -5, and 5% is 0.05."""
    bare = sql.without(text, f"[\\s\u00a0\u202f'\u2019{_CURRENCIES})]")
    return f"replace(translate({bare}, '(\u2212', '--'), '%', 'e-2')"


def _is_number(sql: Dialect, bare: str, decimal_mark: str) -> str:
    thousands = "," if decimal_mark == "." else "."
    whole = f"([0-9]+|[1-9][0-9]{{0,2}}([{thousands}][0-9]{{3}})+)"
    fraction = f"[{decimal_mark}][0-9]"
    return sql.matches(bare, f"[+-]?({whole}({fraction}*)?|{fraction}+)([eE][+-]?[0-9]+)?")
