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
    {% set observed = {'share_a': '(1 - {c}) * (1 - {y})', 'share_b': '(1 - {c}) * {y}', 'share_c': '{c} * (1 - {y})', 'ctr': '{c}', 'cvr': '{c} * {y}'} %}
    {# The errors of the two differences give the covariances that the two ratios need. #}
    {% set effects = {'tcvr': 'on_tcvr', 'tcvr_less_cvr': '(on_tcvr - on_cvr)', 'tcvr_less_ctr': '(on_tcvr - on_ctr)'} %}
    {% set arms = {'exposed': 1, 'control': 0} %}

    {# A row that one figure cannot use is left out of all, so that the shares add up. #}
    {% set rows %}
        select
            *,
            click_z in (0, 1) and click_w >= 0 and click_t >= 0 and click_y + click_control + click_exposed is not null
            and click_c in (0, 1) and (click_z = 0 or click_y in (0, 1)) as click_is_usable
        from (
            select
                {{ keys }}
                {{ cluster ~ ' as click_cluster,' if cluster }}
                {{ adlift._finite(outcome) }} as click_y,
                {{ adlift._double(exposed) }} as click_z,
                case when {{ adlift._double(exposed) }} = 1 then {{ adlift._double(click) }} else 0 end as click_c,
                {{ adlift._finite(weight) }} as click_w,
                {{ adlift._finite(target_weight) }} as click_t,
                {{ adlift._finite(control_prediction) }} as click_control,
                {{ adlift._finite(exposed_prediction) }} as click_exposed
            from {{ relation }}
        ) as typed
    {% endset %}

    -- A few cells hold all that the rates need.
    with click_cells as (
        select
            {{ keys }}
            case when click_is_usable then click_z end as click_arm,
            case when click_is_usable then click_c end as click_clicked,
            case when click_is_usable and click_z = 1 then click_y end as click_converted,
            count(*) as click_rows,
            sum(click_w) as click_weight,
            sum(click_w * click_w) as click_square,
            sum(click_t) as click_target,
            {% for arm in arms %}
            sum(click_t * click_{{ arm }}) as {{ arm }}_predictions,
            sum(click_w * (click_y - click_{{ arm }})) as {{ arm }}_residuals{{ ',' if not loop.last }}
            {% endfor %}
        from ({{ rows }}) as terms
        group by {{ keys }} click_arm, click_clicked, click_converted
    ),

    click_means as (
        {% set target = 'nullif(sum(click_target) filter (where click_arm is not null), 0)' %}
        select
            {{ keys }}
            {% for arm, z in arms.items() %}
            {% set in_arm = 'filter (where click_arm = ' ~ z ~ ')' %}
            {% set arm_weight = 'nullif(sum(click_weight) ' ~ in_arm ~ ', 0)' %}
            cast(coalesce(sum(click_rows) {{ in_arm }}, 0) as bigint) as {{ arm }}_rows,
            {{ arm_weight }} as {{ arm }}_weight,
            power({{ arm_weight }}, 2) / nullif(sum(click_square) {{ in_arm }}, 0) as {{ arm }}_effective_size,
            sum({{ arm }}_residuals) {{ in_arm }} / {{ arm_weight }} as {{ arm }}_residual,
            sum({{ arm }}_predictions) filter (where click_arm is not null) / {{ target }} as {{ arm }}_prediction,
            {% for part, value in observed.items() if z %}
            sum(click_weight * {{ value.format(c='click_clicked', y='click_converted') }}) {{ in_arm }} / {{ arm_weight }} as {{ part }},
            {% endfor %}
            {% endfor %}
            {{ target }} as target_weight,
            cast(coalesce(sum(click_rows) filter (where click_arm is null), 0) as bigint) as rows_left_out
        from click_cells
        {{ adlift._group_by(group_by) }}
    ),

    click_row_influences as (
        select
            {{ adlift._leading(group_by, 'terms') }}
            {{ 'terms.click_cluster,' if cluster }}
            terms.click_z,
            {% for part, value in observed.items() %}
            terms.click_z * terms.click_w / means.exposed_weight * ({{ value.format(c='terms.click_c', y='terms.click_y') }} - means.{{ part }}) as on_{{ part }},
            {% endfor %}
            {% for arm, z in arms.items() %}
            {{ '-' if not loop.first }} {{ adlift._robust_term(
                'terms.click_y', 'terms.click_z = ' ~ z, 'terms.click_' ~ arm, 'terms.click_w / means.' ~ arm ~ '_weight',
                'terms.click_t / means.target_weight', 'means.' ~ arm ~ '_prediction', 'means.' ~ arm ~ '_residual',
            ) }}
            {% endfor %} as on_tcvr
        from ({{ rows }}) as terms
        inner join click_means as means on {{ adlift._same_group(group_by, 'terms', 'means') }}
        where terms.click_is_usable
    ),

    {% if cluster %}
    click_cluster_influences as (
        select
            {{ keys }}
            {% for part in observed | list + ['tcvr'] %}sum(on_{{ part }}) as on_{{ part }}, {% endfor %}
            max(click_z) as click_z
        from click_row_influences
        group by {{ keys }} click_cluster
    ),
    {% endif %}

    click_errors as (
        select
            {{ keys }}
            {% for part in observed %}
            sqrt({{ adlift._variance('sum(click_z)', 'on_' ~ part) }}) as {{ part }}_se,
            {% endfor %}
            {% for part, influence in effects.items() %}
            sqrt({{ adlift._variance(adlift._double('count(*)'), influence) }}) as {{ part }}_se{{ ',' if not loop.last }}
            {% endfor %}
        from {{ 'click_cluster_influences' if cluster else 'click_row_influences' }}
        {{ adlift._group_by(group_by) }}
    ),

    click_estimates as (
        select
            means.*,
            {% for part in observed | list + effects | list %}errors.{{ part }}_se, {% endfor %}
            means.control_prediction + means.control_residual as control_rate,
            means.exposed_prediction + means.exposed_residual - (means.control_prediction + means.control_residual) as tcvr
        from click_means as means
        left join click_errors as errors on {{ adlift._same_group(group_by, 'means', 'errors') }}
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


{# The delta method's standard error of tcvr over `rate`. #}
{% macro _tcvr_ratio_se(rate) %}
    {% set ratio = '(tcvr / nullif(' ~ rate ~ ', 0))' %}
    {% set twice_covariance = '(power(tcvr_se, 2) + power(' ~ rate ~ '_se, 2) - power(tcvr_less_' ~ rate ~ '_se, 2))' %}
    sqrt(abs(power(tcvr_se, 2) - {{ ratio }} * {{ twice_covariance }} + power({{ ratio }} * {{ rate }}_se, 2))) / nullif({{ rate }}, 0)
{% endmacro %}
