{# Whether the whole text matches a regular expression. #}
{% macro _matches(text, pattern) %}
    {{ return(adapter.dispatch('_matches', 'adlift')(text, adlift._text(pattern))) }}
{% endmacro %}

{% macro default___matches(text, pattern) %}
    {{ return('regexp_full_match(' ~ text ~ ', ' ~ pattern ~ ')') }}
{% endmacro %}


{% macro _remove_matches(text, pattern) %}
    {{ return(adapter.dispatch('_remove_matches', 'adlift')(text, adlift._text(pattern))) }}
{% endmacro %}

{% macro default___remove_matches(text, pattern) %}
    {{ return('regexp_replace(' ~ text ~ ', ' ~ pattern ~ ", '', 'g')") }}
{% endmacro %}


{# A date or time, or ISO text for one, as days since 1970; NULL for other text. #}
{% macro _days_since_1970(expression) %}
    {{ return(adapter.dispatch('_days_since_1970', 'adlift')(expression)) }}
{% endmacro %}

{% macro default___days_since_1970(expression) %}
    {# Through text, so that a time with a zone is not first moved to the machine's own. #}
    {{ return('(epoch(try_cast(cast(' ~ expression ~ ' as string) as timestamp)) / 86400)') }}
{% endmacro %}
