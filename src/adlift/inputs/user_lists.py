"""What a log study takes from adlift_users."""

from adlift.inputs.attributes import arrays, as_features, as_segment, described
from adlift.inputs.columns import Input, key_of
from adlift.inputs.opening import ELIGIBLE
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
        features = opened.matching("features", study.features, id_keys)
        check_limit(study.place, "features", len(features))
        segments = opened.matching("segments", study.segments, id_keys)
        for column in features + segments:
            if column.key in id_keys:
                problem = f'"{column.name}" is the user id, and cannot be a feature or a segment'
                raise MistakeError(study.place, problem)
        readings = read_columns(opened, features)
        self._uses = as_features(opened, [readings[column.key] for column in features])
        self._uses += [as_segment(opened, column) for column in segments]

    def columns(self, study_id: int) -> list[Row]:
        return described(self._opened, self._uses, study_id)

    def select(self, study_id: int, people: People) -> str:
        """Its part of adlift_stg_log_attributes."""
        is_eligible = ELIGIBLE if self._study.eligible else "true"
        selected = f"{is_eligible} as is_eligible, {arrays(self._opened, self._uses)}"
        return f"""
            select {study_id} as comparison_id, user_key, is_eligible, numbers, labels, segments
            from ({people.keyed(self._opened, selected)}) as listed
        """
