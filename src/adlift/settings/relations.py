"""Where an input is, and how to read it."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, WrapValidator, model_validator

from adlift.settings.values import Flag, Keys, Name, Names, Sql, Text, Zone, as_name, whole_number

_NAMINGS = [{"path"}, {"source", "table"}, {"package", "ref"}, {"ref"}]


class Csv(Keys):
    """Settles what a text file leaves ambiguous."""

    delim: Text | None = None
    quote: Text | None = None
    escape: Text | None = None
    skip: Annotated[int, Field(ge=0, le=10_000), whole_number(0, 10_000)] | None = None
    """Lines above the header."""
    encoding: Text = "utf-8"
    decimal_separator: Literal[".", ","] | None = None
    dateformat: Text | None = None
    """Such as %d/%m/%Y."""
    timestampformat: Text | None = None
    names: Names | None = None
    """The columns of a file that has no header."""


class Expression(Keys):
    sql: Sql


def _column_or_sql(value: Any, _: Any) -> str | Expression:
    if value is None:
        raise ValueError("name a column, or give {sql: ...}")
    return Expression.model_validate(value) if isinstance(value, dict | list) else as_name(value)


class Relation(Keys):
    path: Text | None = None
    """A file, or a pattern of files: Parquet, CSV, JSON lines or .xlsx."""
    source: Text | None = None
    """With `table`: a dbt source."""
    table: Text | None = None
    package: Text | None = None
    ref: Text | None = None
    """With `package`: a dbt model or seed."""
    where: Sql | None = None
    """A SQL condition on its rows."""
    columns: dict[Name, Annotated[str | Expression, WrapValidator(_column_or_sql)]] = {}
    """Names of your choice, each for a column or for {sql: ...}."""
    csv: Csv | None = None
    sheet: Name | None = None
    """Of a workbook. By default, the one that has the columns."""
    timezone: Zone | None = None
    """How to read its times that carry no zone."""

    @model_validator(mode="after")
    def _is_named_once(self) -> Self:
        if self.model_fields_set & {"path", "source", "table", "package", "ref"} not in _NAMINGS:
            raise ValueError(
                "write {path: file}, {source: name, table: name} or {package: name, ref: name}"
            )
        return self

    @property
    def rows(self) -> tuple[str | None, ...]:
        """Equal for two relations that read the same rows."""
        return self.path, self.dbt_name, self.where

    @property
    def dbt_name(self) -> str:
        """As adlift_stg_vars lists the sources and refs."""
        parts = (self.source, self.table, self.package, self.ref)
        return ".".join(part or "" for part in parts)


class UserList(Relation):
    complete: Flag | None = None
    """Whether it lists everyone who could have been reached, as they stood before the campaign."""
