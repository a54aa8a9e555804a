{# Statements after which each `result` holds the rows of its `draft`, and its own rows that meet
   `is_kept`. A column that only one of the two has stays, and is NULL for the other's rows. #}
{% macro _replace_results(replacements) %}
    {{ return(adapter.dispatch('_replace_results', 'adlift')(replacements)) }}
{% endmacro %}

{% macro default___replace_results(replacements) %}
    {% for table in replacements %}
        create table if not exists {{ table.result }} as select * from {{ table.draft }} where false;
        create or replace table {{ table.result }} as
        select * from {{ table.draft }}
        union all by name
        select * from {{ table.result }} where {{ table.is_kept }};
    {% endfor %}
{% endmacro %}
