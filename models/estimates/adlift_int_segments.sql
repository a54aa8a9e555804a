-- One row for each comparison, measure, segment and value: its effect, and what that is to be judged by.
-- Key: comparison_id, measure, cell_id.
{% set terms = ref('adlift', 'adlift_int_segment_terms') %}
{% set cell = ['comparison_id', 'measure', 'slot', 'segment_value'] %}
{% set arms = adlift._arms() %}

with sizes as (
    select
        {{ cell | join(', ') }},
        {% for arm, in_arm in arms.items() %}
            count(distinct cluster_id) filter (where {{ in_arm }}) as {{ arm }}_sampled,
            coalesce(sum(backscale) filter (where {{ in_arm }}), 0) as {{ arm }}_units,
            sum(backscale * observed) filter (where {{ in_arm }}) as {{ arm }}_total{{ ',' if not loop.last }}
        {% endfor %}
    from {{ terms }}
    group by {{ cell | join(', ') }}
),

effects as (
    {{ adlift._adjusted_effect(terms, cell, 'cluster_id') }}
),

holders as (
    select
        {{ cell | join(', ') }},
        case when count(*) = 2 then min(converters) else 0 end as converters,
        max(outsized_share) as outsized_share,
        bool_or(has_negatives) as has_negatives
    from ({{ adlift._outcome_holders(terms, cell) }}) as sides
    group by {{ cell | join(', ') }}
),

uncovered as (
    {{ adlift._uncovered_share(terms, cell) }}
)

select
    effects.*,
    {{ adlift._hash(['effects.slot', 'effects.segment_value']) }} as cell_id,
    {% for arm in arms %}
        sizes.{{ arm }}_sampled,
        sizes.{{ arm }}_units,
        sizes.{{ arm }}_total,
    {% endfor %}
    uncovered.uncovered_share,
    uncovered.is_beyond_chance,
    holders.outsized_share,
    coalesce(holders.converters, 0) as converters,
    {{ adlift._impossible_part('effects', 'measures.metric', 'holders.has_negatives') }} as impossible_part
from sizes
inner join effects on {{ adlift._same_group(cell, 'sizes', 'effects') }}
left join holders on {{ adlift._same_group(cell, 'sizes', 'holders') }}
inner join uncovered on {{ adlift._same_group(cell, 'sizes', 'uncovered') }}
inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
    on sizes.comparison_id = measures.comparison_id and sizes.measure = measures.measure
