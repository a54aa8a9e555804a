-- One row for each comparison, measure and estimator.
-- Key: comparison_id, measure, estimator.
{% set terms = ref('adlift', 'adlift_int_terms') %}
{% set common = {'exposed': 'is_exposed', 'group_by': ['comparison_id', 'measure'], 'cluster': 'cluster_id'} %}

with naive as (
    -- Every converter is in the sample and the other units are all alike, so these are the figures of all rows.
    {{ adlift.weighted_effect(terms, 'observed', frequency='backscale', **common) }}
),

ipw as (
    {{ adlift.weighted_effect(terms, 'adjusted', weight='weight', **common) }}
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
