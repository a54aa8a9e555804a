{# An expression: which of many equal steps of log odds a propensity falls in. #}
{% macro _propensity_cell(propensity) -%}
    {%- set bounded = 'least(greatest(' ~ propensity ~ ', 1e-6), 1 - 1e-6)' -%}
    cast(floor({{ adlift._cells_per_log_odds() }} * ln({{ bounded }} / (1 - {{ bounded }}))) as integer)
{%- endmacro %}

{% macro _cells_per_log_odds() %}
    {{ return(50) }}
{% endmacro %}


{#
    The share of the target group that an arm fails to stand in for: one row for each group of
    weighted units, with the arm that falls shorter.

    Controls run out where exposure is nearly certain, and the exposed where it is nearly impossible.
    So from that end, every cut of the propensity compares the target's share beyond it with the
    arm's weighted share. Unlike a fixed limit on the propensity, this also suits tiny hazards.
#}
{% macro _uncovered_share(relation, group_by) %}
    {% set keys = adlift._leading(group_by) %}
    {% set whole = adlift._partition_by(group_by + ['side']) %}
    {% set beyond = whole ~ ' order by cell rows unbounded preceding' %}
    with propensity_cells as (
        select
            {{ keys }}
            is_exposed,
            {{ adlift._propensity_cell('propensity') }} as cell,
            count(*) as units,
            sum(weight) as weight,
            sum(weight * weight) as square,
            sum(target_weight) as target_weight,
            sum(target_weight * target_weight) as target_square
        from {{ relation }}
        group by {{ keys }} is_exposed, {{ adlift._propensity_cell('propensity') }}
    ),

    sides as (
        {% for side, in_arm, direction in [('control', 'not is_exposed', '-'), ('exposed', 'is_exposed', '')] %}
        {{ 'union all' if not loop.first }}
        select
            {{ keys }}
            '{{ side }}' as side,
            {{ direction }}cell as cell,
            sum(case when {{ in_arm }} then units else 0 end) as arm_units,
            sum(case when {{ in_arm }} then weight else 0 end) as arm_weight,
            sum(case when {{ in_arm }} then square else 0 end) as arm_square,
            sum(target_weight) as target_weight,
            sum(target_square) as target_square
        from propensity_cells
        group by {{ keys }} propensity_cells.cell
        {% endfor %}
    ),

    cuts as (
        select
            {{ keys }}
            side,
            {% for part in ['arm', 'target'] %}
            {% set total = 'nullif(sum(' ~ part ~ '_weight) over (' ~ whole ~ '), 0)' %}
            coalesce(sum({{ part }}_weight) over ({{ beyond }}) / {{ total }}, 0) as {{ part }}_share,
            coalesce(sum({{ part }}_square) over ({{ beyond }}) / power({{ total }}, 2), 0) as {{ part }}_beyond,
            coalesce(sum({{ part }}_square) over ({{ whole }}) / power({{ total }}, 2), 0) as {{ part }}_whole,
            {% endfor %}
            sum(arm_units) over ({{ beyond }}) as units_beyond,
            greatest(sum(arm_units) over ({{ whole }}), 1) as arm_units
        from sides
    ),

    gaps as (
        {% set variances = {} %}
        {% for part in ['arm', 'target'] %}
            {% do variances.update({part: '{0}_beyond * power(1 - {0}_share, 2) + ({0}_whole - {0}_beyond) * power({0}_share, 2)'.format(part)}) %}
        {% endfor %}
        {# One huge weight must not hide that a tail is all but empty. #}
        {% set most_for_one = 'greatest(0.05, 2e0 / arm_units)' %}
        select
            {{ keys }}
            side,
            greatest(target_share - least(arm_share, units_beyond * {{ most_for_one }}), 0) as gap,
            {{ variances.target }} + greatest(
                least({{ variances.arm }}, units_beyond * power({{ most_for_one }}, 2)),
                -- A small arm can miss a tail by luck, and then shows no variance of its own there.
                target_share * (1 - target_share) / arm_units
            ) as variance
        from cuts
    ),

    ranked as (
        {% set is_beyond_chance = 'gap > 1e-9 and gap * gap > 3 * 3 * variance' %}
        select
            *,
            {{ is_beyond_chance }} as is_beyond_chance,
            row_number() over ({{ adlift._partition_by(group_by) }} order by ({{ is_beyond_chance }}) desc, round(gap, 9) desc, side) as place
        from gaps
    )

    select {{ keys }} side, gap as uncovered_share, is_beyond_chance
    from ranked
    where place = 1
{% endmacro %}
