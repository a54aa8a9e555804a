{# The rows of a result table that meet a condition. A misspelt study offends too, or its test could never fail. #}
{% macro _offending_rows(model, studies, columns, condition) %}
    {% set named = [] %}
    {% for study in adlift._as_list(studies) %}{% do named.append({'study': study}) %}{% endfor %}
    select
        {{ adlift._leading(columns, 'results') }}
        {{ 'named' if named else 'results' }}.study
    from {{ model }} as results
    {% if named %}
    right join ({{ adlift._rows({'study': 'string'}, named) }}) as named on results.study = named.study
    {% endif %}
    where results.study is null or {{ condition }}
{% endmacro %}
