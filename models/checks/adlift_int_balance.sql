-- One row for each comparison, feature and level: the rank and mean tests, before and after weighting.
-- Key: comparison_id, feature, level.
{% set tallies = ref('adlift', 'adlift_int_feature_tallies') %}
{% set feature = 'comparison_id, feature_type, slot' %}
{% set test = ['comparison_id', 'feature_type', 'slot', 'level'] %}
{% set sums = adlift._tally_sums() %}
{% set statistics = {
    'mean': ['exposed_mean', 'control_mean', 'std_mean_diff', 'mean_z', 'mean_p'],
    'rank': ['rank_effect', 'rank_z', 'rank_p'],
} %}

with totals as (
    select
        {{ feature }},
        {% for column in sums %}
            sum({{ column }}) as {{ column }},
        {% endfor %}
        {% for stage, mass in {'before': 'units', 'after': 'weight'}.items() %}
            (
                1e0 * sum(exposed_{{ mass }}) filter (where level is null) / nullif(sum(exposed_{{ mass }}), 0)
                + 1e0 * sum(control_{{ mass }}) filter (where level is null) / nullif(sum(control_{{ mass }}), 0)
            ) / 2 as present_{{ stage }},
        {% endfor %}
        count(*) = 1 and coalesce(min(level), '') <> '(other)' as is_constant
    from {{ tallies }}
    group by {{ feature }}
),

-- A number is tested where it is present. A level, or being missing, is tested as a flag.
levels as (
    select
        totals.comparison_id,
        totals.feature_type,
        totals.slot,
        tallies.level,
        flags.flag as tally_value,
        {% for column in sums %}
            {% set units = column.split('_')[0] ~ '_units' %}
            case
                when flags.flag = 1 then tallies.{{ column }}
                when totals.{{ units }} = tallies.{{ units }} then 0
                else greatest(totals.{{ column }} - tallies.{{ column }}, 0)
            end as {{ column }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ tallies }} as tallies
    inner join totals on {{ adlift._same_group(test[:3], 'tallies', 'totals') }}
    cross join (values (0e0), (1e0)) as flags (flag)
    where tallies.level is not null
),

tested as (
    select {{ test | join(', ') }}, tally_value, {{ sums | join(', ') }} from {{ tallies }}
    where level is null
    union all
    select {{ test | join(', ') }}, tally_value, {{ sums | join(', ') }} from levels
),

tally_before as (
    select
        {{ test | join(', ') }},
        tally_value,
        {% for column in sums %}
            1e0 * {{ column.split('_')[0] }}_units as {{ column }}{{ ',' if not loop.last }}
        {% endfor %}
    from tested
    where exposed_units + control_units > 0
),

tally_after as (
    select * from tested
    where exposed_weight + control_weight > 0
),

{% for stage in ['before', 'after'] %}
    mean_{{ stage }} as (
        {{ adlift._mean_statistics('tally_' ~ stage, test) }}
    ),

    rank_{{ stage }} as (
        {{ adlift._rank_statistics('tally_' ~ stage, test) }}
    ),
{% endfor %}

tests as (
    select {{ feature }}, cast(null as string) as level from totals
    where feature_type = 'number'
    union all
    select {{ feature }}, level from {{ tallies }}
    where level is not null
),

results as (
    select
        tests.*,
        totals.is_constant,
        totals.exposed_units,
        totals.control_units,
        {% for stage in ['before', 'after'] %}
            {% for kind, columns in statistics.items() %}
                {% for column in columns %}
                    {{ kind }}_{{ stage }}.{{ column }} as {{ column }}_{{ stage }},
                {% endfor %}
            {% endfor %}
            -- A number that few users have counts for less, just as a rare level does.
            rank_{{ stage }}.rank_imbalance * case when tests.level is null then sqrt(totals.present_{{ stage }}) else 1 end
                as rank_imbalance_{{ stage }},
        {% endfor %}
        0.01 / greatest(count(rank_after.rank_p) over (partition by tests.comparison_id), 1) as chance_limit
    from tests
    inner join totals on {{ adlift._same_group(test[:3], 'tests', 'totals') }}
    {% for name in ['mean_before', 'rank_before', 'mean_after', 'rank_after'] %}
        left join {{ name }} on {{ adlift._same_group(test, 'tests', name) }}
    {% endfor %}
)

{# rank_p is too eager where a small arm happens to lack a rare level, and rank_z under uneven weights. #}
{% set is_beyond_chance = 'greatest(results.rank_p_after, ' ~ adlift._normal_p_value('results.rank_z_after') ~ ') < results.chance_limit' %}
select
    results.comparison_id,
    features.feature,
    results.level,
    results.is_constant,
    case
        when results.rank_imbalance_after is null then 'not_evaluated'
        {% for status in ['fail', 'warn'] %}
            when {{ is_beyond_chance }} and abs(results.rank_imbalance_after) > limits.{{ status }} then '{{ status }}'
        {% endfor %}
        -- So large a gap is no pass, even where there are too few users to be sure of it.
        when abs(results.rank_imbalance_after) > limits.fail then 'not_evaluated'
        else 'pass'
    end as status,
    {% for column in statistics.mean + statistics.rank + ['rank_imbalance'] %}
        results.{{ column }}_before,
        results.{{ column }}_after,
    {% endfor %}
    {% for z in ['mean_z', 'rank_z'] %}
        case
            when abs(results.{{ z }}_before) > 1e-9 then 100 * (1 - abs(results.{{ z }}_after / results.{{ z }}_before))
        end as {{ z }}_reduction,
    {% endfor %}
    cast(results.exposed_units as bigint) as exposed_units,
    cast(results.control_units as bigint) as control_units
from results
inner join {{ ref('adlift', 'adlift_int_features') }} as features on {{ adlift._same_group(test[:3], 'results', 'features') }}
inner join {{ ref('adlift', 'adlift_stg_thresholds') }} as limits on limits.check_name = 'balance'
