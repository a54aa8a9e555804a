{# The difference and the ratio of the two rates of `_arm_rates`. What is undefined is NULL. #}
{% macro _contrast(arm_rates, group_by) %}
    {% set z = adlift._z_95() %}
    select
        {{ adlift._leading(group_by) }}
        exposed_rows,
        control_rows,
        rows_left_out,
        exposed_effective_size,
        control_effective_size,
        exposed_rate,
        control_rate,
        sqrt(exposed_variance) as exposed_rate_se,
        sqrt(control_variance) as control_rate_se,
        difference,
        difference_se,
        difference - {{ z }} * difference_se as difference_low,
        difference + {{ z }} * difference_se as difference_high,
        {{ adlift._normal_p_value('(difference / nullif(difference_se, 0))') }} as p_value,
        amplifier,
        log_amplifier_se,
        -- Past this the bounds overflow.
        case when log_amplifier_se < 100 then amplifier * exp(-{{ z }} * log_amplifier_se) end as amplifier_low,
        case when log_amplifier_se < 100 then amplifier * exp({{ z }} * log_amplifier_se) end as amplifier_high
    from (
        select
            *,
            exposed_rate - control_rate as difference,
            -- abs() only undoes rounding below zero.
            sqrt(abs(exposed_variance + control_variance - 2 * covariance)) as difference_se,
            case when control_rate > 0 and exposed_rate >= 0 then exposed_rate / control_rate end as amplifier,
            case
                when control_rate > 0 and exposed_rate > 0 then sqrt(abs(
                    exposed_variance / exposed_rate / exposed_rate
                    + control_variance / control_rate / control_rate
                    - 2 * covariance / exposed_rate / control_rate
                ))
            end as log_amplifier_se
        from ({{ arm_rates }}) as arm_rates
    ) as contrasts
{% endmacro %}
