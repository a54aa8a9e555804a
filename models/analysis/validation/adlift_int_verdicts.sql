-- One row for each comparison and measure: whether to believe it, why, and what a warning withholds.
{% set checks = adlift._checks() %}

with troubles as (
    select
        measures.comparison_id,
        measures.measure,
        checks.status,
        checks.message,
        count(*) over (partition by measures.comparison_id, measures.measure) - 1 as others,
        {% for part in ['totals', 'money'] %}
            bool_or(checks.check_name in {{ adlift._checks_that('withholds', part) }}) over (partition by measures.comparison_id, measures.measure)
                as withholds_{{ part }},
        {% endfor %}
        row_number() over (
            partition by measures.comparison_id, measures.measure
            order by
                {{ adlift._severity('checks.status') }} desc,
                checks.status = 'warn' and checks.check_name in {{ adlift._checks_that('is_slight') }} asc,
                case checks.check_name
                    {% for check in checks %}
                        when '{{ check }}' then {{ loop.index }}
                    {% endfor %}
                end asc nulls last,
                checks.check_name asc,
                round(abs(checks.value - checks.threshold), 9) desc,
                checks.subject asc
        ) as place
    from {{ ref('adlift', 'adlift_int_measures') }} as measures
    inner join {{ ref('adlift', 'adlift_int_checks') }} as checks
        on measures.comparison_id = checks.comparison_id and measures.measure = coalesce(checks.measure, measures.measure)
    where checks.status in ('warn', 'fail')
),

adjusted as (
    select distinct comparison_id from {{ ref('adlift', 'adlift_int_checks') }}
    where check_name = 'balance' and value is not null
)

select
    measures.comparison_id,
    measures.measure,
    case
        when coalesce(comparisons.problem, measures.problem) is not null then 'not_estimable'
        else coalesce(troubles.status, 'pass')
    end as verdict,
    coalesce(
        comparisons.problem,
        measures.problem,
        troubles.message || case when troubles.others > 0 then concat_ws('', ' adlift_checks lists ', troubles.others, ' more.') else '' end,
        case
            when adjusted.comparison_id is null and not comparisons.has_propensity
                then 'No check objects, but there is no feature to adjust for, so the figures hold only if exposure was randomized.'
            else 'Every check that could be evaluated passes.'
        end
    ) as reason,
    coalesce(troubles.withholds_totals, false) as withholds_totals,
    coalesce(troubles.withholds_money, false) as withholds_money
from {{ ref('adlift', 'adlift_int_measures') }} as measures
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on measures.comparison_id = comparisons.comparison_id
left join troubles on measures.comparison_id = troubles.comparison_id and measures.measure = troubles.measure and troubles.place = 1
left join adjusted on measures.comparison_id = adjusted.comparison_id
