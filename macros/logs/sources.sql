{# Each log's own columns: the one that names its events, and the one that holds money. #}
{% macro _log_columns() %}
    {{ return({
        'activity': {'name': 'category', 'amount': none},
        'impressions': {'name': 'placement', 'amount': 'cost'},
        'outcomes': {'name': 'outcome', 'amount': 'value'},
        'audiences': {'name': 'audience', 'amount': none},
    }) }}
{% endmacro %}


{# The logs that the user gave, opened, by name: each {input, ...} with the SQL of its typed columns. #}
{% macro _event_logs() %}
    {% set logs, memory = {}, adlift._memory() %}
    {% for name in adlift._log_columns() %}
        {% set relation = adlift._readable_log_relation(name) %}
        {% if relation is not none %}
            {% if 'log ' ~ name not in memory %}{% do memory.update({'log ' ~ name: adlift._event_log(name, relation)}) %}{% endif %}
            {% do logs.update({name: memory['log ' ~ name]}) %}
        {% endif %}
    {% endfor %}
    {{ return(logs) }}
{% endmacro %}


{% macro _event_log(name, relation) %}
    {% set own = adlift._log_columns()[name] %}
    {% set input = adlift._open('adlift_' ~ name, relation, ['user_id', 'event_at']) %}
    {% set user_id, event_at = adlift._log_column(input, 'user_id'), adlift._log_column(input, 'event_at') %}
    {% set is_named = name != 'activity' or own.name in input.columns %}
    {% set has_event_ids = own.amount and 'event_id' in input.columns %}
    {% set click = adlift._click_column(input) if name == 'impressions' else none %}
    {{ return({
        'input': input,
        'is_filled': "trim(concat(" ~ user_id.sql ~ ', ' ~ event_at.sql ~ ")) <> ''" if input.csv is not none else 'true',
        'user_id': adlift._as_user_id(user_id),
        'time': adlift._as_time(input, dict(event_at, mapped_from=(relation.get('columns') or {}).get('event_at', 'event_at')), relation.get('timezone')),
        'zone': relation.get('timezone'),
        'event_name': adlift._as_label(adlift._log_column(input, own.name)) if is_named else 'null',
        'event_id': adlift._as_label(adlift._log_column(input, 'event_id')) if has_event_ids else 'null',
        'amount': adlift._log_number(input, adlift._log_column(input, own.amount)) if own.amount in input.columns else 'null',
        'clicked': adlift._log_number(input, click) ~ ' > 0' if click else 'null',
    }) }}
{% endmacro %}


{% macro _log_column(input, name) %}
    {% if name not in input.columns and input.columns | length > 1 %}
        {% do adlift._mistake(input.place, 'there is no column "' ~ name ~ '", so say which is meant with columns: {' ~ name ~ ': your_column}'
            ~ adlift._suggestion(name, input.columns.values() | map(attribute='name') | list)) %}
    {% endif %}
    {{ return(adlift._column(input, 'adlift', name)) }}
{% endmacro %}


{% macro _log_number(input, column) %}
    {% set profiled = adlift._profile(input, [column])[column.key] %}
    {% if column.type in ['date', 'timestamp', 'timestamptz'] or profiled.reading in ['label', 'time'] %}
        {% do adlift._mistake(input.place, 'the column "' ~ column.name ~ '" does not hold numbers; convert it in "columns"') %}
    {% endif %}
    {{ return(adlift._as_number(profiled)) }}
{% endmacro %}


{% macro _click_column(input) %}
    {% set columns = {} %}
    {% for study in adlift._studies('log') if study.click is not none %}
        {% set column = adlift._column(dict(input, place=study.place), 'click', study.click) %}
        {% do columns.update({column.key: column}) %}
        {% if columns | length > 1 %}
            {% do adlift._mistake(study.place, 'click names "' ~ study.click ~ '", but all log studies must name the same column of adlift_impressions') %}
        {% endif %}
    {% endfor %}
    {{ return(columns.values() | first if columns else none) }}
{% endmacro %}


{# adlift_users as {input, user_id}, or none. #}
{% macro _user_list(place='adlift_users', eligible=none) %}
    {% set relation = adlift._readable_log_relation('users') %}
    {% if relation is none %}{{ return(none) }}{% endif %}
    {% set input = adlift._open(place, relation, ['user_id'], {'eligible': eligible}) %}
    {{ return({'input': input, 'user_id': adlift._as_user_id(adlift._log_column(input, 'user_id'))}) }}
{% endmacro %}


{# What a study takes from adlift_users: `numbers`, `labels` and `segments`, each a list of {name, sql}. #}
{% macro _user_attributes(study) %}
    {% set users = adlift._user_list(study.place ~ ', adlift_users', study.eligible) %}
    {% if users is none or not adlift._reads_user_list(study) %}
        {{ return({'input': none, 'numbers': [], 'labels': [], 'segments': [], 'findings': []}) }}
    {% endif %}
    {% set id_keys = ['user_id', adlift._column_key((adlift._log_relation('users').get('columns') or {}).get('user_id'))] %}
    {% set features = adlift._profile(users.input, adlift._matching_columns(users.input, 'features', study.features, id_keys)).values() | list %}
    {% for column in features if column.key in id_keys %}
        {% do adlift._mistake(study.place, '"' ~ column.name ~ '" is the user id, and cannot be a feature') %}
    {% endfor %}
    {% set segments = [] %}
    {% for column in adlift._matching_columns(users.input, 'segments', study.segments, id_keys) %}
        {% do segments.append({'name': column.name, 'sql': adlift._as_label(column)}) %}
    {% endfor %}
    {{ return(dict(users, segments=segments, findings=adlift._feature_findings(features), **adlift._as_features(users.input, features))) }}
{% endmacro %}


{# A select of each comparison and input that was given, and whether the comparison cannot do without it. #}
{% macro _log_inputs_by_comparison() %}
    {% set rows = [] %}
    {% for study in adlift._studies('log') %}
        {% for name, is_required in {
            'activity': true,
            'impressions': true,
            'outcomes': study.outcomes | length > 0,
            'audiences': study.audience | length > 0,
            'users': adlift._reads_user_list(study) or adlift._log_relation('activity') is none,
        }.items() if adlift._log_relation(name) is not none %}
            {% do rows.append({'comparison_id': study.arms[0].comparison_id, 'log_name': name, 'is_required': is_required}) %}
        {% endfor %}
    {% endfor %}
    {{ adlift._rows({'comparison_id': 'integer', 'log_name': 'string', 'is_required': 'boolean'}, rows) }}
{% endmacro %}
