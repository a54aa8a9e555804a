{# The end of a sentence about a name that its log lacks: the nearest that it has. #}
{% macro _name_advice(log_name, name) -%}
    coalesce(
        (
            select concat('did you mean "', min_by(known.event_name, concat(
                lpad(cast(levenshtein(lower(known.event_name), lower({{ name }})) as string), 6, '0'), known.event_name
            )), '"?')
            from {{ ref('adlift', 'adlift_stg_log_days') }} as known
            where known.log_name = {{ log_name }}
            having count(*) > 0
        ),
        'it has no rows, so check it and its "where".'
    )
{%- endmacro %}


{% macro _percent_text(share) -%}
    case when {{ share }} > 0 and {{ share }} < 0.005 then 'under 1%' else concat(cast(round(100 * {{ share }}) as integer), '%') end
{%- endmacro %}
