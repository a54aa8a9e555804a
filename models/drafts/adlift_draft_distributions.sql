-- One row for each study, arm, feature and bin: each group's share, before and after weighting.
{% set bins = 20 %}
{% set feature = ['comparison_id', 'feature_type', 'slot'] %}
{% set whole = adlift._partition_by(feature) %}
{% set sums = ['exposed_units', 'exposed_weight', 'control_units', 'control_weight'] %}

with placed as (
    select
        *,
        case
            when level is not null then null
            when count(tally_value) over ({{ whole }}) <= {{ bins }} then tally_value
            -- The arms count equally, or the larger would set all the edges.
            else floor({{ bins }} * (
                {{ adlift._share_below('exposed_units', feature, 'tally_value nulls last') }}
                + {{ adlift._share_below('control_units', feature, 'tally_value nulls last') }}
            ) / 2)
        end as place
    from {{ ref('adlift', 'adlift_int_feature_tallies') }}
),

binned as (
    select
        {{ feature | join(', ') }},
        level,
        {% for column in sums %}
            sum({{ column }}) as {{ column }},
        {% endfor %}
        min(tally_value) as bin_low,
        max(tally_value) as bin_high
    from placed
    group by {{ feature | join(', ') }}, level, place
)

select
    comparisons.study,
    comparisons.arm,
    features.feature,
    cast(row_number() over (
        partition by binned.comparison_id, features.feature
        order by binned.bin_low nulls last, binned.level in ('(missing)', '(other)'), binned.level
    ) as integer) as bin,
    binned.level,
    binned.bin_low,
    binned.bin_high,
    {{ adlift._bin_shares(['binned.comparison_id', 'features.feature']) }}
    comparisons.run_id
from binned
inner join {{ ref('adlift', 'adlift_int_features') }} as features on {{ adlift._same_group(feature, 'binned', 'features') }}
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on binned.comparison_id = comparisons.comparison_id
where comparisons.design <> 'experiment'
