{# The rows of a query on a model. Some arrays' lengths are known only once the logs have been read. #}
{% macro _fetch_if_built(model, query) %}
    {% set query = query.format(ref('adlift', model)) %}
    {{ return(adlift._fetch(query) if execute and (flags.WHICH in ['run', 'build', 'retry'] or not adlift._objection(query)) else []) }}
{% endmacro %}


{% macro _log_signals() %}
    {% set query = 'select distinct comparison_id, signal, signal_name from {}' %}
    {{ return(adlift._fetch_if_built('adlift_int_log_signals', query) | sort(attribute='signal')) }}
{% endmacro %}


{% macro _log_measure_counts() %}
    {% set rows = adlift._fetch_if_built('adlift_int_log_measures', 'select comparison_id, count(*) as measures from {} group by comparison_id') %}
    {{ return(dict(zip(rows | map(attribute='comparison_id'), rows | map(attribute='measures')))) }}
{% endmacro %}


{# What is counted of all activity (signal none), of a category, or of a name in another log. #}
{% macro _counted_statistics(signal) %}
    {% set horizons = adlift._log_design().horizons | list %}
    {{ return(horizons + ['count'] if signal is none else horizons if signal > 0 else ['count']) }}
{% endmacro %}


{# The column of adlift_int_log_histories with one statistic of one signal. #}
{% macro _history_column(signal, statistic) %}
    {{ return(('all' if signal is none else 'category_' ~ signal if signal > 0 else 'event_' ~ -signal) ~ '_' ~ statistic | replace(' ', '_')) }}
{% endmacro %}


{#
    A study's `numbers`, `labels` and `segments` in the order of their slots, each a list of {name, sql}.
    The SQL reads from `chances`, `histories`, `attributes` and `periods`.
#}
{% macro _log_features(study, signals) %}
    {% set features, attributes = {}, adlift._user_attributes(study) %}
    {% for type in ['numbers', 'labels', 'segments'] %}
        {% do features.update({type: []}) %}
        {% for attribute in attributes[type] %}
            {% do features[type].append({'name': attribute.name, 'sql': adlift._element('attributes.' ~ type, loop.index)}) %}
        {% endfor %}
    {% endfor %}

    {% do features.labels.append({'name': 'chance: category', 'sql': "nullif(chances.category, '')"}) %}
    {% do features.numbers.extend([
        {'name': 'chance: off the logged pages', 'sql': 'cast(chances.is_tick as integer)'},
        {'name': 'chance: hour of the day', 'sql': 'extract(hour from ' ~ adlift._wall_time('chances.event_at') ~ ')'},
        {'name': 'chance: days into the study', 'sql': '(chances.event_at - periods.starts_at) / ' ~ adlift._duration(days=1) ~ 'e0'},
    ]) %}

    {% set all_activity = [{'signal': none, 'signal_name': 'activity'}] if adlift._log_relation('activity') else [] %}
    {% for signal in all_activity + signals | selectattr('comparison_id', 'eq', study.arms[0].comparison_id) | list %}
        {% set counts = adlift._counted_statistics(signal.signal) %}
        {% for statistic in counts + ['hours since last'] %}
            {% set column = 'histories.' ~ adlift._history_column(signal.signal, statistic) %}
            {% do features.numbers.append({
                'name': signal.signal_name ~ ': ' ~ statistic,
                'sql': 'coalesce(' ~ column ~ ', 0)' if statistic in counts else column,
            }) %}
        {% endfor %}
    {% endfor %}
    {{ return(features) }}
{% endmacro %}
