{#
    The five click groups of Gu et al., the rates made of them and their 95% intervals: one row for
    each group of rows. Nothing is clipped, so data that contradict the five groups show as a share
    below zero. docs/clicks.md describes the arguments and the columns.
#}
{% macro click_strata(
    relation, outcome, exposed, click, weight='1', target_weight='1', control_prediction='0', exposed_prediction='0', group_by=[], cluster=none
) %}
    {{ return(adapter.dispatch('click_strata', 'adlift')(
        relation, outcome, exposed, click, weight, target_weight, control_prediction, exposed_prediction, adlift._as_list(group_by), cluster
    )) }}
{% endmacro %}

{% macro default__click_strata(
    relation, outcome, exposed, click, weight, target_weight, control_prediction, exposed_prediction, group_by, cluster
) %}
    {% set keys = adlift._leading(group_by) %}
    {% set by_part = {'group_by': group_by + ['click_part'], 'cluster': 'click_cluster' if cluster else none} %}
    {% set observed = {
        'share_a': '(1 - click_c) * (1 - click_y)',
        'share_b': '(1 - click_c) * click_y',
        'share_c': 'click_c * (1 - click_y)',
        'ctr': 'click_c',
        'cvr': 'click_c * click_y',
    } %}
    {# The errors of the two differences give the covariances that the two ratios need. #}
    {% set effects = {'tcvr': 'click_y', 'tcvr_less_cvr': 'click_y - click_c * click_y', 'tcvr_less_ctr': 'click_y - click_c'} %}

    with click_typed as (
        select
            {{ keys }}
            {{ cluster ~ ' as click_cluster,' if cluster }}
            {{ adlift._finite(outcome) }} as click_outcome,
            {{ adlift._double(exposed) }} as click_z,
            case when {{ adlift._double(exposed) }} = 1 then {{ adlift._double(click) }} else 0 end as click_c,
            {{ adlift._finite(weight) }} as click_w,
            {{ adlift._finite(target_weight) }} as click_t,
            {{ adlift._finite(control_prediction) }} as click_control,
            {{ adlift._finite(exposed_prediction) }} as click_exposed
        from {{ relation }}
    ),

    click_rows as (
        select
            *,
            -- A row that one figure cannot use is left out of all, so that the shares add up.
            case
                when click_t >= 0 and click_control + click_exposed is not null and click_c in (0, 1)
                and (click_z = 0 or click_outcome in (0, 1)) then click_outcome
            end as click_y
        from click_typed
    ),

    click_parts as (
        select
            {{ keys }}
            click_part, rate as estimate, rate_se as se,
            null as exposed_rows, null as control_rows, null as rows_left_out, null as control_effective_size, null as control_rate
        from ({{ adlift.weighted_rate(adlift._click_parts(observed, 'click_z = 1'), 'click_value', 'click_w', **by_part) }}) as rates
        union all
        select
            {{ keys }}
            click_part, difference, difference_se, exposed_rows, control_rows, rows_left_out, control_effective_size, control_rate
        from ({{ adlift.doubly_robust_effect(
            adlift._click_parts(effects, 'true'), 'click_value', 'click_z', 'click_w', 'click_t', 'click_control', 'click_exposed', **by_part
        ) }}) as effects
    ),

    click_estimates as (
        select
            {{ keys }}
            {% for part in observed | list + effects | list %}
            max(estimate) filter (where click_part = '{{ part }}') as {{ part }},
            max(se) filter (where click_part = '{{ part }}') as {{ part }}_se,
            {% endfor %}
            {% for column in ['exposed_rows', 'control_rows', 'rows_left_out', 'control_effective_size', 'control_rate'] %}
            max({{ column }}) filter (where click_part = 'tcvr') as {{ column }}{{ ',' if not loop.last }}
            {% endfor %}
        from click_parts
        {{ adlift._group_by(group_by) }}
    ),

    click_figures as (
        select
            *,
            tcvr as share_d,
            tcvr_se as share_d_se,
            cvr - tcvr as share_e,
            tcvr_less_cvr_se as share_e_se,
            tcvr / nullif(ctr, 0) as late,
            {{ adlift._tcvr_ratio_se('ctr') }} as late_se,
            1 - tcvr / nullif(cvr, 0) as free_rider_share,
            {{ adlift._tcvr_ratio_se('cvr') }} as free_rider_share_se,
            -- If the ad also works without a click, all of group B may be its doing.
            case when tcvr > share_b then tcvr - share_b else 0 end as least_persuaded,
            case when tcvr > cvr then cvr else tcvr end as most_persuaded
        from click_estimates
    )

    select
        {{ keys }}
        exposed_rows,
        control_rows,
        rows_left_out,
        control_effective_size,
        control_rate,
        {% for figure in adlift._click_figures() %}
        {{ figure }},
        {{ figure }}_se,
        {{ figure }} - {{ adlift._z_95() }} * {{ figure }}_se as {{ figure }}_low,
        {{ figure }} + {{ adlift._z_95() }} * {{ figure }}_se as {{ figure }}_high,
        {% endfor %}
        -- The margin keeps bounds that meet from crossing by rounding.
        case when least_persuaded <= most_persuaded + 1e-12 then least(least_persuaded, most_persuaded) end as persuaded_min,
        case when least_persuaded <= most_persuaded + 1e-12 then most_persuaded end as persuaded_max,
        case when cvr <= 1 - control_rate then cvr when cvr is not null then 1 - control_rate end as persuaded_max_if_put_off
    from click_figures
{% endmacro %}


{# The figures that have an interval, and whether each needs the controls. #}
{% macro _click_figures() %}
    {{ return({
        'share_a': false, 'share_b': false, 'share_c': false, 'share_d': true, 'share_e': true,
        'ctr': false, 'cvr': false, 'tcvr': true, 'late': true, 'free_rider_share': true,
    }) }}
{% endmacro %}


{# The rows once for each part, so that one call of an estimator serves them all. #}
{% macro _click_parts(parts, condition) %}
    (
        select
            click_rows.*,
            parts.click_part,
            case parts.click_part
                {% for part, value in parts.items() %}
                when '{{ part }}' then 0 * click_y + {{ value }}
                {% endfor %}
            end as click_value
        from click_rows
        cross join (values {% for part in parts %}('{{ part }}'){{ ', ' if not loop.last }}{% endfor %}) as parts (click_part)
        where {{ condition }}
    ) as click_stacked
{% endmacro %}


{# The delta method's standard error of tcvr over `rate`. #}
{% macro _tcvr_ratio_se(rate) %}
    {% set ratio = '(tcvr / nullif(' ~ rate ~ ', 0))' %}
    {% set twice_covariance = '(power(tcvr_se, 2) + power(' ~ rate ~ '_se, 2) - power(tcvr_less_' ~ rate ~ '_se, 2))' %}
    sqrt(abs(power(tcvr_se, 2) - {{ ratio }} * {{ twice_covariance }} + power({{ ratio }} * {{ rate }}_se, 2))) / nullif({{ rate }}, 0)
{% endmacro %}
