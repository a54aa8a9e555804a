-- One row for each table study, arm (0 is the control), rule (0 is none) and outcome, counted over all rows.
-- Key: study_id, arm_number, rule, measure.
-- depends_on: {{ ref('adlift', 'adlift_stg_plans') }}
with cells as (
    select
        study_id,
        arm_number,
        rule,
        other_exposure,
        supplied_propensity,
        click,
        is_converter,
        {{ adlift._explode('outcomes', 'measure', 'outcome') }}
    from {{ ref('adlift', 'adlift_stg_table_rows') }}
)

select
    study_id,
    arm_number,
    rule,
    measure,
    count(*) as units,
    -- It is published, so only a value that many rows share, which is no user's id.
    case when min(other_exposure) = max(other_exposure) and count(other_exposure) >= 5 then min(other_exposure) end as example_exposure,
    count(*) filter (where supplied_propensity between 0 and 1) as good_propensities,
    count(*) filter (where coalesce(click in (0, 1), arm_number = 0)) as good_clicks,
    count(*) filter (where is_converter) as converters_to_any,
    count(*) filter (where outcome <> 0) as converters,
    count(*) filter (where outcome not in (0, 1)) as non_flags,
    count(*) - count(outcome) as blanks
from cells
group by study_id, arm_number, rule, measure
