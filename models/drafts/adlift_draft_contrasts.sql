-- One row for each study, outcome, metric and ordered pair of arms that are both believed.
{% set z, influences = adlift._z_95(), ref('adlift', 'adlift_int_influences') %}

with arms as (
    select
        headlines.*,
        comparisons.study,
        comparisons.arm,
        comparisons.run_id,
        shown.reach as users,
        headlines.reach / nullif(headlines.spend, 0) as per_spend
    from {{ ref('adlift', 'adlift_int_headlines') }} as headlines
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on headlines.comparison_id = comparisons.comparison_id
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as shown on headlines.shown_id = shown.comparison_id
    where headlines.difference is not null and comparisons.design <> 'total'
),

by_study as (
    select
        arms.study,
        influences.*
    from {{ influences }} as influences
    inner join arms on influences.comparison_id = arms.comparison_id and influences.measure = arms.measure
),

shared as (
    select
        own.comparison_id,
        other.comparison_id as other_id,
        own.measure,
        sum(own.on_difference * other.on_difference) as covariance
    from by_study as own
    inner join by_study as other on own.study = other.study and own.measure = other.measure and own.cluster_id = other.cluster_id
    where own.comparison_id < other.comparison_id
    group by own.comparison_id, other.comparison_id, own.measure
),

pairs as (
    select
        own.study,
        own.comparison_id,
        own.measure,
        own.arm,
        other.arm as other_arm,
        own.run_id,
        {% set covariance = 'coalesce(figures.covariance / own.users / other.users, shared.covariance, 0)' %}
        {% for name, (first, second) in {'difference': ('1', '1'), 'return_difference': ('own.per_spend', 'other.per_spend')}.items() %}
            own.difference * {{ first }} - other.difference * {{ second }} as {{ name }},
            sqrt(abs(
                power(own.difference_se * {{ first }}, 2) + power(other.difference_se * {{ second }}, 2) - 2 * {{ covariance }} * {{ first }} * {{ second }}
            )) as {{ name }}_se{{ ',' if not loop.last }}
        {% endfor %}
    from arms as own
    inner join arms as other on own.study = other.study and own.measure = other.measure and own.comparison_id <> other.comparison_id
    left join shared
        on
            least(own.comparison_id, other.comparison_id) = shared.comparison_id
            and greatest(own.comparison_id, other.comparison_id) = shared.other_id and own.measure = shared.measure
    left join {{ ref('adlift', 'adlift_int_portfolio_figures') }} as figures
        on own.comparison_id = figures.comparison_id and other.comparison_id = figures.other_id and own.measure = figures.measure
)

select
    pairs.study,
    measures.outcome,
    measures.metric,
    pairs.arm,
    pairs.other_arm,
    {% for name in ['difference', 'return_difference'] %}
        pairs.{{ name }},
        pairs.{{ name }} - {{ z }} * pairs.{{ name }}_se as {{ name }}_low,
        pairs.{{ name }} + {{ z }} * pairs.{{ name }}_se as {{ name }}_high,
    {% endfor %}
    {{ adlift._normal_p_value('(pairs.difference / nullif(pairs.difference_se, 0))') }} as p_value,
    pairs.run_id
from pairs
inner join {{ ref('adlift', 'adlift_int_measures') }} as measures on pairs.comparison_id = measures.comparison_id and pairs.measure = measures.measure
