"""Turns a study into its comparisons: its arms, and an experiment for each holdout."""

from dataclasses import dataclass, replace
from typing import Literal

from adlift.arms import ALL
from adlift.inputs.portfolios import Portfolio
from adlift.settings import LogStudy, Study, TableStudy
from adlift.settings.studies import Arm

Design = Literal["exposure", "impressions", "total", "experiment"]


@dataclass(frozen=True)
class Comparison:
    """adlift_stg_comparisons describes the fields."""

    study: Study
    comparison_id: int
    study_id: int
    design: Design
    arm: Arm
    arm_number: int
    placements: list[str]
    is_optional: bool = False
    holdout_slot: int | None = None
    tested_id: int | None = None


def comparisons_of(
    study: TableStudy | LogStudy, study_id: int, portfolio: Portfolio, is_unusable: bool
) -> list[Comparison]:
    slots = {arm: slot for slot, arm in enumerate(study.holdouts, 1)}
    arms = [
        replace(each, holdout_slot=slots.get(each.arm.name, slots.get(ALL)))
        for each in _arms(study, study_id, portfolio)
    ]
    tested = [each for each in arms if each.arm.name in slots and not is_unusable]
    return arms + [
        replace(
            each,
            comparison_id=comparison_id,
            # A table is read once more for its experiment, as if for another study.
            study_id=comparison_id if study.kind == "table" else study_id,
            design="experiment",
            tested_id=each.comparison_id,
        )
        for comparison_id, each in enumerate(tested, study_id + len(arms))
    ]


def _arms(study: TableStudy | LogStudy, study_id: int, portfolio: Portfolio) -> list[Comparison]:
    named = study.placement if isinstance(study, LogStudy) else []
    if study.kind != "portfolio":
        return [
            Comparison(study, study_id + number, study_id, "exposure", arm, number + 1, named)
            for number, arm in enumerate(study.arms)
        ]
    everything = [name for names in portfolio.values() for name in names]
    return [Comparison(study, study_id, study_id, "total", Arm(ALL), 0, everything)] + [
        Comparison(
            study,
            study_id + number,
            study_id,
            "impressions",
            Arm(arm, arm),
            number,
            names,
            is_optional=arm not in [*named, *study.holdouts],
        )
        for number, (arm, names) in enumerate(portfolio.items(), 1)
    ]
