{# Studies run on two engines. The private macros of this folder choose between them with this. #}
{% macro _on(duckdb, spark) %}
    {{ return(spark if target.type == 'adlift_spark' else duckdb) }}
{% endmacro %}


{# A well-mixed bigint, never negative. xxhash64 would skip a NULL; DuckDB's inner hash only xors. #}
{% macro _hash(expressions) %}
    {% set with_nulls = [] %}
    {% for expression in expressions %}{% do with_nulls.extend([expression, 'isnull(' ~ expression ~ ')']) %}{% endfor %}
    {{ return(adlift._on(
        'cast(hash(hash(' ~ expressions | join(', ') ~ ')) >> 1 as bigint)', 'shiftrightunsigned(xxhash64(' ~ with_nulls | join(', ') ~ '), 1)'
    )) }}
{% endmacro %}


{# Users' text enters SQL only through this. On Spark a backslash escapes, and ${...} names a setting. #}
{% macro _text(value) %}
    {% set text = value | string %}
    {{ return("'" ~ adlift._on(text.replace("'", "''"), text.replace('\\', '\\\\').replace("'", "\\'").replace('${', '$\\{')) ~ "'") }}
{% endmacro %}


{# Named values as JSON, from which Python makes a sentence. #}
{% macro _facts() %}
    {% set pairs = [] %}
    {% for name, sql in kwargs.items() %}{% do pairs.append("'" ~ name ~ "', " ~ sql) %}{% endfor %}
    {{ return(adlift._on('cast(json_object({}) as string)', 'to_json(named_struct({}))').format(pairs | join(', ')) if pairs else 'cast(null as string)') }}
{% endmacro %}


{# Ends a table's query, so that a filter on these can skip most of it. Spark would run the query twice to sort it. #}
{% macro _stored_in_order(columns) %}
    {{ return(adlift._on('order by ' ~ columns | join(', '), '')) }}
{% endmacro %}


{# How the typed inputs are materialized. Spark's catalog holds at most 32,700 characters of a view. #}
{% macro _input_view() %}
    {{ return(adlift._on('adlift_view', 'ephemeral')) }}
{% endmacro %}
