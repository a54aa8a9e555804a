{# One relation of the table studies and the same of the log studies, as a single subquery. #}
{% macro _from_cohorts(name, columns) %}
    (
        {% for sort in ['table', 'log'] if sort == 'table' or adlift._is_needed('log') %}
        {{ 'union all' if not loop.first }}
        select {{ columns | join(', ') }} from {{ ref('adlift', 'adlift_int_' ~ sort ~ '_' ~ name) }}
        {% endfor %}
    )
{% endmacro %}


{# Whether a measure gets a score for each user: an outcome has one, and in a log study it is `converters`.
   The query must join adlift_int_comparisons as `comparisons` and adlift_int_measures as `measures`. #}
{% macro _is_scored() -%}
    (comparisons.is_scored and not measures.is_null_outcome and (comparisons.kind = 'table' or measures.metric = 'converters'))
{%- endmacro %}
