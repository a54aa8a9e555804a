-- One row per comparison and name that its settings give: a placement, an outcome or an audience.
{{ config(enabled=adlift._is_needed('log'), materialized='view') }}
{% set logs = {'placement': 'impressions', 'on_top_of': 'impressions', 'audience': 'audiences', 'outcomes': 'outcomes', 'null_outcomes': 'outcomes'} %}
{% set names = [] %}
{% for study in adlift._studies('log') %}
    {% for purpose, log_name in logs.items() %}
        {% for name in study[purpose] %}
            {% do names.append({
                'comparison_id': study.arms[0].comparison_id, 'purpose': purpose, 'log_name': log_name, 'event_name': name, 'name_order': names | length,
            }) %}
        {% endfor %}
    {% endfor %}
{% endfor %}

{{ adlift._rows({'comparison_id': 'integer', 'purpose': 'string', 'log_name': 'string', 'event_name': 'string', 'name_order': 'integer'}, names) }}
