{# The group's columns, each followed by a comma, to open a select list. #}
{% macro _leading(group_by, table=none) -%}
    {% for column in group_by %}{{ table ~ '.' if table }}{{ column }}, {% endfor %}
{%- endmacro %}


{% macro _group_by(group_by) -%}
    {{ 'group by ' ~ group_by | join(', ') if group_by }}
{%- endmacro %}


{# A join condition under which NULL is a group like any other. #}
{% macro _same_group(group_by, left, right) -%}
    {% for column in group_by -%}
        {{ adlift._is_same(left ~ '.' ~ column, right ~ '.' ~ column) }}{{ ' and ' if not loop.last }}
    {%- else -%}
        true
    {%- endfor %}
{%- endmacro %}
