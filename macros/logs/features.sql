{# The rows of a query on a model. Some arrays' lengths are known only once the logs have been read. #}
{% macro _fetch_if_built(model, query) %}
    {% set query = query.format(ref('adlift', model)) %}
    {{ return(adlift._fetch(query) if execute and (flags.WHICH in ['run', 'build', 'retry'] or not adlift._objection(query)) else []) }}
{% endmacro %}


{% macro _log_signals() %}
    {% set query = 'select distinct comparison_id, log_name, signal, signal_name, is_own, has_values, is_part_of_total from {}' %}
    {{ return(adlift._fetch_if_built('adlift_int_log_signals', query) | sort(attribute='signal')) }}
{% endmacro %}


{% macro _log_measures() %}
    {{ return(adlift._fetch_if_built('adlift_int_log_measures', 'select comparison_id, measure, outcome, metric from {}')) }}
{% endmacro %}


{#
    What a study measures of a user's past. Each is {name, column, signals, figure, horizon}: a column of
    adlift_int_log_histories, with one figure of some signals together. The horizon 0 is all time.
#}
{% macro _past_statistics(study, all_signals) %}
    {% set horizons = dict(adlift._log_design().horizons, count=0, total=0) %}
    {% set window = adlift._duration(days=study.window_days) %}
    {% set window_name = horizons.items() | selectattr(1, 'eq', window) | map('first') | first or 'last ' ~ study.window_days ~ ' days' %}
    {% do horizons.update({window_name: window}) %}
    {% set recent = ['last hour', 'last day', 'last week', 'last 4 weeks'] %}

    {% set parts = all_signals | selectattr('is_part_of_total') | map(attribute='signal') | unique | list %}
    {% set groups = [{'name': 'activity', 'key': 'all', 'signals': parts, 'counts': recent + ['count'], 'sums': []}] if parts else [] %}
    {% for signal in all_signals if signal.comparison_id == study.arms[0].comparison_id and signal.signal_name %}
        {% set spans = ['last week', window_name, 'last 4 weeks', 'last 13 weeks'] if signal.is_own else ['last 4 weeks'] %}
        {% do groups.append({
            'name': signal.signal_name,
            'key': signal.signal,
            'signals': [signal.signal],
            'counts': {'activity': recent, 'outcomes': spans + ['count']}.get(signal.log_name, ['count']),
            'sums': spans + ['total'] if signal.has_values else [],
        }) %}
    {% endfor %}

    {% set statistics = [] %}
    {% for group in groups %}
        {% set wanted = [] %}
        {% for span in group.counts | unique %}{% do wanted.append((span, 'count', horizons[span])) %}{% endfor %}
        {% for span in group.sums | unique %}{% do wanted.append(('value, ' ~ span, 'value', horizons[span])) %}{% endfor %}
        {% for name, figure, horizon in wanted + [('hours since last', 'age', 0)] + ([('last value', 'last_value', 0)] if group.sums else []) %}
            {% do statistics.append({
                'name': group.name ~ ': ' ~ name,
                'of': group.name,
                'column': ['signal', group.key, figure, horizon] | join('_'),
                'signals': group.signals,
                'figure': figure,
                'horizon': horizon,
            }) %}
        {% endfor %}
    {% endfor %}
    {{ return(statistics) }}
{% endmacro %}


{# The statistics of all studies, each once. #}
{% macro _history_statistics() %}
    {% set signals, statistics = adlift._log_signals(), [] %}
    {% for study in adlift._studies('log') %}{% do statistics.extend(adlift._past_statistics(study, signals)) %}{% endfor %}
    {{ return(statistics | unique(attribute='column') | list) }}
{% endmacro %}


{#
    A study's `numbers`, `labels` and `segments` in the order of their slots, each a list of {name, sql}.
    The SQL reads from `chances`, `histories`, `outcome_histories`, `rivals`, `attributes` and `periods`.
#}
{% macro _log_features(study, signals) %}
    {% set features, attributes = {}, adlift._user_attributes(study) %}
    {% for type in ['numbers', 'labels', 'segments'] %}
        {% do features.update({type: []}) %}
        {% for attribute in attributes[type] %}
            {% do features[type].append({'name': attribute.name, 'sql': adlift._element('attributes.' ~ type, loop.index)}) %}
        {% endfor %}
    {% endfor %}

    {% set lag = '(chances.moment - chances.trigger_at)' %}
    {% do features.labels.append({'name': 'chance: category', 'sql': "nullif(chances.category, '')"}) %}
    {% do features.numbers.extend([
        {'name': 'chance: off the logged pages', 'sql': 'cast(chances.source_key = 0 as integer)'},
        {'name': 'chance: hour of the day', 'sql': 'extract(hour from ' ~ adlift._wall_time('chances.time_zero') ~ ')'},
        {'name': 'chance: days into the study', 'sql': '(chances.moment - periods.starts_at) / ' ~ adlift._duration(days=1) ~ 'e0'},
        {'name': 'chance: seconds since the trigger', 'sql': lag ~ ' / ' ~ adlift._duration(seconds=1) ~ 'e0'},
        {'name': adlift._log_design().rival_feature, 'sql': 'coalesce(rivals.rivals, 0)'},
    ]) %}

    {% for statistic in adlift._past_statistics(study, signals) %}
        {% set column = ('outcome_histories.' if statistic.of.startswith('outcome ') else 'histories.') ~ statistic.column %}
        {% set sql = {'age': column ~ ' / ' ~ adlift._duration(hours=1) ~ 'e0', 'last_value': column}.get(statistic.figure, 'coalesce(' ~ column ~ ', 0)') %}
        {% if statistic.figure == 'count' and statistic.of.startswith('activity in ') %}
            {# An ad server targets on the pages before the present one, and a learner would only roughly take it off. #}
            {% set is_trigger = 'chances.category = ' ~ adlift._text(statistic.of.removeprefix('activity in '))
                ~ ' and chances.earliest = chances.moment and ' ~ lag ~ ' <= ' ~ statistic.horizon %}
            {% set sql = 'greatest(' ~ sql ~ ' - case when ' ~ is_trigger ~ ' then 1 else 0 end, 0)' %}
        {% endif %}
        {% do features.numbers.append({'name': statistic.name, 'sql': sql}) %}
        {% if statistic.of == 'activity' and statistic.figure == 'age' %}
            {% do features.numbers.append({'name': 'chance: active since the trigger', 'sql': 'cast(coalesce(' ~ column ~ ' < ' ~ lag ~ ', false) as integer)'}) %}
        {% endif %}
    {% endfor %}
    {{ return(features) }}
{% endmacro %}
