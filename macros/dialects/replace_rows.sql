{# Statements after which `result` holds the rows of `draft`, and its own rows that meet `is_kept`.
   A column that only one of the two has stays, and is NULL for the other's rows. #}
{% macro _replace_rows(result, draft, is_kept) %}
    {{ return(adapter.dispatch('_replace_rows', 'adlift')(result, draft, is_kept)) }}
{% endmacro %}

{% macro default___replace_rows(result, draft, is_kept) %}
    create table if not exists {{ result }} as select * from {{ draft }} where false;
    create or replace table {{ result }} as
    select * from {{ draft }}
    union all by name
    select * from {{ result }} where {{ is_kept }}
{% endmacro %}
