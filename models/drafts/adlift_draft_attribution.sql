-- One row for each portfolio, outcome, conversion and placement whose impressions in the period came before it.
-- The part of a conversion that would not have happened is shared by each placement's part of its log lift.
{% if not adlift._is_needed('log') %}
{{ adlift._no_rows(
    "'' as study, '' as outcome, '' as user_id, cast(null as timestamp) as event_at, '' as arm, 0e0 as conversions, 0e0 as value, run_id"
) }}
{% else %}
{% set conversion = ['study_id', 'measure', 'user_key', 'occurs_at'] %}
{% set headlines, measures = ref('adlift', 'adlift_int_headlines'), ref('adlift', 'adlift_int_measures') %}

with effects as (
    select
        {{ adlift._leading(['study_id', 'user_key', 'occurs_at', 'event_at', 'comparison_id', 'outcome'], 'links') }}
        measures.measure,
        measures.metric,
        max({{ adlift._amount('measures.metric', 'links') }}) as amount,
        sum(links.during) as impressions,
        sum(links.during * cells.log_amplifier) as during,
        sum(links.later * cells.log_amplifier) as later
    from {{ ref('adlift', 'adlift_int_portfolio_links') }} as links
    inner join {{ measures }} as measures on links.study_id = measures.comparison_id and links.outcome = measures.outcome
    inner join {{ ref('adlift', 'adlift_int_portfolio_figures') }} as cells
        on links.comparison_id = cells.comparison_id and measures.measure = cells.measure and cells.figure = 'cell'
    where links.level = cells.level and links.frequency = cells.bin_from and links.age = cells.age
    group by links.study_id, links.user_key, links.occurs_at, links.event_at, links.comparison_id, links.outcome, measures.measure, measures.metric
),

together as (
    select
        *,
        sum(during) over one_conversion as all_during,
        sum(later) over one_conversion as all_later,
        amount * impressions / nullif(sum(impressions) over one_conversion, 0) as touch
    from effects
    window one_conversion as ({{ adlift._partition_by(conversion) }})
),

credits as (
    select
        *,
        amount * exp(-all_later) * during * case when abs(all_during) < 1e-8 then 1 else (1 - exp(-all_during)) / all_during end as credit
    from together
    where impressions > 0
),

-- Where one holdout answers for the whole portfolio, its small gap to the credits is spread over all touches.
sums as (
    select
        study_id,
        measure,
        sum(credit) as credit,
        sum(touch) as touch
    from credits
    group by study_id, measure
)

select
    comparisons.study,
    credits.outcome,
    ids.user_id,
    {{ adlift._wall_time('credits.event_at') }} as event_at,
    comparisons.arm,
    {% for metric in ['conversions', 'value'] %}
        sum(credits.credit + (total.difference * total.reach - sums.credit) * coalesce(credits.touch / nullif(sums.touch, 0), 0))
            filter (where credits.metric = '{{ metric }}') as {{ metric }},
    {% endfor %}
    comparisons.run_id
from credits
inner join sums on credits.study_id = sums.study_id and credits.measure = sums.measure
inner join {{ headlines }} as total on credits.study_id = total.comparison_id and credits.measure = total.measure
inner join {{ headlines }} as own on credits.comparison_id = own.comparison_id and credits.measure = own.measure
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on credits.comparison_id = comparisons.comparison_id
inner join {{ ref('adlift', 'adlift_stg_log_ids') }} as ids on credits.user_key = ids.user_key
where total.difference * total.reach is not null and own.difference is not null
group by comparisons.study, credits.outcome, ids.user_id, credits.event_at, comparisons.arm, comparisons.run_id
{% endif %}
