{# One relation of the table studies and the same of the log studies, as a single subquery. #}
{% macro _from_cohorts(name, columns) %}
    (
        {% for sort in ['table', 'log'] if sort == 'table' or adlift._is_needed('log') %}
        {{ 'union all' if not loop.first }}
        select {{ columns | join(', ') }} from {{ ref('adlift', 'adlift_int_' ~ sort ~ '_' ~ name) }}
        {% endfor %}
    )
{% endmacro %}


{# The columns of a sample of units, whatever sort of study it comes from. #}
{% macro _unit_columns() %}
    {{ return({
        'comparison_id': 'integer',
        'unit_id': 'bigint',
        'cluster_id': 'bigint',
        'draw': 'double',
        'is_exposed': 'boolean',
        'is_counted': 'boolean',
        'is_converter': 'boolean',
        'user_id': 'string',
        'item': 'string',
        'supplied_propensity': 'double',
        'numbers': adlift._array_type('double'),
        'labels': adlift._array_type('string'),
        'segments': adlift._array_type('string'),
        'outcomes': adlift._array_type('double'),
        'clicks': adlift._array_type('boolean'),
    }) }}
{% endmacro %}


{% macro _finding_columns() %}
    {{ return({
        'comparison_id': 'integer',
        'measure': 'integer',
        'check_name': 'string',
        'subject': 'string',
        'value': 'double',
        'threshold': 'double',
        'status': 'string',
        'message': 'string',
    }) }}
{% endmacro %}
