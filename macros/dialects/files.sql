{# What follows `from`, to read a Parquet or CSV file. #}
{% macro _read_file(path, csv_options=none) %}
    {{ return(adapter.dispatch('_read_file', 'adlift')(path, csv_options)) }}
{% endmacro %}

{% macro default___read_file(path, csv_options) %}
    {% set arguments = [adlift._text(path)] %}
    {# Files of one pattern may order their columns differently. #}
    {% if modules.re.search('[*?[]', path) %}{% do arguments.append('union_by_name = true') %}{% endif %}
    {% if csv_options is none %}
        {{ return('read_parquet(' ~ arguments | join(', ') ~ ')') }}
    {% endif %}
    {# Left to guess a comment sign, the reader drops the rows that begin with #. #}
    {% do arguments.append("all_varchar = true, header = true, comment = ''") %}
    {% for option, value in csv_options.items() if option in ['delim', 'quote', 'escape', 'skip', 'encoding'] %}
        {% do arguments.append(option ~ ' = ' ~ (value | int if option == 'skip' else adlift._text(value))) %}
    {% endfor %}
    {{ return('read_csv(' ~ arguments | join(', ') ~ ')') }}
{% endmacro %}


{% macro _csv_delimiter(path) %}
    {% set first = adlift._fetch('select min(file) as file from glob(' ~ adlift._text(path) ~ ')')[0].file %}
    {{ return(adlift._fetch('select Delimiter as delimiter from sniff_csv(' ~ adlift._text(first) ~ ')')[0].delimiter) }}
{% endmacro %}
