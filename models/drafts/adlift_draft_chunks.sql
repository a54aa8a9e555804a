-- One row for each study, arm, outcome, metric and hash group of users, estimated with the scores of the whole study.
with chunked as (
    select
        terms.*,
        cast({{ adlift._hash(['terms.cluster_id', adlift._text('chunk')]) }} % comparisons.chunks + 1 as integer) as chunk
    from {{ ref('adlift', 'adlift_int_terms') }} as terms
    inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on terms.comparison_id = comparisons.comparison_id
    where comparisons.design = 'exposure'
),

effects as (
    {{ adlift._adjusted_effect('chunked', ['comparison_id', 'measure', 'chunk']) }}
)

select
    comparisons.study,
    comparisons.arm,
    measures.outcome,
    measures.metric,
    effects.chunk,
    effects.exposed_rate,
    effects.control_rate,
    effects.difference,
    effects.amplifier,
    comparisons.run_id
from effects
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on effects.comparison_id = comparisons.comparison_id
inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
    on effects.comparison_id = measures.comparison_id and effects.measure = measures.measure
where not measures.is_null_outcome
