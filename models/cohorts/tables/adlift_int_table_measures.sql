-- One row for each comparison and outcome of the table studies.
-- Key: comparison_id, measure.
with outcomes as (
    select
        study_id,
        name as outcome,
        role,
        cast(row_number() over (partition by study_id order by role = 'reach' asc, role desc, slot asc) as integer) as measure
    from {{ ref('adlift', 'adlift_stg_columns') }}
    where role in ('outcome', 'null_outcome', 'reach')
),

tallied as (
    select
        settings.comparison_id,
        outcomes.measure,
        outcomes.outcome,
        outcomes.role,
        max(revenues.slot) is not null as is_revenue,
        coalesce(sum(tallies.non_flags), 0) = 0 as is_flag,
        sum(tallies.blanks) filter (where tallies.arm_number in (0, settings.arm_number)) as blanks,
        sum(tallies.converters) filter (where tallies.arm_number = settings.arm_number) as exposed_converters,
        sum(tallies.converters) filter (where tallies.arm_number = 0) as control_converters
    from {{ ref('adlift', 'adlift_stg_comparisons') }} as settings
    inner join outcomes on settings.study_id = outcomes.study_id
    left join {{ ref('adlift', 'adlift_int_table_tallies') }} as tallies
        on settings.study_id = tallies.study_id and outcomes.measure = tallies.measure and tallies.rule = 0
    left join {{ ref('adlift', 'adlift_stg_columns') }} as revenues
        on settings.study_id = revenues.study_id and outcomes.outcome = revenues.name and revenues.role = 'revenue'
    group by settings.comparison_id, outcomes.measure, outcomes.outcome, outcomes.role
)

select
    comparison_id,
    measure,
    outcome,
    exposed_converters,
    is_revenue as is_money,
    role = 'null_outcome' as is_null_outcome,
    case when role = 'reach' then 'reached' when is_flag and not is_revenue then 'converters' else 'value' end as metric,
    case when is_flag then 'binary' else 'numeric' end as family,
    {{ adlift._information('exposed_converters', 'control_converters') }} as information,
    -- A blank may mean zero or unknown. Either guess could turn the result around.
    case when blanks > 0 then {{ adlift._facts(problem="'blank_outcome'", outcome='outcome', users='blanks') }} end as problem
from tallied
