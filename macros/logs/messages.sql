{# The end of a sentence about a name that its log lacks: the nearest that it has. #}
{% macro _name_advice(log_name, name) -%}
    coalesce(
        (
            select 'did you mean "' || min_by(known.event_name, known.distance || known.event_name) || '"?'
            from (
                select
                    logged.event_name,
                    lpad(cast(levenshtein(lower(logged.event_name), lower({{ name }})) as string), 6, '0') as distance
                from {{ ref('adlift', 'adlift_stg_log_days') }} as logged
                where logged.log_name = {{ log_name }}
            ) as known
        ),
        'it has no rows, so check it and its "where".'
    )
{%- endmacro %}
