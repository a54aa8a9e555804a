{# Stops the run with one sentence. `place` says where the mistake is: 'study "spring"'. #}
{% macro _mistake(place, problem) %}
    {# A compiler error would be followed by the stack of macros. #}
    {% do exceptions.raise_fail_fast_error('adlift: ' ~ place ~ ': ' ~ problem ~ ('' if problem.endswith('?') else '.')) %}
{% endmacro %}


{# The end of a sentence that offers the valid name nearest to a wrong one. #}
{% macro _suggestion(wrong, names) %}
    {% set wanted = adlift._letter_pairs(wrong) %}
    {% set ranked = [] %}
    {% for name in names %}
        {% set pairs = adlift._letter_pairs(name) %}
        {% set shared = pairs | select('in', wanted) | list | length %}
        {% do ranked.append([-shared / (pairs | length + wanted | length), name | string]) %}
    {% endfor %}
    {{ return('; did you mean "' ~ (ranked | sort(case_sensitive=true) | first)[1] ~ '"?' if ranked else '') }}
{% endmacro %}

{# Letters count too, so that a name with two of them swapped stays near. #}
{% macro _letter_pairs(name) %}
    {% set padded = '^' ~ name | lower ~ '$' %}
    {{ return(modules.re.findall('(?=(..))', padded) + padded[1:-1] | list) }}
{% endmacro %}


{% macro _check_keys(place, given, required, optional) %}
    {% set known = required + optional | list %}
    {% if given is not mapping %}
        {% do adlift._mistake(place, 'expected keys such as ' ~ known[:3] | join(', ') ~ ', but found "' ~ given ~ '"') %}
    {% endif %}
    {% for key in given if key not in known %}
        {% do adlift._mistake(place, 'unknown key "' ~ key ~ '"' ~ adlift._suggestion(key, known)) %}
    {% endfor %}
    {% for key in required if given.get(key) is none %}
        {% do adlift._mistake(place, 'the key "' ~ key ~ '" is required') %}
    {% endfor %}
{% endmacro %}


{% macro _check_choice(place, key, value, choices) %}
    {% if value not in choices %}
        {% do adlift._mistake(place, key ~ ' cannot be "' ~ value ~ '", only ' ~ choices | join(', ') ~ adlift._suggestion(value, choices)) %}
    {% endif %}
{% endmacro %}


{% macro _check_whole_number(place, key, value, least, most) %}
    {% if value is not integer or not least <= value <= most %}
        {% do adlift._mistake(place, key ~ ' must be a whole number from ' ~ least ~ ' to ' ~ most ~ ', not "' ~ value ~ '"') %}
    {% endif %}
{% endmacro %}


{% macro _check_limit(place, what, count) %}
    {% set limit = adlift._limits()[what] %}
    {% if count > limit %}
        {% do adlift._mistake(place, '{:,} {} are more than the limit of {:,}'.format(count, what, limit)) %}
    {% endif %}
{% endmacro %}
