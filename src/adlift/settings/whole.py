"""All the vars together, and the sentence for the first mistake in them."""

import datetime as dt
import re
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo

from pydantic import (
    BeforeValidator,
    Discriminator,
    Field,
    Tag,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import ErrorDetails

from adlift.checks.catalogue import THRESHOLDS
from adlift.mistakes import MistakeError, suggestion
from adlift.settings.relations import Relation, UserList
from adlift.settings.studies import LogStudy, TableStudy
from adlift.settings.values import (
    Amount,
    Flag,
    Keys,
    Names,
    Zone,
    as_day,
    as_list,
    check_limit,
    expecting,
)

Limit = Annotated[Amount | None, expecting("a number from 0 up, or null to turn it off")]
USER_LEVEL = ("user_scores", "attribution")
"""The results that list users, each exported only on request."""

_TABLE, _LOGS = "(table)", "(logs)"


class Limits(Keys):
    warn: Limit = None
    fail: Limit = None

    @model_validator(mode="wrap")
    @classmethod
    def _null_turns_off(cls, given: Any, handler: Any) -> Any:
        limits = handler(given)
        limits.model_fields_set.update(given)
        return limits


class Export(Keys):
    path: Annotated[str, Field(pattern=r"\S"), expecting("the path of a folder")]
    user_scores: Flag = False
    """Also export adlift_user_scores, which holds user ids."""
    attribution: Flag = False
    """Also export adlift_attribution, which holds user ids."""

    @model_validator(mode="after")
    def _is_local(self) -> Self:
        if "://" in self.path:
            raise ValueError(f'expected the path of a folder on this machine, not "{self.path}"')
        return self


def _as_export(given: Any) -> Any:
    return given if isinstance(given, dict) else {"path": given}


def _day_or_time(value: Any) -> dt.date:
    text = str(value).strip()
    if clock := re.fullmatch(r"(\S+?)[ T](\d\d:.*)", text):
        return dt.datetime.fromisoformat(f"{as_day(clock[1])} {clock[2]}")
    return as_day(text)


def _sort_of(given: Any) -> str:
    is_table = {"table", "exposure"} & set(given) or given.get("kind") == "table"
    return _TABLE if is_table else _LOGS


AnyStudy = Annotated[
    Annotated[TableStudy, Tag(_TABLE)] | Annotated[LogStudy, Tag(_LOGS)], Discriminator(_sort_of)
]


class Settings(Keys):
    """The vars of adlift."""

    adlift_studies: list[AnyStudy] | None = None
    adlift_only: Names | None = None
    """Names of the studies to refresh. The others keep their results."""
    adlift_export: (
        Annotated[Export, BeforeValidator(_as_export, json_schema_input_type=str | Export)] | None
    ) = None
    """A folder for Parquet copies of the results."""
    adlift_thresholds: Annotated[
        dict[str, Limits], Field(json_schema_extra={"propertyNames": {"enum": [*THRESHOLDS]}})
    ] = {}
    """When a check warns or fails."""
    adlift_ignore_ids: Names = []
    """Placeholder user ids."""
    adlift_users: UserList | None = None
    """user_id, then attributes from before the campaign."""
    adlift_activity: Relation | None = None
    """user_id, event_at, and optionally category."""
    adlift_impressions: Relation | None = None
    """user_id, event_at, placement, and optionally cost, clicked and event_id."""
    adlift_outcomes: Relation | None = None
    """user_id, event_at, outcome, and optionally value and event_id."""
    adlift_audiences: Relation | None = None
    """user_id, event_at, audience."""
    adlift_identities: Relation | None = None
    """user_id, person_id. In every log, a listed id is replaced by its person."""
    adlift_timezone: Zone = "UTC"
    """Where days begin, and how to read times that carry no zone."""
    adlift_complete_through: (
        Annotated[
            dt.datetime | dt.date,
            BeforeValidator(_day_or_time),
            expecting("a day or a time written as 2026-03-01 14:30"),
            WithJsonSchema({"type": "string"}),
        ]
        | None
    ) = None
    """Only windows that end by then count."""

    @property
    def listed(self) -> list[TableStudy | LogStudy]:
        return self.adlift_studies or []

    @property
    def refreshed(self) -> list[TableStudy | LogStudy]:
        only = self.adlift_only
        return [study for study in self.listed if only is None or study.name in only]

    @property
    def log_studies(self) -> list[LogStudy]:
        return [study for study in self.refreshed if isinstance(study, LogStudy)]

    def relation(self, name: str) -> Relation | None:
        relation: Relation | None = getattr(self, f"adlift_{name}")
        return relation

    def thresholds(self) -> dict[str, dict[str, float | None]]:
        changes = self.adlift_thresholds
        return {
            name: limits | (changes[name].model_dump(exclude_unset=True) if name in changes else {})
            for name, limits in THRESHOLDS.items()
        }

    def complete_through(self) -> int | None:
        """The last instant that the user vouches for, in microseconds. A day means all of it."""
        time = self.adlift_complete_through
        if time is None:
            return None
        if not isinstance(time, dt.datetime):
            time = dt.datetime.combine(time, dt.time.max)
        zoned = time.replace(tzinfo=time.tzinfo or ZoneInfo(self.adlift_timezone))
        return (zoned - dt.datetime.fromtimestamp(0, dt.UTC)) // dt.timedelta(microseconds=1)

    def needs(self, study: LogStudy) -> dict[str, str]:
        """The inputs that a study cannot do without, each with what it is for."""
        purposes = {
            "impressions": "the ads shown",
            "outcomes": (study.outcomes or study.null_outcomes) and "the conversions",
            "audiences": study.audience and "the entries into the audience",
            "users": study.reads_user_list and "features, segments, eligible and holdout",
            "activity": not self.adlift_users and "the users who were not exposed",
        }
        return {name: purpose for name, purpose in purposes.items() if isinstance(purpose, str)}

    @model_validator(mode="after")
    def _vars_agree(self) -> Self:
        names = [study.name for study in self.listed]
        for study in self.listed:
            if names.count(study.name) > 1:
                raise MistakeError(study.place, "two studies have this name")
        for name in self.adlift_only or []:
            if name not in names:
                problem = f'no study is named "{name}"{suggestion(name, names)}'
                raise MistakeError("adlift_only", problem)
        for name in self.adlift_thresholds:
            if name not in THRESHOLDS:
                problem = f'unknown key "{name}"{suggestion(name, THRESHOLDS)}'
                raise MistakeError("adlift_thresholds", problem)
        for log_study in self.log_studies:
            for name, purpose in self.needs(log_study).items():
                if not self.relation(name):
                    problem = f"the var adlift_{name} is required, for {purpose}"
                    raise MistakeError(log_study.place, problem)
        return self


def read_settings(given: dict[str, Any]) -> Settings:
    if given.get("adlift_studies") is not None:
        given = given | {"adlift_studies": _named(as_list(given["adlift_studies"]))}
    try:
        return Settings.model_validate(given)
    except ValidationError as error:
        raise _as_mistake(error.errors()[0], given) from None


def _named(studies: list[Any]) -> list[Any]:
    check_limit("adlift_studies", "studies", len(studies))
    for number, study in enumerate(studies, 1):
        if not isinstance(study, dict) or study.get("name") in (None, ""):
            raise MistakeError("adlift_studies", f'study number {number} needs a "name" key')
    return studies


def _as_mistake(error: ErrorDetails, given: dict[str, Any]) -> MistakeError:
    path = [str(part) for part in error["loc"] if part not in (_TABLE, _LOGS)]
    if path[:1] == ["adlift_studies"]:
        path[:2] = [f'study "{given["adlift_studies"][int(path[1])]["name"]}"']
    context = error.get("ctx", {})
    if error["type"] == "value_error":
        return MistakeError(", ".join(path) or "vars", str(context["error"]))
    key = path.pop()
    if error["type"] == "missing" and key == "kind":
        problem = 'give the key "table" for a table of users, or "kind" for event logs'
    elif error["type"] == "missing":
        problem = f'the key "{key}" is required'
    elif error["type"] == "literal_error":
        choices = re.findall("'(.*?)'", context["expected"])
        problem = f'{key} cannot be "{error["input"]}", only {", ".join(choices)}'
        problem += suggestion(error["input"], choices)
    elif error["type"] == "of_key":
        problem = f"{key} {error['msg']}"
    else:
        problem = f'{key} must map names to settings, and cannot be "{error["input"]}"'
    return MistakeError(", ".join(path) or "vars", problem)
