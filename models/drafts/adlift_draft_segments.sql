-- One row for each study, arm, outcome, metric, segment and value. A cell is judged as a study is, by
-- its overlap, effective size, events and rates, and never fares better than its study.
{% set terms = ref('adlift', 'adlift_int_segment_terms') %}
{% set cell = ['comparison_id', 'measure', 'slot', 'segment_value'] %}
{% set least_users = adlift._diagnostic_sizes().least_segment_users %}
{% set arms = {'exposed': 'is_exposed', 'control': 'not is_exposed'} %}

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
),

checked as (
    select
        sizes.*,
        verdicts.verdict as study_verdict,
        verdicts.reason as study_reason,
        verdicts.withholds_totals,
        least(sizes.exposed_sampled, sizes.control_sampled) < {{ least_users }} as is_withheld,
        {{ adlift._check_status('overlap', 'uncovered.uncovered_share', 'uncovered.is_beyond_chance', 'uncovered.is_beyond_chance') }} as overlap,
        {{ adlift._check_status(
            'effective_size', 'round(least(coalesce(effects.exposed_effective_size, 0), coalesce(effects.control_effective_size, 0)), 9)'
        ) }} as effective_size,
        {{ adlift._check_status('concentration', 'holders.outsized_share') }} as concentration,
        {{ adlift._check_status('events', 'coalesce(holders.converters, 0)') }} as events,
        {{ adlift._check_status('possible_rate', adlift._impossible_part('effects', 'measures.metric', 'holders.has_negatives')) }} as possible_rate
    from sizes
    inner join effects on {{ adlift._same_group(cell, 'sizes', 'effects') }}
    left join holders on {{ adlift._same_group(cell, 'sizes', 'holders') }}
    inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
        on sizes.comparison_id = measures.comparison_id and sizes.measure = measures.measure
    inner join uncovered on {{ adlift._same_group(cell, 'sizes', 'uncovered') }}
    inner join {{ ref('adlift', 'adlift_int_verdicts') }} as verdicts
        on sizes.comparison_id = verdicts.comparison_id and sizes.measure = verdicts.measure
),

judged as (
    {% set reasons = {
        'study_verdict': 'study_reason',
        'overlap': "'The groups lack overlap in this segment; merge it with another.'",
        'effective_size': "'A group has a small effective size in this segment; merge it with another.'",
        'concentration': "'A few users hold much of the outcome in this segment; merge it with another.'",
        'events': "'Too few events in this segment; merge it with another, or measure a commoner outcome.'",
        'possible_rate': "'An adjusted rate lies outside its possible range in this segment; merge it with another.'",
    } %}
    select
        *,
        case
            when is_withheld then 'not_estimable'
            when 'fail' in ({{ reasons | join(', ') }}) then 'fail'
            when 'warn' in ({{ reasons | join(', ') }}) then 'warn'
            else 'pass'
        end as verdict,
        case
            when is_withheld then 'Withheld: a group has fewer than {{ least_users }} sampled users in this segment; merge it with another.'
            {% for status in ['fail', 'warn'] %}
                {% for check, reason in reasons.items() %}
                    when {{ check }} = '{{ status }}' then {{ reason }}
                {% endfor %}
            {% endfor %}
            else study_reason
        end as reason
    from checked
)

select
    comparisons.study,
    comparisons.arm,
    measures.outcome,
    measures.metric,
    features.feature as segment,
    judged.segment_value,
    {% for arm in arms %}
        cast(case
            when judged.{{ arm }}_sampled between 1 and {{ least_users - 1 }} then null
            when comparisons.{{ arm }}_draw_rate >= 1 then judged.{{ arm }}_sampled
            -- A sample of units tells how many users there are only if each user is one unit.
            when comparisons.{{ arm }}_units = comparisons.{{ arm }}_users then round(judged.{{ arm }}_units)
        end as bigint) as {{ arm }}_users,
    {% endfor %}
    believed.exposed_rate,
    believed.control_rate,
    case
        when not judged.is_withheld and judged.exposed_total >= 0 and judged.control_total > 0
            then (judged.exposed_total / judged.exposed_units) / (judged.control_total / judged.control_units)
    end as naive_amplifier,
    {{ adlift._effect_columns('believed', "case when comparisons.estimand = 'treated' and not judged.withholds_totals then judged.exposed_units end") }}
    judged.verdict,
    judged.reason,
    comparisons.run_id
from judged
left join effects as believed on {{ adlift._same_group(cell, 'judged', 'believed') }} and judged.verdict in ('pass', 'warn')
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on judged.comparison_id = comparisons.comparison_id
inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
    on judged.comparison_id = measures.comparison_id and judged.measure = measures.measure
inner join {{ ref('adlift', 'adlift_int_features') }} as features
    on judged.comparison_id = features.comparison_id and judged.slot = features.slot and features.feature_type = 'segment'
