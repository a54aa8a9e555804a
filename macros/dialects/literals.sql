{# Users' text enters SQL only through these macros, so it always stays text. #}

{% macro _text(value) %}
    {% if value is none %}{{ return('cast(null as string)') }}{% endif %}
    {{ return(adapter.dispatch('_text', 'adlift')(value | string)) }}
{% endmacro %}

{% macro default___text(value) %}
    {{ return("'" ~ value.replace("'", "''") ~ "'") }}
{% endmacro %}


{% macro _text_list(values) %}
    {% set literals = [] %}
    {% for value in values %}{% do literals.append(adlift._text(value)) %}{% endfor %}
    {{ return(literals | join(', ') or 'null') }}
{% endmacro %}


{% macro _identifier(name) %}
    {{ return(adapter.dispatch('_identifier', 'adlift')(name)) }}
{% endmacro %}

{% macro default___identifier(name) %}
    {{ return('"' ~ name.replace('"', '""') ~ '"') }}
{% endmacro %}


{# A select of `rows`, which are dicts and may be none at all. `types` maps each column to its type. #}
{% macro _rows(types, rows) %}
    select
        {% for name, type in types.items() -%}
        cast({{ name }} as {{ type }}) as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from (
        values
        {% for row in rows or [{}] -%}
        ({% for name in types -%}
            {{ 'null' if row.get(name) is none else adlift._text(row[name]) }}{{ ', ' if not loop.last }}
        {%- endfor %}){{ ',' if not loop.last }}
        {% endfor %}
    ) as given ({{ types | join(', ') }})
    {{ 'where false' if not rows }}
{% endmacro %}
