{# The relation that the var adlift_<name> gives, checked, or none. #}
{% macro _log_relation(name) %}
    {% set relation = adlift._demo_log_inputs().get(name) if adlift._is_demo() else var('adlift_' ~ name, none) %}
    {% if relation is not none %}
        {% do adlift._check_relation('adlift_' ~ name, relation, ['complete'] if name == 'users' else []) %}
    {% endif %}
    {{ return(relation) }}
{% endmacro %}


{# The same where this run has a log study, and the relation can be read now. #}
{% macro _readable_log_relation(name) %}
    {% set relation = adlift._log_relation(name) %}
    {{ return(relation if relation is not none and adlift._is_readable(relation) and adlift._studies('log') else none) }}
{% endmacro %}


{% macro _reads_user_list(study) %}
    {{ return(study.features | length + study.segments | length > 0 or study.eligible is not none) }}
{% endmacro %}


{% macro _check_log_inputs() %}
    {% for study in adlift._studies('log') %}
        {% for name, purpose in {
            'impressions': 'the ads shown',
            'outcomes': 'the conversions' if study.outcomes or study.null_outcomes,
            'audiences': 'the entries into the audience' if study.audience,
            'users': 'features, segments and eligible' if adlift._reads_user_list(study),
            'activity': 'the users who were not exposed' if adlift._log_relation('users') is none,
        }.items() if purpose and adlift._log_relation(name) is none %}
            {% do adlift._mistake(study.place, 'the var adlift_' ~ name ~ ' is required, for ' ~ purpose) %}
        {% endfor %}
    {% endfor %}
    {% do adlift._check_timezone('adlift_timezone', adlift._timezone()) %}
    {% do adlift._complete_through() %}
    {% do adlift._event_logs() %}
    {% do adlift._user_list() %}
    {% for study in adlift._studies('log') %}{% do adlift._user_attributes(study) %}{% endfor %}
{% endmacro %}
