-- One row for each comparison, measure and counted unit. Estimators use `adjusted`, which in a table
-- study is the outcome as observed. Among first exposures in logs, a control's outcome is reweighted.
-- Key: comparison_id, measure, unit_id.
-- depends_on: {{ ref('adlift', 'adlift_int_propensities') }}
with observed as (
    select
        comparison_id,
        unit_id,
        cluster_id,
        draw,
        is_exposed,
        backscale,
        {{ adlift._explode('outcomes', 'measure', 'observed') }}
    from {{ ref('adlift', 'adlift_int_units') }}
    where is_counted
)

select
    observed.*,
    {% if adlift._is_needed('log') %}
        case
            when observed.is_exposed or comparisons.kind = 'table' or comparisons.design <> 'exposure' then observed.observed
            else coalesce(reweighted.adjusted, 0)
        end as adjusted
    {% else %}
        observed.observed as adjusted
    {% endif %}
from observed
inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
    on observed.comparison_id = measures.comparison_id and observed.measure = measures.measure
{% if adlift._is_needed('log') %}
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on observed.comparison_id = comparisons.comparison_id
    left join {{ ref('adlift', 'adlift_int_log_reweighted') }} as reweighted
        on
            observed.comparison_id = reweighted.comparison_id
            and observed.measure = reweighted.measure
            and observed.unit_id = reweighted.unit_id
{% endif %}
where measures.problem is null
