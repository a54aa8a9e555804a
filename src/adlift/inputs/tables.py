"""A table study's rows, with the columns that all such studies share."""

from dataclasses import replace

from adlift.inputs import ids
from adlift.inputs.attributes import Use, arrays, as_features, as_segments, described
from adlift.inputs.columns import Column, Input, key_of
from adlift.inputs.lookout import Lookout
from adlift.inputs.newcomers import Newcomers
from adlift.inputs.opening import ELIGIBLE, HELD_OUT, names_in, open_input
from adlift.inputs.readings import Reading, read_columns
from adlift.mistakes import MistakeError
from adlift.settings import TableStudy
from adlift.settings.values import Label, check_limit
from adlift.warehouse import Row

REACHED = "(reached)"
"""The last outcome of an experiment: whether the user was exposed."""

_ROLES = ["user_id", "exposure", "outcomes", "null_outcomes", "click", "propensity"]


class StudyTable:
    def __init__(self, lookout: Lookout, study: TableStudy, ignored_ids: list[str]) -> None:
        self._study, self._ignored = study, ignored_ids
        roles = _roles(study)
        expected = [study.exposure, *study.outcomes]
        holdouts = [*study.holdouts.values()]
        opened = open_input(
            lookout, study.place, study.table, expected, None, study.eligible, holdouts
        )
        self._opened = opened
        self._named = {
            role: opened.column(role, name)
            for role in ("user_id", "exposure", "propensity", "item", "click")
            if (name := getattr(study, role)) is not None
        }
        items = [study.item] if study.item else []
        assigning = names_in("\n".join(holdouts))
        features = opened.matching("features", study.features + items, {*roles, *assigning})
        check_limit(study.place, "features", len(features))
        segments = opened.matching("segments", study.segments, roles)
        outcomes = [
            (role, opened.column(f"{role}s", name))
            for role in ("outcome", "null_outcome")
            for name in getattr(study, f"{role}s")
        ]
        measured = {role: self._named.get(role) for role in ("exposure", "propensity", "click")}
        numeric = [*outcomes, *((role, column) for role, column in measured.items() if column)]
        readings = read_columns(opened, [*features, *(column for _, column in numeric)])
        for role, column in numeric:
            if role != "exposure" or not study.exposed:
                _check_numeric(opened, roles[column.key], readings[column.key])
        if study.is_scored or study.score:
            ids.examine(opened, self._named["user_id"], ignored_ids)

        self._uses = [
            *as_features(
                opened, [readings[each.key] for each in features], self._named.get("item")
            ),
            *as_segments(opened, segments),
            *(
                Use(role, column.name, readings[column.key].number, column, readings[column.key])
                for role, column in numeric
            ),
        ]

    def columns(self, study_id: int, is_experiment: bool = False) -> list[Row]:
        uses = self._uses + [
            replace(use, role="revenue")
            for use in self._uses
            if use.role == "outcome" and use.name in (self._study.revenue or [])
        ]
        if not is_experiment:
            return described(self._opened, uses, study_id)
        uses = [use for use in uses if use.role != "segment"]
        uses.append(Use("reach", REACHED, "", self._named["exposure"]))
        return described(
            replace(self._opened, place=f"{self._opened.place}, holdout"), uses, study_id
        )

    def newcomers(self, study_id: int) -> str:
        """The part of adlift_stg_table_rows that holds the users of `score`."""
        features = [use for use in self._uses if use.role in ("number", "label")]
        listed = Newcomers(self._opened.lookout, self._study, features, self._ignored)
        return listed.select(study_id)

    def select(self, study_id: int, is_experiment: bool = False) -> str:
        """Its part of adlift_stg_table_rows. An experiment compares the holdout with the rest."""
        opened, sql = self._opened, self._opened.sql
        outcomes = self._sql("outcome", "null_outcome")
        arm, rule, uses = "adlift_arm", "adlift_rule", self._uses
        if is_experiment:
            outcomes.append("case when adlift_arm > 0 then 1e0 else 0e0 end")
            arm = f"case when {HELD_OUT.format(1)} then 0 else 1 end"
            # What the exposure column says came after the draw, so it may leave no one out.
            rule = "case when adlift_rule > 2 then 0 else adlift_rule end"
            uses = [use for use in uses if use.role != "segment"]
        (propensity,) = self._sql("propensity") or ["cast(null as double)"]
        (click,) = self._sql("click") or ["cast(null as double)"]
        has_items = "item" in self._named
        clicks = sql.array([f"coalesce({click} = 1, false)"] * len(outcomes), "boolean")
        unit_id = sql.hash(["adlift_cluster", "adlift_item"]) if has_items else "adlift_cluster"
        return f"""
            select
                {study_id} as study_id,
                {arm} as arm_number,
                {rule} as rule,
                {self._row_key(study_id)} as row_key,
                {has_items and "user_id" in self._named} as may_repeat_users,
                adlift_cluster as cluster_id,
                {unit_id} as unit_id,
                {sql.uniform(unit_id, "draw")} as draw,
                adlift_user as user_id,
                adlift_item as item,
                case when adlift_arm is null then {opened.label(self._named["exposure"])} end
                    as other_exposure,
                {propensity} as supplied_propensity,
                {click} as click,
                coalesce({" <> 0 or ".join(outcomes)} <> 0, false) as is_converter,
                {arrays(opened, uses)},
                {sql.array(outcomes, "double")} as outcomes,
                {clicks if "click" in self._named and not is_experiment else "null"} as clicks
            from (
                select *, {self._cluster()} as adlift_cluster from ({self._ruled()}) as ruled
            ) as clustered
        """

    def _sql(self, *roles: str) -> list[str]:
        return [use.sql for role in roles for use in self._uses if use.role == role]

    def _ruled(self) -> str:
        """`adlift_rule` is the step of adlift_int_table_attrition that leaves a row out, or 0."""
        opened, study, none = self._opened, self._study, self._opened.sql.text(None)
        user, item, exposure = (self._named.get(role) for role in ("user_id", "item", "exposure"))
        assert exposure
        arms = [(label, 0) for label in study.control or [False]]
        arms += [(arm.label, number) for number, arm in enumerate(study.arms, 1)]
        arm = " ".join(f"when {self._has(exposure, label)} then {number}" for label, number in arms)
        outcomes = [use.column for use in self._uses if use.role.endswith("outcome")]
        texts = [column for column in opened.columns.values() if column.type == "text"]
        is_bare = user and user.type == "integer" and not self._ignored
        return f"""
            select *, case
                {f"when {user.sql if is_bare else 'adlift_user'} is null then 1" if user else ""}
                {f"when not {ELIGIBLE} then 2" if study.eligible else ""}
                {f"when {HELD_OUT.format(1)} then 5" if study.holdout else ""}
                when adlift_arm is not null then 0
                {f"when {opened.label(exposure)} is not null then 4" if study.exposed else ""}
                else 3
            end as adlift_rule
            from (
                select
                    *,
                    {ids.user_id(opened, user, self._ignored) if user else none} as adlift_user,
                    {opened.label(item) if item else none} as adlift_item,
                    case {arm} end as adlift_arm
                from {opened.source}
                where {opened.has_any([exposure, user, *outcomes] if user else texts)}
            ) as labelled
        """

    def _has(self, exposure: Column, label: Label) -> str:
        """YAML turns No into false and 1 into a number, so those match every spelling of theirs."""
        if isinstance(label, str):
            wanted = self._opened.sql.text(label.strip())
            return f"lower({self._opened.label(exposure)}) = lower({wanted})"
        return f"{self._sql('exposure')[0]} = {float(label)}"

    def _row_key(self, study_id: int) -> str:
        """What no two rows may share. Whole numbers group faster than their text."""
        user = self._named.get("user_id")
        if user is None:
            return "cast(null as bigint)"
        key = user.sql if user.type == "integer" else "adlift_user"
        return self._opened.sql.hash(
            [self._opened.sql.text((study_id, self._study.seed)), key, "adlift_item"]
        )

    def _cluster(self) -> str:
        sql, user = self._opened.sql, ["adlift_user"]
        if "user_id" not in self._named:
            # By their values alone, identical rows would all share a fold. Numbering them in the
            # order of their outcomes keeps the result free of the rows' order.
            values = sql.hash(["adlift_arm", *self._sql("number", "label")])
            rest = ", ".join(self._sql("outcome", "null_outcome", "propensity", "click", "segment"))
            user = [
                values,
                f"row_number() over (partition by adlift_rule, {values} order by {rest})",
            ]
        return ids.cluster(sql, self._study.seed, user)


def _roles(study: TableStudy) -> dict[str, str]:
    """The setting that names each column which must not also be a feature or a segment."""
    roles: dict[str, str] = {}
    for role in [*_ROLES, "features", "segments"]:
        names = getattr(study, role) or []
        for name in [names] if isinstance(names, str) else names:
            earlier = roles.get(key_of(name))
            if earlier not in (None, "propensity") and (earlier, role) != ("outcomes", "click"):
                why = f"; {role} may describe users only as they were before the campaign"
                problem = f'"{name}" is named in both {earlier} and {role}'
                raise MistakeError(study.place, problem + ("" if role in _ROLES else why))
            if role in _ROLES:
                roles.setdefault(key_of(name), role)
    # A pattern must not pick a column that one of these was mapped from.
    for name, theirs in study.table.columns.items():
        if isinstance(theirs, str) and key_of(name) in roles:
            roles.setdefault(key_of(theirs), "columns")
    return roles


def _check_numeric(opened: Input, setting: str, reading: Reading) -> None:
    """A column without a single number or flag is a mistake. A few bad cells are not."""
    start = f'{setting} names "{reading.column.name}", which holds'
    if reading.kind == "time":
        raise opened.mistake(f'{start} dates; turn them into 0 and 1 in "columns"')
    if not reading.has_numbers and reading.kind == "label":
        remedy = 'turn them into numbers in "columns"'
        if setting == "exposure":
            remedy = 'say which is which with the keys "exposed" and "control"'
        raise opened.mistake(f'{start} labels such as "{reading.example}"; {remedy}')
