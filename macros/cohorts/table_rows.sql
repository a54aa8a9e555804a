{# Why a row of a table study is left out, by step, in the order in which the rules apply. #}
{% macro _table_rules() %}
    {{ return({
        1: 'no user id, or a placeholder',
        2: 'not eligible',
        3: 'exposure missing or unreadable',
        4: 'neither exposed nor control',
    }) }}
{% endmacro %}


{#
    A table study's rows, with these columns beside their own:

    adlift_user_id    text; NULL throughout without a user_id
    adlift_item       text
    adlift_arm        0 for a control, else the number of the exposed arm
    adlift_rule       the step of `_table_rules` that leaves the row out, or 0
#}
{% macro _table_rows(study) %}
    {% set source = study.source %}
    {% set exposure = source.exposure %}
    (
        select
            *,
            case
                {% if source.user_id %}when adlift_user_id is null then 1{% endif %}
                {% if study.eligible is not none %}when not adlift_eligible then 2{% endif %}
                when adlift_arm is not null then 0
                {% if study.has_labels %}when {{ adlift._as_label(exposure) }} is not null then 4{% endif %}
                else 3
            end as adlift_rule
        from (
            select
                *,
                {{ adlift._as_user_id(source.user_id) if source.user_id else adlift._text(none) }} as adlift_user_id,
                {{ adlift._as_label(source.item) if source.item else adlift._text(none) }} as adlift_item,
                case
                    {% for label in study.control %}
                    when {{ adlift._has_label(exposure, label) }} then 0
                    {% endfor %}
                    {% for arm in study.arms %}
                    when {{ adlift._has_label(exposure, arm.label) }} then {{ arm.number }}
                    {% endfor %}
                end as adlift_arm
            from {{ source.input.sql }} as input
            {% if source.input.csv is not none %}
            {% set telling = [exposure, source.user_id] + source.outcomes if source.user_id else source.input.columns.values() | selectattr('type', 'eq', 'text') %}
            -- Spreadsheets save empty rows.
            where trim(concat({{ telling | join(', ', 'sql') }})) <> ''
            {% endif %}
        ) as labelled
    )
{% endmacro %}


{# YAML turns No into false and 1 into a number, so those match every spelling of their value. #}
{% macro _has_label(column, label) %}
    {% if label is number %}{{ return(adlift._as_number(column) ~ ' = ' ~ label | float) }}{% endif %}
    {{ return('lower(' ~ adlift._as_label(column) ~ ') = lower(' ~ adlift._text(label | string | trim) ~ ')') }}
{% endmacro %}


{# The rows that stay, with the hashes that identify them: adlift_cluster_id and adlift_unit_id. #}
{% macro _keyed_table_rows(study) %}
    {% set source = study.source %}
    {% if source.user_id %}
        {% set user = ['adlift_user_id'] %}
    {% else %}
        {# By their values alone, identical rows would all share a fold. Numbering them in the order of
           their outcomes keeps the result free of the rows' order. #}
        {% set values = adlift._hash(['adlift_arm'] + (source.numbers + source.labels) | map(attribute='sql') | list) %}
        {% set rest = source.outcomes | map(attribute='number') | list
            + [source.propensity, source.click] | select | list + source.segments | map(attribute='sql') | list %}
        {% set user = [values, 'row_number() over (partition by ' ~ values ~ ' order by ' ~ rest | join(', ') ~ ')'] %}
    {% endif %}
    (
        select
            *,
            {{ adlift._hash(['adlift_cluster_id', 'adlift_item']) if source.item else 'adlift_cluster_id' }} as adlift_unit_id
        from (
            select *, {{ adlift._cluster_id(study.seed, user) }} as adlift_cluster_id
            from {{ adlift._table_rows(study) }} as table_rows
            where adlift_rule = 0
        ) as clustered
    )
{% endmacro %}


{# Whether any outcome of a row is other than zero. #}
{% macro _is_converter(source) %}
    {{ return('coalesce(' ~ source.outcomes | join(' <> 0 or ', 'number') ~ ' <> 0, false)') }}
{% endmacro %}
