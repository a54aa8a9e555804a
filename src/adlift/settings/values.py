"""The types of settings, read as leniently as people type YAML."""

import datetime as dt
import math
import re
import unicodedata
from collections.abc import Callable
from typing import Annotated, Any
from zoneinfo import available_timezones

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    WithJsonSchema,
    WrapValidator,
    model_validator,
)
from pydantic_core import PydanticCustomError

from adlift.mistakes import MistakeError, suggestion

LIMITS = {
    "studies": 500,
    "arms": 50,
    "outcomes": 50,
    "features": 2_000,
    "placements": 5_000,
    "levels": 100_000,
}
_BLANKS = [("where", ""), ("eligible", ""), ("holdout", ""), ("adlift_timezone", "")]
_SCALAR = {"type": ["string", "number", "boolean"]}
ONE_OR_MANY = WithJsonSchema({"anyOf": [_SCALAR, {"type": "array", "items": _SCALAR}]})


def check_limit(place: str, what: str, count: int) -> None:
    if count > LIMITS[what]:
        raise MistakeError(place, f"{count:,} {what} are more than the limit of {LIMITS[what]:,}")


class Keys(BaseModel):
    """A mapping of settings. A key set to null counts as left out."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        known = list(cls.model_fields)
        if not isinstance(given, dict):
            raise ValueError(f'expected keys such as {", ".join(known[:3])}, but found "{given}"')
        for key in given:
            if key not in known:
                raise ValueError(f'unknown key "{key}"{suggestion(key, known)}')
        return {
            key: value
            for key, value in given.items()
            if value is not None and (key, value) not in _BLANKS
        }


def expecting(what: str, takes_booleans: bool = False) -> WrapValidator:
    """Replaces pydantic's words for a wrong value with "<key> must be <what>"."""

    def validate(value: Any, handler: Callable[[Any], Any]) -> Any:
        try:
            if takes_booleans or not isinstance(value, bool):
                return handler(value)
        except ValueError:
            pass
        problem = f'must be {what}, not "{value}"'
        raise PydanticCustomError("of_key", "{problem}", {"problem": problem})

    return WrapValidator(validate)


def whole_number(least: int, most: int) -> WrapValidator:
    return expecting(f"a whole number from {least} to {most}")


def as_list(value: Any) -> list[Any]:
    """YAML lets people leave the brackets off a list of one."""
    return value if isinstance(value, list) else [value]


def as_name(value: Any) -> str:
    """YAML turns a name such as 2026 into a number."""
    if value is None or isinstance(value, list | dict):
        raise ValueError
    return unicodedata.normalize("NFC", str(value))


def _as_names(value: Any) -> list[str]:
    return list(dict.fromkeys(map(as_name, as_list(value))))


def _only_name(value: Any) -> str:
    (name,) = _as_names(value)
    return name


def _as_labels(value: Any) -> list[Any]:
    return [
        each if isinstance(each, int | float) and math.isfinite(each) else as_name(each)
        for each in as_list(value)
    ]


def as_day(value: Any) -> dt.date:
    day = re.sub(r"[ T]00:00(:00)?$", "", str(value).strip())
    return dt.datetime.strptime(day, "%Y-%m-%d").date()


def _known_zone(zone: str) -> str:
    if zone != "UTC" and zone not in (zones := available_timezones() - {"localtime", "Factory"}):
        problem = f'names "{zone}", but there is no such zone{suggestion(zone, zones)}'
        raise PydanticCustomError("of_key", "{problem}", {"problem": problem})
    return zone


Name = Annotated[
    str, BeforeValidator(_only_name), expecting("one name", True), WithJsonSchema(_SCALAR)
]
Names = Annotated[
    list[str], BeforeValidator(_as_names), expecting("plain names", True), ONE_OR_MANY
]
Label = bool | int | float | str
Labels = Annotated[
    list[Label], BeforeValidator(_as_labels), expecting("plain labels", True), ONE_OR_MANY
]
Text = Annotated[str, expecting("text")]
Sql = Annotated[str, BeforeValidator(str)]
Flag = Annotated[bool, expecting("true or false", True)]
Amount = Annotated[float, Field(ge=0, lt=1e150)]
Share = Annotated[float, Field(gt=0, lt=1)]
Margin = Annotated[float, Field(gt=0, le=1), expecting("a share of revenue such as 0.3")]
Currency = Annotated[
    str,
    Field(pattern="^[A-Za-z]{3}$"),
    AfterValidator(str.upper),
    expecting("a code of three letters such as USD"),
]
Days = Annotated[int, Field(ge=1, le=3650), whole_number(1, 3650)]
Day = Annotated[
    dt.date, BeforeValidator(as_day), expecting("a day of the calendar written as 2026-03-01")
]
Zone = Annotated[Text, AfterValidator(_known_zone)]
