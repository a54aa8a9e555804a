{% macro spark___matches(text, pattern) %}
    {{ return('regexp_like(' ~ text ~ ", '^(?:' || " ~ pattern ~ " || ')\\\\z')") }}
{% endmacro %}


{% macro spark___remove_matches(text, pattern) %}
    {{ return('regexp_replace(' ~ text ~ ', ' ~ pattern ~ ", '')") }}
{% endmacro %}


{% macro spark___days_since_1970(expression) %}
    {{ return('(' ~ adlift._instant(expression) ~ ' / 86400e6)') }}
{% endmacro %}
