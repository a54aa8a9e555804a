-- One row for each comparison and feature that gives exposure or an outcome away, or else for the
-- feature that comes nearest.
-- Key: comparison_id, measure, check_name, subject.
{{ config(materialized='adlift_view') }}

with named as (
    select
        separations.*,
        features.feature,
        measures.outcome
    from {{ ref('adlift', 'adlift_int_separations') }} as separations
    inner join {{ ref('adlift', 'adlift_int_features') }} as features
        on {{ adlift._same_group(['comparison_id', 'feature_type', 'slot'], 'separations', 'features') }}
    left join {{ ref('adlift', 'adlift_int_measures') }} as measures
        on separations.comparison_id = measures.comparison_id and separations.measure = measures.measure
),

ranked as (
    {% for check, among in {'exposure_giveaway': 'named.measure = 0', 'outcome_giveaway': 'named.measure > 0'}.items() %}
        {% set is_decisive = 'coalesce(named.decisive_separation > ' ~ adlift._threshold(check, 'fail') ~ ', false)' %}
        {{ 'union all' if not loop.first }}
        select
            comparisons.comparison_id,
            '{{ check }}' as check_name,
            named.feature,
            named.outcome,
            named.separation,
            {{ is_decisive }} as is_decisive,
            coalesce(named.separation > {{ adlift._threshold(check, 'warn') }}, false) as is_suspect
        from {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
        left join named on comparisons.comparison_id = named.comparison_id and {{ among }}
        where comparisons.problem is null
    {% endfor %}
),

placed as (
    {% set worst_first = 'order by is_decisive desc, separation desc nulls last, feature asc, outcome asc' %}
    select
        *,
        row_number() over (partition by comparison_id, check_name {{ worst_first }}) as place,
        row_number() over (partition by comparison_id, check_name, feature {{ worst_first }}) as place_in_feature
    from ranked
)

-- Such a feature is in the propensity model, so it spoils every outcome of the arm.
{% for check in ['exposure_giveaway', 'outcome_giveaway'] %}
    {{ 'union all' if not loop.first }}
    select
        comparison_id,
        {{ adlift._measured(check, 'separation', 'feature', gravest="case when is_decisive then 'fail' else 'warn' end", outcome='outcome') }}
    from placed
    where check_name = '{{ check }}' and (place = 1 or ((is_decisive or is_suspect) and place_in_feature = 1))
{% endfor %}
