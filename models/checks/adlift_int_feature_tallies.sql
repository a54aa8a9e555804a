-- One row for each comparison, feature and value or level: each arm's units, weight and squared
-- weight. All feature diagnostics but the giveaways come from this one pass.
-- Key: comparison_id, feature_type, slot, tally_value, level.
{% set sizes = adlift._diagnostic_sizes() %}
{% set sums = adlift._tally_sums() %}

with read_rates as (
    select
        arms.comparison_id,
        arms.is_exposed,
        arms.kind <> 'table' as is_of_logs,
        least(arms.draw_rate, greatest(
            {{ sizes.least_units }}e0,
            case when arms.is_large then {{ sizes.cells_if_sampled }}e0 else {{ sizes.cells }}e0 end / arms.features
        ) / arms.units) as read_rate
    from {{ ref('adlift', 'adlift_int_arms') }} as arms
    where arms.features is not null
),

-- Drawn whatever their outcome, so within an arm they all stand for equally many units.
drawn as (
    select
        units.comparison_id,
        units.is_exposed,
        read_rates.is_of_logs,
        weighted.weight / weighted.backscale as weight,
        units.numbers,
        units.labels
    from {{ ref('adlift', 'adlift_int_units') }} as units
    inner join read_rates on units.comparison_id = read_rates.comparison_id and units.is_exposed = read_rates.is_exposed
    inner join {{ ref('adlift', 'adlift_int_weighted_units') }} as weighted
        on units.comparison_id = weighted.comparison_id and units.unit_id = weighted.unit_id
    where units.draw < read_rates.read_rate
),

-- In logs nearly every age and amount is distinct. Three digits of a fraction leave few to sort.
{% set unit = 'power(10e0, floor(log10(abs(cell))) - 2)' %}
{% set rounded = 'case when is_of_logs and cell <> floor(cell) then round(cell / ' ~ unit ~ ') * ' ~ unit ~ ' else cell end' %}

{% for type in ['number', 'label'] %}
    {% set cell = rounded if type == 'number' else 'cell' %}
    {{ type }}_tallies as (
        select
            comparison_id,
            slot,
            {{ cell }} as cell,
            {% for arm, in_arm in adlift._arms().items() %}
                count(*) filter (where {{ in_arm }}) as {{ arm }}_units,
                sum(case when {{ in_arm }} then weight else 0 end) as {{ arm }}_weight,
                sum(case when {{ in_arm }} then weight * weight else 0 end) as {{ arm }}_square{{ ',' if not loop.last }}
            {% endfor %}
        from (
            select
                comparison_id,
                is_exposed,
                is_of_logs,
                weight,
                {{ adlift._explode(type ~ 's', 'slot', 'cell') }}
            from drawn
        ) as cells
        group by 1, 2, 3 -- noqa: AM06
    ),
{% endfor %}

-- Pooling rare levels bounds the results, and keeps a label that names single users out of them.
pooled_labels as (
    select
        *,
        case
            when cell is null then '(missing)'
            when
                exposed_units + control_units >= {{ sizes.least_level_units }}
                and row_number() over (
                    partition by comparison_id, slot
                    order by
                        1e0 * exposed_units / greatest(all_exposed, 1) + 1e0 * control_units / greatest(all_controls, 1) desc,
                        cell asc
                ) <= {{ sizes.most_levels }}
                then cell
            else '(other)'
        end as level
    from (
        select
            *,
            sum(exposed_units) over (partition by comparison_id, slot) as all_exposed,
            sum(control_units) over (partition by comparison_id, slot) as all_controls
        from label_tallies
    ) as with_totals
)

select
    comparison_id,
    'number' as feature_type,
    slot,
    cell as tally_value,
    case when cell is null then '(missing)' end as level,
    {{ sums | join(', ') }}
from number_tallies

union all

select
    comparison_id,
    'label' as feature_type,
    slot,
    null as tally_value,
    level,
    {% for column in sums %}
        sum({{ column }}) as {{ column }}{{ ',' if not loop.last }}
    {% endfor %}
from pooled_labels
group by comparison_id, slot, level -- noqa: AM06
