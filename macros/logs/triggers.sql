{# Names a kind of trigger event, the same in every run. #}
{% macro _source_key(trigger) %}
    {{ return(adlift._hash([trigger ~ '.source_log', trigger ~ '.source_name', trigger ~ '.slot'])) }}
{% endmacro %}


{# All activity is one kind of trigger, and each outcome or audience is one. #}
{% macro _source_name(event) -%}
    case when {{ event }}.log_name = 'activity' then '' else {{ event }}.event_name end
{%- endmacro %}
