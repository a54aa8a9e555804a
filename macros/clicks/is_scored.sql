{# Whether a measure gets a score for each user: an outcome has one, and in a log study it is `converters`.
   The query must join adlift_int_comparisons as `comparisons` and adlift_int_measures as `measures`. #}
{% macro _is_scored() -%}
    (
        comparisons.user_scores
        and not measures.is_null_outcome
        and (comparisons.kind = 'table' or measures.metric = 'converters')
    )
{%- endmacro %}
