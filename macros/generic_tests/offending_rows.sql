{# The rows of a result table that meet a condition. A misspelt study offends too, or its test could never fail. #}
{% macro _offending_rows(model, studies, columns, condition) %}
    {% set named = adlift._as_list(studies) %}
    select
        {{ adlift._leading(columns, 'results') }}
        {{ 'named' if named else 'results' }}.study
    from {{ model }} as results
    {% if named %}
    right join (
        {% for study in named %}{{ 'union all' if not loop.first }} select {{ adlift._text(study) }} as study {% endfor %}
    ) as named on results.study = named.study
    {% endif %}
    where results.study is null or {{ condition }}
{% endmacro %}
