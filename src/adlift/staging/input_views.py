"""The inputs, as views with fixed columns, and a table of how each column was read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from adlift.inputs.columns import Column, Input
from adlift.inputs.logs import LOGS, EventLog
from adlift.inputs.lookout import Lookout
from adlift.inputs.opening import open_input
from adlift.inputs.people import People
from adlift.inputs.portfolios import Portfolio, find_portfolio
from adlift.inputs.tables import StudyTable
from adlift.inputs.user_lists import UserAttributes
from adlift.mistakes import MistakeError, UnusableError
from adlift.settings import LogStudy, Study, TableStudy
from adlift.staging.invocation import Invocation
from adlift.staging.settings_tables import settings_tables, types
from adlift.warehouse import Row

_ATTRIBUTES = {"numbers": "double[]", "labels": "string[]", "segments": "string[]"}
# In the order in which the inputs' selects list them.
VIEWS = {
    "adlift_stg_table_rows": types(integer="study_id arm_number rule", bigint="row_key")
    | types(boolean="may_repeat_users", bigint="cluster_id unit_id", double="draw")
    | types(string="user_id item other_exposure", double="supplied_propensity click")
    | types(boolean="is_converter")
    | _ATTRIBUTES
    | {"outcomes": "double[]", "clicks": "boolean[]"},
    "adlift_stg_log_lines": types(string="log_name user_id", bigint="user_key")
    | types(string="event_name event_id", bigint="event_at", boolean="is_date", double="amount")
    | types(boolean="clicked", string="unreadable_time", date="event_day", bigint="midnight_after"),
    "adlift_stg_log_listed": types(string="user_id", bigint="user_key"),
    "adlift_stg_log_attributes": types(integer="study_id", bigint="user_key")
    | {"is_eligible": "boolean", "holdouts": "boolean[]"}
    | _ATTRIBUTES,
}
COLUMNS = types(
    integer="study_id slot",
    string="input role name origin stored_as read_as example common_example",
    bigint="levels unreadable",
    double="rare_share",
)


class InputViews:
    def __init__(self, lookout: Lookout, run: Invocation) -> None:
        self.problems: dict[str, str] = {}
        """Why a study's inputs cannot be used, by its name."""
        self.portfolios: dict[str, Portfolio] = {}
        """By the study's name."""
        self._lookout, self._run = lookout, run
        self._selects: dict[str, list[str]] = defaultdict(list)
        self._columns: list[Row] = []
        for study in run.settings.refreshed:
            if isinstance(study, TableStudy):
                self._add_table(study)
        if studies := run.settings.log_studies:
            with self._stopping_only(studies):
                self._add_logs(studies)

    def plans(self) -> dict[str, str]:
        sql = self._lookout.dialect
        views = {
            name: "\nunion all\n".join([sql.no_rows(columns), *self._selects[name]])
            for name, columns in VIEWS.items()
        }
        views["adlift_stg_columns"] = sql.rows(COLUMNS, self._columns)
        return views | settings_tables(sql, self._run, self.problems, self.portfolios)

    @contextmanager
    def _stopping_only(self, studies: Sequence[Study]) -> Iterator[None]:
        try:
            yield
        except UnusableError as error:
            self._lookout.warehouse.report(str(error))
            self.problems |= {study.name: str(error) for study in studies}

    def _add_table(self, study: TableStudy) -> None:
        study_id = self._run.study_ids[study.name]
        with self._stopping_only([study]):
            table = StudyTable(self._lookout, study, self._run.settings.adlift_ignore_ids)
            selects = [table.newcomers(study_id)] if study.score else []
            for is_experiment in [False, True] if study.holdout else [False]:
                selects.append(table.select(study_id + is_experiment, is_experiment))
                self._columns += table.columns(study_id + is_experiment, is_experiment)
            self._selects["adlift_stg_table_rows"] += selects
        if study.name in self.problems:
            # Its outcomes still get their rows in the results, with the reason.
            self._columns += [
                {"input": study.place, "study_id": study_id, "role": "outcome"}
                | {"slot": slot, "name": name}
                for slot, name in enumerate(study.outcomes, 1)
            ]

    def _add_logs(self, studies: list[LogStudy]) -> None:
        settings = self._run.settings
        logs = {name: self._open(name, ["event_at"]) for name in LOGS if settings.relation(name)}
        users = [self._open("users")] if settings.adlift_users else []
        identities = self._open("identities", ["person_id"]) if settings.adlift_identities else None
        people = People([*logs.values(), *users], identities, settings.adlift_ignore_ids)

        lines = {}
        for name, opened in logs.items():
            click = _click_column(opened, studies) if name == "impressions" else None
            log = EventLog(name, opened, click, settings.adlift_timezone)
            lines[name] = log.select(people)
            self._columns += log.columns()
        self._selects["adlift_stg_log_lines"] += lines.values()
        for opened in users:
            listed = people.keyed(opened, "true as is_listed")
            select = f"select user_id, user_key from ({listed}) as listed"
            self._selects["adlift_stg_log_listed"].append(select)
        for study in studies:
            if study.kind == "portfolio":
                self.portfolios[study.name] = find_portfolio(
                    self._lookout, study, lines, settings.adlift_complete_through
                )
            if study.reads_user_list:
                with self._stopping_only([study]):
                    self._add_attributes(study, people)

    def _add_attributes(self, study: LogStudy, people: People) -> None:
        study_id = self._run.study_ids[study.name]
        attributes = UserAttributes(self._open("users", study=study), study)
        self._selects["adlift_stg_log_attributes"].append(attributes.select(study_id, people))
        self._columns += attributes.columns(study_id)

    def _open(self, name: str, expected: Sequence[str] = (), study: Study | None = None) -> Input:
        settings = self._run.settings
        relation = settings.relation(name)
        assert relation
        has_zone = "adlift_timezone" in settings.model_fields_set
        return open_input(
            self._lookout,
            f"{study.place}, adlift_{name}" if study else f"adlift_{name}",
            relation,
            ["user_id", *expected],
            settings.adlift_timezone if has_zone else None,
            study.eligible if study else None,
            [*study.holdouts.values()] if study else [],
        )


def _click_column(impressions: Input, studies: list[LogStudy]) -> Column | None:
    found = None
    for study in studies:
        if study.click is not None:
            column = replace(impressions, place=study.place).column("click", study.click)
            if found and found.key != column.key:
                raise MistakeError(
                    study.place,
                    f'click names "{study.click}", but all log studies must name the same column '
                    "of adlift_impressions",
                )
            found = column
    return found
