{#
    An expression: the status of a check with this value. `warn_if` and `fail_if` are further
    conditions, such as that the value is beyond chance.
#}
{% macro _check_status(check, value, warn_if='true', fail_if='true') -%}
    case
        when {{ value }} is null then 'not_evaluated'
        when {{ adlift._breaches(check, 'fail', value) }} and {{ fail_if }} then 'fail'
        when {{ adlift._breaches(check, 'warn', value) }} and {{ warn_if }} then 'warn'
        else 'pass'
    end
{%- endmacro %}


{# An expression: the threshold behind a status. For a pass, it is the first that could be breached. #}
{% macro _check_threshold(check, value, status=none) -%}
    case
        when {{ status or adlift._check_status(check, value) }} = 'fail' then {{ adlift._threshold(check, 'fail') }}
        else coalesce({{ adlift._threshold(check, 'warn') }}, {{ adlift._threshold(check, 'fail') }})
    end
{%- endmacro %}


{% macro _breaches(check, status, value) -%}
    ({{ value }}) {{ '<' if adlift._checks()[check].is_floor else '>' }} {{ adlift._threshold(check, status) }}
{%- endmacro %}


{% macro _threshold(check, status) -%}
    {%- set limit = adlift._thresholds()[check][status] -%}
    {{ adlift._double('null' if limit is none else limit) }}
{%- endmacro %}


{# An expression that orders statuses: the worse, the greater. #}
{% macro _severity(status) -%}
    case {{ status }} when 'fail' then 3 when 'warn' then 2 when 'pass' then 1 else 0 end
{%- endmacro %}


{# A share, for a check's message. #}
{% macro _percent_text(share) -%}
    case when {{ share }} > 0 and {{ share }} < 0.005 then 'under 1%' else concat_ws('', cast(round(100 * {{ share }}) as integer), '%') end
{%- endmacro %}
