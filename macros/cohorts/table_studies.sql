{# The table studies, each with a `source`: its table opened, and its columns found and typed. #}
{% macro _table_studies() %}
    {% set readable = [] %}
    {% for study in adlift._studies('table') if adlift._is_readable(study.table) %}
        {% if 'source' not in study %}{% do study.update(source=adlift._table_source(study)) %}{% endif %}
        {% do readable.append(study) %}
    {% endfor %}
    {{ return(readable) }}
{% endmacro %}


{% macro _table_source(study) %}
    {% set input = adlift._open(study.place, study.table, [study.exposure] + study.outcomes, {'eligible': study.eligible}) %}
    {% set roles = adlift._column_roles(study, input) %}
    {% set named = {} %}
    {% for key in ['user_id', 'exposure', 'propensity', 'item', 'click'] %}
        {% do named.update({key: none if study[key] is none else adlift._column(input, key, study[key])}) %}
    {% endfor %}
    {% set features = adlift._matching_columns(input, 'features', study.features + adlift._as_list(study.item), roles | list) %}
    {# Before the profile, which would take long. #}
    {% do adlift._check_limit(study.place, 'features', features | length) %}
    {% set outcomes = [] %}
    {% for key in ['outcomes', 'null_outcomes'] %}
        {% for name in study[key] %}{% do outcomes.append(adlift._column(input, key, name)) %}{% endfor %}
    {% endfor %}

    {% set measured = outcomes + [named.exposure, named.propensity, named.click] | select | list %}
    {% set profiled = adlift._profile(input, features + measured) %}
    {% do adlift._check_numeric(study, input, profiled, roles) %}
    {% set typed_features = [] %}
    {% for column in features %}
        {# An item is a name even where it looks like a number. #}
        {% set as_item = {'reading': 'label', 'levels': 0, 'rare_share': 0} if column.key == (named.item or {}).get('key') else {} %}
        {% do typed_features.append(dict(profiled[column.key], **as_item)) %}
    {% endfor %}
    {% set typed_outcomes = [] %}
    {% for column in outcomes %}
        {% do typed_outcomes.append(dict(column, number=adlift._as_number(profiled[column.key]), is_null=loop.index > study.outcomes | length)) %}
    {% endfor %}
    {% set segments = [] %}
    {% for column in adlift._matching_columns(input, 'segments', study.segments, roles | list) %}
        {% do segments.append({'name': column.name, 'sql': adlift._as_label(column)}) %}
    {% endfor %}

    {{ return(dict(
        adlift._as_features(input, typed_features),
        input=input,
        user_id=named.user_id,
        item=named.item,
        exposure=profiled[named.exposure.key],
        propensity=adlift._as_number(profiled[named.propensity.key]) if named.propensity else none,
        click=adlift._as_number(profiled[named.click.key]) if named.click else none,
        outcomes=typed_outcomes,
        segments=segments,
        findings=adlift._feature_findings(typed_features),
    )) }}
{% endmacro %}


{# The setting that names each column which must not also be a feature or a segment. #}
{% macro _column_roles(study, input) %}
    {% set roles = {} %}
    {% for key in ['user_id', 'exposure', 'outcomes', 'null_outcomes', 'click', 'propensity', 'features', 'segments'] %}
        {% for name in adlift._as_list(study[key]) %}
            {% set earlier = roles.get(adlift._column_key(name)) %}
            {% set is_harmless = earlier == 'propensity' or [earlier, key] == ['outcomes', 'click'] %}
            {% if earlier and not is_harmless %}
                {% do adlift._mistake(study.place, '"' ~ name ~ '" is named in both ' ~ earlier ~ ' and ' ~ key
                    ~ ('; ' ~ key ~ ' may describe users only as they were before the campaign' if key in ['features', 'segments'] else '')) %}
            {% endif %}
            {% if key not in ['features', 'segments'] %}{% do roles.setdefault(adlift._column_key(name), key) %}{% endif %}
        {% endfor %}
    {% endfor %}
    {# A pattern must not pick a column that one of these was mapped from. #}
    {% for name, theirs in (study.table.get('columns') or {}).items() if theirs is not mapping and adlift._column_key(name) in roles %}
        {% do roles.setdefault(adlift._column_key(theirs), 'columns') %}
    {% endfor %}
    {{ return(roles) }}
{% endmacro %}


{# A column without a single number or flag is a mistake in the settings. A few bad cells are not. #}
{% macro _check_numeric(study, input, profiled, roles) %}
    {% for key, role in roles.items() if key in profiled and not (role == 'exposure' and study.has_labels) %}
        {% set column = profiled[key] %}
        {% if column.type in ['date', 'timestamp', 'timestamptz'] or column.reading == 'time' %}
            {% do adlift._mistake(study.place, role ~ ' names "' ~ column.name ~ '", which holds dates; turn them into 0 and 1 in "columns"') %}
        {% elif column.reading == 'label' and not column.has_numbers %}
            {% do adlift._mistake(study.place, role ~ ' names "' ~ column.name ~ '", which holds labels such as "' ~ column.example ~ '"; '
                ~ ('say which is which with the keys "exposed" and "control"' if role == 'exposure' else 'turn them into numbers in "columns"')) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
