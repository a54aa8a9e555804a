-- One row for each comparison and measure: whether the naive figure lies significantly above or below
-- the adjusted one. The two share their converters, so their gap is far more precise than either:
-- its variance comes from the difference of their influences.
-- Key: comparison_id, measure.
{{ config(materialized='adlift_view') }}
{% set terms = ref('adlift', 'adlift_int_terms') %}
{% set arms = adlift._arms() %}

with pairs as (
    select
        naive.comparison_id,
        naive.measure,
        {% for arm in arms %}
            naive.{{ arm }}_rate as naive_{{ arm }},
            adjusted.{{ arm }}_rate as adjusted_{{ arm }},
        {% endfor %}
        naive.amplifier / nullif(adjusted.amplifier, 0) as amplifier_gap,
        naive.difference - adjusted.difference as difference_gap,
        adjusted.log_amplifier_se,
        adjusted.difference_se,
        -- Where a rate is near zero or below it, differences are compared in place of amplifiers.
        coalesce(naive.log_amplifier_se < 0.5 and adjusted.log_amplifier_se < 0.5, false) as is_ratio
    from {{ ref('adlift', 'adlift_int_estimates') }} as naive
    inner join {{ ref('adlift', 'adlift_int_estimates') }} as adjusted
        on naive.comparison_id = adjusted.comparison_id and naive.measure = adjusted.measure
    where naive.estimator = 'naive' and adjusted.estimator = 'doubly_robust'
),

sums as (
    {{ adlift._arm_sums(terms) }}
),

influences as (
    select
        terms.comparison_id,
        terms.measure,
        sum(
            {% for arm, in_arm in arms.items() %}
                {{ '-' if not loop.first }} (
                    case when {{ in_arm }} then 1 else 0 end * terms.backscale * (terms.observed - pairs.naive_{{ arm }}) / sums.{{ arm }}_units
                    / case when pairs.is_ratio then pairs.naive_{{ arm }} else 1 end
                    - {{ adlift._influence(arm) }} / case when pairs.is_ratio then pairs.adjusted_{{ arm }} else 1 end
                )
            {% endfor %}
        ) as influence
    from {{ terms }} as terms
    inner join pairs on terms.comparison_id = pairs.comparison_id and terms.measure = pairs.measure
    inner join sums on terms.comparison_id = sums.comparison_id and terms.measure = sums.measure
    group by terms.comparison_id, terms.measure, terms.cluster_id
),

spreads as (
    select
        comparison_id,
        measure,
        sqrt(sum(influence * influence)) as gap_se
    from influences
    group by comparison_id, measure
),

gaps as (
    select
        pairs.comparison_id,
        pairs.measure,
        case when pairs.is_ratio then ln(pairs.amplifier_gap) else pairs.difference_gap end as gap,
        -- Without features both the gap and its error are mere rounding, hence the floor.
        greatest(
            {{ adlift._z_95() }} * spreads.gap_se,
            0.1 * case when pairs.is_ratio then pairs.log_amplifier_se else pairs.difference_se end,
            1e-12
        ) as least_gap
    from pairs
    inner join spreads on pairs.comparison_id = spreads.comparison_id and pairs.measure = spreads.measure
)

select
    comparison_id,
    measure,
    case
        when gap > least_gap then 'smart_cheating'
        when gap < -least_gap then 'hard_users'
        else 'neutral'
    end as selection
from gaps
