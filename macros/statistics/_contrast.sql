{#
    The difference and the ratio of the two rates of `_arm_rates`. What is undefined is NULL.
    The two intervals are different approximations. Where only one of them holds "no effect", the other
    takes over its bound on that side, so that they never disagree.
#}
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
        case when lower_difference > 0 and lower_ratio <= 1 then (lower_ratio - 1) * control_rate else lower_difference end as difference_low,
        case when upper_difference < 0 and upper_ratio >= 1 then (upper_ratio - 1) * control_rate else upper_difference end as difference_high,
        {{ adlift._normal_p_value('adlift_score') }} as p_value,
        amplifier,
        log_amplifier_se,
        case when lower_ratio > 1 and lower_difference <= 0 then greatest(1 + lower_difference / control_rate, 0) else lower_ratio end as amplifier_low,
        case when upper_ratio < 1 and upper_difference >= 0 then 1 + upper_difference / control_rate else upper_ratio end as amplifier_high
    from (
        select
            *,
            difference - {{ z }} * difference_se as lower_difference,
            difference + {{ z }} * difference_se as upper_difference,
            -- Past this the bounds overflow.
            case when log_amplifier_se < 100 then amplifier * exp(-{{ z }} * log_amplifier_se) end as lower_ratio,
            case when log_amplifier_se < 100 then amplifier * exp({{ z }} * log_amplifier_se) end as upper_ratio,
            case
                when log_amplifier_se is null or log_amplifier_se >= 100 or abs(difference) <= {{ z }} * difference_se then difference / nullif(difference_se, 0)
                when abs(ln(amplifier)) <= {{ z }} * log_amplifier_se then ln(amplifier) / log_amplifier_se
                else difference / nullif(difference_se, 0)
            end as adlift_score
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
    ) as bounded
{% endmacro %}
