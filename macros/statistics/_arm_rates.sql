{#
    Each arm's rate, with the variances and covariance of the two. Every estimator is a case of this:

        rate = sum(t * prediction) / sum(t) + sum(w * (outcome - prediction)) / sum(w)

    where t weights the target group and the second pair of sums runs over the arm alone. Without a
    `model` the predictions are 0, which leaves the weighted mean.
#}
{% macro _arm_rates(relation, outcome, exposed, weight, group_by, cluster, frequency='1', model={}) %}
    {% set keys = adlift._leading(group_by) %}
    {% set arms = {'exposed': 1, 'control': 0} %}

    {# Written out twice below: as a CTE, the engine would first copy the whole relation. #}
    {% set terms %}
        select
            *,
            adlift_z in (0, 1) and adlift_w >= 0 and adlift_f >= 0 and adlift_t >= 0
            and adlift_y + adlift_exposed + adlift_control is not null as adlift_is_usable
        from (
            select
                {{ keys }}
                {{ cluster ~ ' as adlift_cluster,' if cluster }}
                {{ adlift._finite(outcome) }} as adlift_y,
                {{ adlift._double(exposed) }} as adlift_z,
                {{ adlift._finite(weight) }} as adlift_w,
                {{ adlift._finite(frequency) }} as adlift_f,
                {{ adlift._finite(model.get('target_weight', '1')) }} as adlift_t,
                {{ adlift._finite(model.get('exposed', '0')) }} as adlift_exposed,
                {{ adlift._finite(model.get('control', '0')) }} as adlift_control
            from {{ relation }}
        ) as typed
    {% endset %}

    with adlift_sums as (
        select
            {{ keys }}
            {% for arm, z in arms.items() %}
            {% set in_arm = 'filter (where adlift_is_usable and adlift_z = ' ~ z ~ ')' %}
            coalesce(sum(adlift_f) {{ in_arm }}, 0) as {{ arm }}_rows,
            nullif(sum(adlift_f * adlift_w) {{ in_arm }}, 0) as {{ arm }}_weight,
            nullif(sum(adlift_f * adlift_w * adlift_w) {{ in_arm }}, 0) as {{ arm }}_squared_weight,
            sum(adlift_f * adlift_w * (adlift_y - adlift_{{ arm }})) {{ in_arm }} as {{ arm }}_residuals,
            sum(adlift_f * adlift_t * adlift_{{ arm }}) filter (where adlift_is_usable) as {{ arm }}_predictions,
            {% endfor %}
            nullif(sum(adlift_f * adlift_t) filter (where adlift_is_usable), 0) as target_weight,
            count(*) filter (where adlift_is_usable is not true) as rows_left_out
        from ({{ terms }}) as terms
        {{ adlift._group_by(group_by) }}
    ),

    adlift_means as (
        select
            *,
            {% for arm in arms %}
            {{ arm }}_residuals / {{ arm }}_weight as {{ arm }}_residual,
            {{ arm }}_predictions / target_weight as {{ arm }}_prediction{{ ',' if not loop.last }}
            {% endfor %}
        from adlift_sums
    ),

    adlift_influences as (
        select
            {{ adlift._leading(group_by, 'terms') }}
            {{ 'terms.adlift_cluster,' if cluster }}
            {% for arm, z in arms.items() %}
            sqrt(terms.adlift_f) * {{ adlift._robust_term(
                'terms.adlift_y', 'terms.adlift_z = ' ~ z, 'terms.adlift_' ~ arm, 'terms.adlift_w / means.' ~ arm ~ '_weight',
                'terms.adlift_t / means.target_weight', 'means.' ~ arm ~ '_prediction', 'means.' ~ arm ~ '_residual',
            ) }} as adlift_{{ arm }},
            {% endfor %}
            terms.adlift_f
        from ({{ terms }}) as terms
        inner join adlift_means as means on {{ adlift._same_group(group_by, 'terms', 'means') }}
        where terms.adlift_is_usable
    ),

    {% if cluster %}
    adlift_cluster_influences as (
        select
            {{ keys }}
            sum(adlift_exposed) as adlift_exposed,
            sum(adlift_control) as adlift_control,
            max(adlift_f) as adlift_f
        from adlift_influences
        group by {{ keys }} adlift_cluster
    ),
    {% endif %}

    adlift_variances as (
        select
            {{ keys }}
            {{ adlift._variance('sum(adlift_f)', 'adlift_exposed') }} as exposed_variance,
            {{ adlift._variance('sum(adlift_f)', 'adlift_control') }} as control_variance,
            {{ adlift._variance('sum(adlift_f)', 'adlift_exposed', 'adlift_control') }} as covariance
        from {{ 'adlift_cluster_influences' if cluster else 'adlift_influences' }}
        {{ adlift._group_by(group_by) }}
    )

    select
        {{ adlift._leading(group_by, 'means') }}
        {% for arm in arms %}
        cast(round(means.{{ arm }}_rows) as bigint) as {{ arm }}_rows,
        means.{{ arm }}_weight * means.{{ arm }}_weight / means.{{ arm }}_squared_weight as {{ arm }}_effective_size,
        means.{{ arm }}_prediction + means.{{ arm }}_residual as {{ arm }}_rate,
        variances.{{ arm }}_variance,
        {% endfor %}
        variances.covariance,
        means.rows_left_out
    from adlift_means as means
    left join adlift_variances as variances on {{ adlift._same_group(group_by, 'means', 'variances') }}
{% endmacro %}


{# A unit's part of one arm's rate, given its shares of the arm's weight and of the target group's. With
   the two means taken off, it is the unit's influence on that rate. #}
{% macro _robust_term(outcome, in_arm, prediction, arm_share, target_share, mean_prediction=0, mean_residual=0) -%}
    ({{ target_share }} * ({{ prediction }} - {{ mean_prediction }})
    + case when {{ in_arm }} then 1 else 0 end * {{ arm_share }} * ({{ outcome }} - {{ prediction }} - {{ mean_residual }}))
{%- endmacro %}


{# Of a figure on which each of `count` independent rows has this influence; with two, their covariance. #}
{% macro _variance(count, influence, other=none) -%}
    {{ count }} / (case when {{ count }} > 1 then {{ count }} - 1 end) * sum({{ influence }} * {{ other or influence }})
{%- endmacro %}
