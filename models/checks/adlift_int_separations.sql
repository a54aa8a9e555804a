-- One row for each comparison, target and feature: how well one cut of the feature tells the target's
-- cases from the rest. Measure 0 is exposure; an outcome's cases are the units above its mean.
-- Key: comparison_id, measure, feature_type, slot.
{% set sizes = adlift._diagnostic_sizes() %}
{% set feature = ['comparison_id', 'measure', 'feature_type', 'slot'] %}
{% set whole = adlift._partition_by(feature) %}

with means as (
    select
        outcomes.comparison_id,
        outcomes.measure,
        sum(outcomes.backscale * outcomes.observed) / sum(outcomes.backscale) as mean
    from {{ ref('adlift', 'adlift_int_outcomes') }} as outcomes
    inner join {{ ref('adlift', 'adlift_int_main_measures') }} as measures
        on outcomes.comparison_id = measures.comparison_id and outcomes.measure = measures.measure
    where not measures.is_null_outcome
    group by outcomes.comparison_id, outcomes.measure
),

targets as (
    select
        comparison_id,
        0 as measure,
        unit_id,
        draw,
        backscale,
        is_exposed as is_case
    from {{ ref('adlift', 'adlift_int_units') }}
    where is_counted

    union all

    select
        outcomes.comparison_id,
        outcomes.measure,
        outcomes.unit_id,
        outcomes.draw,
        outcomes.backscale,
        outcomes.observed > means.mean as is_case
    from {{ ref('adlift', 'adlift_int_outcomes') }} as outcomes
    inner join means on outcomes.comparison_id = means.comparison_id and outcomes.measure = means.measure
),

read_rates as (
    select
        comparison_id,
        measure,
        is_case,
        {{ sizes.giveaway_units }} / sum(backscale) as read_rate
    from targets
    group by comparison_id, measure, is_case
),

drawn as (
    select
        targets.comparison_id,
        targets.measure,
        targets.is_case,
        greatest(targets.backscale, 1 / read_rates.read_rate) as weight,
        units.numbers,
        units.labels
    from targets
    inner join read_rates on {{ adlift._same_group(['comparison_id', 'measure', 'is_case'], 'targets', 'read_rates') }}
    inner join {{ ref('adlift', 'adlift_int_units') }} as units
        on targets.comparison_id = units.comparison_id and targets.unit_id = units.unit_id
    -- The second condition follows from the first, but lets the engine skip most units' features.
    where targets.draw < read_rates.read_rate and units.draw < (select max(highest.read_rate) from read_rates as highest)
),

totals as (
    select
        comparison_id,
        measure,
        count(*) as units,
        count(*) filter (where not is_case) as other_units,
        sum(weight) filter (where is_case) as cases,
        sum(weight) filter (where not is_case) as others
    from drawn
    group by comparison_id, measure
    having least(count(*) filter (where is_case), count(*) filter (where not is_case)) >= {{ sizes.least_giveaway_units }}
),

{% for type in ['number', 'label'] %}
    {{ type }}_values as (
        select
            comparison_id,
            measure,
            slot,
            cell,
            count(*) as units,
            sum(case when is_case then weight else 0 end) as cases,
            sum(case when is_case then 0 else weight end) as others
        from (
            select
                comparison_id,
                measure,
                is_case,
                weight,
                {{ adlift._explode(type ~ 's', 'slot', 'cell') }}
            from drawn
        ) as cells
        group by comparison_id, measure, slot, cell
    ),
{% endfor %}

-- Levels line up by their share of cases. Rare ones are pooled, or any label would separate anything.
ordered as (
    select
        comparison_id,
        measure,
        'number' as feature_type,
        slot,
        cell as place,
        cases,
        others
    from number_values

    union all

    select
        label_values.comparison_id,
        label_values.measure,
        'label' as feature_type,
        label_values.slot,
        round(sum(label_values.cases) / sum(label_values.cases + label_values.others), 12) as place,
        sum(label_values.cases) as cases,
        sum(label_values.others) as others
    from label_values
    inner join totals on label_values.comparison_id = totals.comparison_id and label_values.measure = totals.measure
    group by
        label_values.comparison_id, label_values.measure, label_values.slot, label_values.cell is null,
        case when label_values.units >= greatest({{ sizes.least_level_units }}, totals.units / 50e0) then label_values.cell end
),

cuts as (
    select
        {{ feature | join(', ') }},
        sum(cases) over ({{ whole }} order by place nulls first) as cases_below,
        sum(others) over ({{ whole }} order by place nulls first) as others_below
    from ordered
),

-- The side of each cut on which the cases gather.
sides as (
    {% set gap = 'cuts.cases_below / totals.cases - cuts.others_below / totals.others' %}
    select
        {{ adlift._leading(feature, 'cuts') }}
        abs({{ gap }}) as separation,
        case when {{ gap }} > 0 then cuts.cases_below else totals.cases - cuts.cases_below end as cases,
        case when {{ gap }} > 0 then cuts.others_below else totals.others - cuts.others_below end as others,
        totals.others / totals.other_units as one_other
    from cuts
    inner join totals on cuts.comparison_id = totals.comparison_id and cuts.measure = totals.measure
)

select
    {{ feature | join(', ') }},
    round(max(separation), 9) as separation,
    -- A narrow audience also holds all the exposed, but beside plenty of controls, which is sound.
    round(coalesce(max(separation) filter (
        where case when measure = 0 then cases >= 9 * (others + one_other) else cases >= others end
    ), 0), 9) as decisive_separation
from sides
group by {{ feature | join(', ') }}
