{# The keys of a table study, as far as they can be checked without a look at the table. #}
{% macro _table_settings(study) %}
    {% set place = study.place %}
    {% set settings = adlift._table_study_defaults() %}
    {% do adlift._check_keys(
        place, study.given, ['name', 'table', 'exposure', 'outcomes', 'features'],
        settings | list + adlift._study_defaults() | list
    ) %}
    {% for key in settings if key in study %}{% do settings.update({key: study[key]}) %}{% endfor %}
    {% do adlift._check_choice(place, 'kind', study.kind or 'table', ['table']) %}
    {% do adlift._check_choice(place, 'estimand', settings.estimand, ['treated', 'population', 'overlap']) %}
    {% do adlift._check_relation(place ~ ', table', study.table) %}
    {% if not study.outcomes %}
        {% do adlift._mistake(place, 'outcomes must name at least one column') %}
    {% endif %}
    {% for key in ['user_id', 'exposure', 'propensity', 'item', 'click'] if study.get(key) is not none %}
        {% set names = adlift._as_names(place, key, study[key]) %}
        {% if names | length != 1 %}{% do adlift._mistake(place, key ~ ' must name one column') %}{% endif %}
        {% do settings.update({key: names[0]}) %}
    {% endfor %}
    {% if study.given.get('user_scores') and settings.user_id is none %}
        {% do adlift._mistake(place, 'user_scores needs the key "user_id", to say whose each score is') %}
    {% endif %}
    {{ return(dict(
        settings,
        kind='table',
        arms=adlift._arms(place, settings.exposed, settings.control),
        control=adlift._as_list(settings.control) or [false],
        has_labels=adlift._as_list(settings.exposed) | length > 0,
        user_scores=study.user_scores and settings.user_id is not none,
    )) }}
{% endmacro %}


{% macro _arms(place, exposed, control) %}
    {% set exposed, control = adlift._as_list(exposed), adlift._as_list(control) %}
    {% if (exposed | length == 0) != (control | length == 0) %}
        {% do adlift._mistake(place, 'the keys "exposed" and "control" go together: give both, or neither for a 0/1 exposure') %}
    {% endif %}
    {% do adlift._check_limit(place, 'arms', exposed | length) %}
    {% set spellings = (exposed + control) | map('string') | map('trim') | map('lower') | list %}
    {% for label in spellings if spellings.count(label) > 1 %}
        {% do adlift._mistake(place, 'the label "' ~ label ~ '" stands twice in exposed and control') %}
    {% endfor %}
    {% set arms = [] %}
    {% for label in exposed or [true] %}
        {% do arms.append({'name': label | string if exposed | length > 1 else 'exposed', 'label': label}) %}
    {% endfor %}
    {{ return(arms) }}
{% endmacro %}
