{# The column of an opened input that the setting `key` names. #}
{% macro _column(input, key, name) %}
    {% set column = input.columns.get(adlift._column_key(name)) %}
    {% if column is none %}
        {% set names = input.columns.values() | map(attribute='name') | list %}
        {% set ending = adlift._suggestion(name, names) %}
        {% if input.csv is not none and names | length == 1 %}
            {% set ending = '; the file reads as one column, so it is empty or some row has more or fewer cells than the header' %}
        {% endif %}
        {% do adlift._mistake(input.place, key ~ ' names "' ~ name ~ '", which is not a column' ~ ending) %}
    {% endif %}
    {% if column.type == 'other' %}
        {% do adlift._mistake(input.place, key ~ ' names "' ~ name ~ '", which holds neither numbers, text nor times; convert it in "columns"') %}
    {% endif %}
    {# Results spell a name as the settings do, whatever the file's header says. #}
    {{ return(dict(column, name=name | string)) }}
{% endmacro %}


{# The columns that a list of names and * patterns picks, ordered by name. Patterns pass over the
   columns whose keys are in `passed_over`. #}
{% macro _matching_columns(input, key, names, passed_over=[]) %}
    {% set picked = {} %}
    {% for name in names %}
        {% set name_key = adlift._column_key(name) %}
        {% if '*' in name and name_key not in input.columns %}
            {% set pattern = modules.re.escape(name_key).replace('\\*', '.*') %}
            {% for column in input.columns.values() if modules.re.fullmatch(pattern, column.key) and column.key not in passed_over %}
                {% do picked.setdefault(column.key, adlift._column(input, key, column.name)) %}
            {% else %}
                {% do adlift._column(input, key, name) %}
            {% endfor %}
        {% else %}
            {% do picked.update({name_key: adlift._column(input, key, name)}) %}
        {% endif %}
    {% endfor %}
    {{ return(picked.values() | sort(attribute='key') | list) }}
{% endmacro %}


{# Profiled columns as features: {numbers, labels}, each a list of {name, sql}. #}
{% macro _as_features(input, columns) %}
    {% do adlift._check_limit(input.place, 'features', columns | length) %}
    {% set numbers, labels = [], [] %}
    {% for column in columns %}
        {% if column.reading != 'label' %}
            {% do numbers.append({'name': column.name, 'sql': adlift._as_number(column)}) %}
        {% endif %}
        {% if column.reading == 'label' or column.may_be_code %}
            {% do adlift._check_limit(input.place ~ ', feature "' ~ column.name ~ '"', 'levels', column.levels) %}
            {% do labels.append({'name': column.name ~ (' (as a label)' if column.may_be_code and column.reading != 'label' else ''), 'sql': adlift._as_label(column)}) %}
        {% endif %}
    {% endfor %}
    {{ return({'numbers': numbers, 'labels': labels}) }}
{% endmacro %}


{# Findings about profiled columns that could not be read in full, as rows without a comparison. #}
{% macro _feature_findings(columns) %}
    {% set findings = [] %}
    {% for column in columns if column.type == 'text' %}
        {% if column.reading != 'label' and column.unreadable %}
            {% do findings.append({
                'check_name': 'unreadable_cells', 'subject': column.name, 'value': column.unreadable, 'threshold': 0, 'status': 'warn',
                'message': 'The feature "{}" holds numbers, but {:,} of its cells, such as "{}", are something else and count as missing; correct them.'
                    .format(column.name, column.unreadable, column.example),
            }) %}
        {% elif column.reading == 'label' and column.levels > 100 and column.rare_share > 0.5 %}
            {% do findings.append({
                'check_name': 'rare_labels', 'subject': column.name, 'value': column.rare_share, 'threshold': 0.5, 'status': 'warn',
                'message': 'The feature "{}" is read as {:,} labels, most of them too rare to adjust for; if they are numbers or dates, convert them in "columns".'
                    .format(column.name, column.levels),
            }) %}
        {% endif %}
    {% endfor %}
    {{ return(findings) }}
{% endmacro %}
