"""What a log study takes from adlift_users."""

from adlift.inputs.attributes import arrays, as_features, as_segments, described
from adlift.inputs.columns import Input, key_of
from adlift.inputs.opening import ELIGIBLE, HELD_OUT, names_in
from adlift.inputs.people import People, required
from adlift.inputs.readings import read_columns
from adlift.mistakes import MistakeError
from adlift.settings import LogStudy
from adlift.settings.values import check_limit
from adlift.warehouse import Row


class UserAttributes:
    def __init__(self, opened: Input, study: LogStudy) -> None:
        self._opened, self._study = opened, study
        id_keys = {"user_id", key_of(required(opened, "user_id").origin or "")}
        assigning = names_in("\n".join(study.holdouts.values()))
        features = opened.matching("features", study.features, id_keys | assigning)
        check_limit(study.place, "features", len(features))
        segments = opened.matching("segments", study.segments, id_keys)
        for column in features + segments:
            if column.key in id_keys:
                problem = f'"{column.name}" is the user id, and cannot be a feature or a segment'
                raise MistakeError(study.place, problem)
        readings = read_columns(opened, features)
        self._uses = as_features(opened, [readings[column.key] for column in features])
        self._uses += as_segments(opened, segments)

    def columns(self, study_id: int) -> list[Row]:
        return described(self._opened, self._uses, study_id)

    def select(self, study_id: int, people: People) -> str:
        """Its part of adlift_stg_log_attributes."""
        is_eligible = ELIGIBLE if self._study.eligible else "true"
        held_out = [HELD_OUT.format(slot + 1) for slot in range(len(self._study.holdouts))]
        selected = f"""
            {is_eligible} as is_eligible,
            {self._opened.sql.array(held_out, "boolean")} as holdouts,
            {arrays(self._opened, self._uses)}
        """
        return f"""
            select
                {study_id} as study_id, user_key, is_eligible, holdouts, numbers, labels, segments
            from ({people.keyed(self._opened, selected)}) as listed
        """
