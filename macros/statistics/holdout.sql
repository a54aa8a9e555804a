{#
    A condition that is true for a random `share` of ids, and the same on every engine: the MD5 of
    "<salt>:<id>" starts below a limit. With one salt, a larger holdout contains every smaller one.
#}
{% macro holdout(id, salt, share) %}
    {% if share is not number or not 0 < share < 1 %}
        {% do adlift._mistake('the macro holdout: share must be a number between 0 and 1, not "' ~ share ~ '".') %}
    {% endif %}
    {% if not modules.re.fullmatch('[A-Za-z0-9_. -]+', salt | string) %}
        {% do adlift._mistake('the macro holdout: salt may hold only letters, digits, spaces, "_", "." and "-", not "' ~ salt ~ '".') %}
    {% endif %}
    {% set text = dbt.concat(["'" ~ salt ~ ":'", 'cast(' ~ id ~ ' as ' ~ dbt.type_string() ~ ')']) %}
    {{ return('(' ~ id ~ ' is not null and substr(' ~ dbt.hash(text) | trim ~ ", 1, 8) < '" ~ '%08x' % (share * 4294967296) | int ~ "')") }}
{% endmacro %}
