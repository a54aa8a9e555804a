-- One row for each comparison, measure and estimator: the effect for each unit. Only the design
-- `exposure` publishes these; adlift_int_effects has the others.
-- Key: comparison_id, measure, estimator.
{% set terms = ref('adlift', 'adlift_int_terms') %}
{% set common = {'exposed': 'is_exposed', 'group_by': ['comparison_id', 'measure'], 'cluster': 'cluster_id'} %}

{% set exposures %}(
    select * from {{ terms }}
    where comparison_id in (
        select comparisons.comparison_id from {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
        where comparisons.design = 'exposure'
    )
) as exposures{% endset %}

with naive as (
    -- Every converter is in the sample and the other units are all alike, so these are the figures of all rows.
    {{ adlift.weighted_effect(exposures, 'observed', frequency='backscale', **common) }}
),

ipw as (
    {{ adlift.weighted_effect(exposures, 'adjusted', weight='weight', **common) }}
),

doubly_robust as (
    {{ adlift._adjusted_effect(terms, common.group_by, common.cluster) }}
)

{% for estimator in ['naive', 'ipw', 'doubly_robust'] %}
    {{ 'union all' if not loop.first }}
    select
        '{{ estimator }}' as estimator,
        *
    from {{ estimator }}
{% endfor %}
