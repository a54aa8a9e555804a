{# The keys of a log study, as far as they can be checked without a look at the logs. #}
{% macro _log_settings(study) %}
    {% set place = study.place %}
    {% set keys_by_kind = {
        'uplift': ['outcomes'],
        'synergy': ['outcomes', 'on_top_of'],
        'audience_expansion': ['audience'],
    } %}
    {% set optional = ['features', 'start', 'end', 'last_days', 'estimand'] + adlift._study_defaults() | list %}
    {% do adlift._check_keys(place, study.given, [], optional + ['name', 'placement', 'window_days', 'outcomes', 'on_top_of', 'audience']) %}
    {% if study.kind is none %}
        {% do adlift._mistake(place, 'give the key "table" for a table of users, or "kind" for event logs: ' ~ keys_by_kind | join(', ')) %}
    {% endif %}
    {% do adlift._check_choice(place, 'kind', study.kind, keys_by_kind | list) %}
    {% for key in ['outcomes', 'on_top_of', 'audience'] if study.given.get(key) is not none and key not in keys_by_kind[study.kind] %}
        {% do adlift._mistake(place, 'a study of the kind ' ~ study.kind ~ ' has no key "' ~ key ~ '"') %}
    {% endfor %}
    {% do adlift._check_choice(place, 'estimand', study.get('estimand', 'treated'), ['treated']) %}

    {% set names = {} %}
    {% for key in ['placement', 'outcomes', 'null_outcomes', 'on_top_of', 'audience'] %}
        {% do names.update({key: adlift._as_names(place, key, study.get(key)) | map('trim') | unique(case_sensitive=true) | list}) %}
        {% if not names[key] and key in ['placement'] + keys_by_kind[study.kind] %}
            {% do adlift._mistake(place, 'the key "' ~ key ~ '" is required') %}
        {% endif %}
    {% endfor %}
    {% if names.audience | length > 1 %}{% do adlift._mistake(place, 'audience must name one audience') %}{% endif %}
    {% for first, second in [['placement', 'on_top_of'], ['audience', 'null_outcomes']] %}
        {% for name in names[first] if name in names[second] %}
            {% do adlift._mistake(place, '"' ~ name ~ '" is in both ' ~ first ~ ' and ' ~ second) %}
        {% endfor %}
    {% endfor %}
    {% set click = adlift._as_names(place, 'click', 'clicked' if study.click is true else study.click) %}
    {% if click | length > 1 %}{% do adlift._mistake(place, 'click must name one column') %}{% endif %}

    {{ return(dict(names, estimand='treated', arms=[{'name': 'exposed'}], click=click[0] if click else none, **adlift._log_period(study))) }}
{% endmacro %}


{% macro _log_period(study) %}
    {% set place = study.place %}
    {% if 'window_days' not in study %}{% do adlift._mistake(place, 'the key "window_days" is required') %}{% endif %}
    {% do adlift._check_whole_number(place, 'window_days', study.window_days, 1, 3650) %}
    {% set given = ['start', 'end', 'last_days'] | select('in', study) | list %}
    {% if given not in [['start', 'end'], ['last_days']] %}
        {% do adlift._mistake(place, 'give both "start" and "end", or else "last_days"') %}
    {% endif %}
    {% if given == ['last_days'] %}
        {% do adlift._check_whole_number(place, 'last_days', study.last_days, 1, 3650) %}
        {{ return({}) }}
    {% endif %}
    {% set start, end = adlift._as_day(place, 'start', study.start), adlift._as_day(place, 'end', study.end) %}
    {% if end < start %}{% do adlift._mistake(place, 'end (' ~ end ~ ') is before start (' ~ start ~ ')') %}{% endif %}
    {{ return({'start_day': start, 'end_day': end}) }}
{% endmacro %}


{# A day as ISO text. YAML makes a date of an unquoted one, and JSON leaves it text. #}
{% macro _as_day(place, key, value) %}
    {% set parts = modules.re.fullmatch('([12]\\d{3})-(0?[1-9]|1[0-2])-(0?[1-9]|[12]\\d|3[01])([ T]00:00(:00)?)?', value | string | trim) %}
    {% if parts %}
        {% set month = modules.datetime.date(parts.group(1) | int, parts.group(2) | int, 1) %}
        {% set day = month + modules.datetime.timedelta(days=parts.group(3) | int - 1) %}
        {% if day.month == month.month %}{{ return(day | string) }}{% endif %}
    {% endif %}
    {% do adlift._mistake(place, key ~ ' must be a day of the calendar written as 2026-03-01, not "' ~ value ~ '"') %}
{% endmacro %}


{% macro _timezone() %}
    {{ return((var('adlift_timezone', none) or 'UTC') | string) }}
{% endmacro %}


{% macro _check_timezone(place, zone) %}
    {% if execute and zone != 'UTC' and zone not in adlift._timezone_names() %}
        {% do adlift._mistake(place, 'there is no zone "' ~ zone ~ '"' ~ adlift._suggestion(zone, adlift._timezone_names())) %}
    {% endif %}
{% endmacro %}


{# SQL for the last instant that `adlift_complete_through` vouches for, or none. A day means all of it. #}
{% macro _complete_through() %}
    {% set given = var('adlift_complete_through', none) %}
    {% if given is none %}{{ return(none) }}{% endif %}
    {% set parts = modules.re.fullmatch(
        '([0-9-]+)(?:[ T]((?:[01]\\d|2[0-3]):[0-5]\\d(?::[0-5]\\d(?:[.]\\d+)?)?)(Z|[+-]\\d\\d(?::?\\d\\d)?)?)?', given | string | trim
    ) %}
    {% set day = adlift._as_day('vars', 'adlift_complete_through', parts.group(1) if parts else given) %}
    {% if not parts.group(2) %}{{ return('(' ~ adlift._end_of_day('date ' ~ adlift._text(day)) ~ ' - 1)') }}{% endif %}
    {% set time = day ~ ' ' ~ (parts.group(2) ~ ':00' if parts.group(2) | length == 5 else parts.group(2)) %}
    {{ return(adlift._instant(adlift._text(time ~ parts.group(3))) if parts.group(3) else adlift._local_instant(adlift._text(time))) }}
{% endmacro %}
