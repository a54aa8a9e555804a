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


{# The end of a sentence about unfinished windows: which log ends when, and what to do. #}
{% macro _log_end_advice(periods) -%}
    concat_ws('',
        ', as ' || coalesce('adlift_' || {{ periods }}.first_log_to_end || ' is', 'the logs are')
        || ' complete only through ' || cast({{ adlift._local_day(periods ~ '.complete_through') }} as string),
        case
            when {{ periods }}.first_log_to_end = 'impressions'
                then '; load the later impressions or, if the campaign ended then, make that day the end of the study, or set adlift_complete_through.'
            else '; run again later, shorten window_days, or set adlift_complete_through.'
        end
    )
{%- endmacro %}
