-- One row per comparison and feature or segment of the log studies: the name of its slot.
{{ config(enabled=adlift._is_needed('log')) }}
{% set signals = adlift._log_signals() %}
{% set rows = [] %}
{% for study in adlift._studies('log') %}
    {% set features = adlift._log_features(study, signals) %}
    {% for type in ['number', 'label', 'segment'] %}
        {% for feature in features[type ~ 's'] %}
            {% do rows.append({'comparison_id': study.arms[0].comparison_id, 'feature': feature.name, 'feature_type': type, 'slot': loop.index}) %}
        {% endfor %}
    {% endfor %}
{% endfor %}

{{ adlift._rows({'comparison_id': 'integer', 'feature': 'string', 'feature_type': 'string', 'slot': 'integer'}, rows) }}
