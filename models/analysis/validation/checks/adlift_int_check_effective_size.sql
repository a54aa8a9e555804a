-- One row for each comparison and side: how many equally weighted users it is worth.
{{ config(materialized='ephemeral') }}

with users as (
    select
        comparison_id,
        is_exposed,
        sum(weight) as weight
    from {{ ref('adlift', 'adlift_int_weighted_units') }}
    group by comparison_id, is_exposed, cluster_id
),

sizes as (
    select
        comparison_id,
        case when is_exposed then 'exposed' else 'control' end as side,
        count(*) as users,
        -- Rounded, so that thirty equal weights are never worth a hair under thirty users.
        round(coalesce(power(sum(weight), 2) / nullif(sum(weight * weight), 0), 0), 9) as effective_size
    from users
    group by comparison_id, is_exposed
)

select
    comparison_id,
    null as measure,
    side as subject,
    {{ adlift._judged('effective_size', 'effective_size') }},
    concat_ws(
        '',
        'The ', side, ' group has an effective size of only ', {{ adlift._count_text('floor(effective_size)') }},
        case
            when effective_size > users / 2e0 then '; bring more users.'
            else ', since a few users carry most of its weight; leave out with "eligible" those whose group was all but certain.'
        end
    ) as message
from sizes
