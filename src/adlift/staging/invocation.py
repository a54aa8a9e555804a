"""What dbt was asked to do, as adlift_stg_vars hands it over."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from adlift.mistakes import MistakeError, suggestion
from adlift.settings import Settings, read_settings
from adlift.settings.demo import demo_vars
from adlift.settings.values import as_list


def refuse_unknown_vars(place: str, names: Iterable[str]) -> None:
    for name in names:
        if name not in Settings.model_fields:
            problem = f'unknown var "{name}"{suggestion(name, Settings.model_fields)}'
            raise MistakeError(place, problem)


@dataclass(frozen=True)
class Invocation:
    variables: dict[str, Any]
    relations: dict[str, str]
    """The SQL of each source and ref that the vars name."""
    home: str
    """Where adlift_lift is, in the target in which the run began."""
    run_id: str
    run_at: str
    is_demo: bool
    is_empty: bool
    is_sampled: bool

    @cached_property
    def given(self) -> dict[str, Any]:
        return self.variables | (demo_vars() if self.is_demo else {})

    @cached_property
    def settings(self) -> Settings:
        refuse_unknown_vars("--vars", self.variables)
        return read_settings(self.given)

    @cached_property
    def given_studies(self) -> dict[str, dict[str, Any]]:
        """As the user wrote them, by name."""
        given = as_list(self.given["adlift_studies"]) if self.settings.listed else []
        return {study.name: keys for study, keys in zip(self.settings.listed, given, strict=True)}

    @cached_property
    def study_ids(self) -> dict[str, int]:
        """Each study's first comparison, whichever studies this run refreshes."""
        ids, count = {}, 1
        for study in self.settings.listed:
            ids[study.name] = count
            count += study.most_comparisons
        return ids

    @property
    def kept(self) -> list[str]:
        """The studies whose published rows stay as they are."""
        refreshed = {study.name for study in self.settings.refreshed}
        return [name for name in self.study_ids if name not in refreshed]

    @property
    def mode(self) -> str:
        """What publishing does. A trial on no rows or some is never published."""
        if self.is_empty or self.is_sampled:
            return "trial"
        if self.is_demo:
            return "demo"
        return "idle" if self.settings.adlift_studies is None else "real"
