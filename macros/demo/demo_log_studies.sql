{% macro _demo_log_studies() %}
    {% set period = {'start': '2026-03-01', 'end': '2026-03-21', 'window_days': 7, 'features': ['age', 'region']} %}
    {{ return([
        dict(period, name='banner', kind='uplift', placement='banner', outcomes=['purchase'], null_outcomes=['newsletter']),
        dict(period, name='takeover_on_banner', kind='synergy', placement='takeover', on_top_of='banner', outcomes=['purchase']),
        dict(period, name='takeover_audience', kind='audience_expansion', placement='takeover', audience='auto_intenders'),
    ]) }}
{% endmacro %}


{# One table serves as all five inputs. #}
{% macro _demo_log_inputs() %}
    {% set inputs = {} %}
    {% for name in ['users', 'activity', 'impressions', 'outcomes', 'audiences'] %}
        {% do inputs.update({name: {'package': 'adlift', 'ref': 'adlift_demo_events', 'where': "source = '" ~ name ~ "'"}}) %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}
