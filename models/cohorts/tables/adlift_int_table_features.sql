-- One row for each comparison and feature or segment of the table studies: the name of its slot.
{% set features = [] %}
{% for study in adlift._table_studies() %}
    {% for type in ['number', 'label', 'segment'] %}
        {% for feature in study.source[type ~ 's'] %}
            {% do features.append({'study': study.name, 'feature': feature.name, 'feature_type': type, 'slot': loop.index}) %}
        {% endfor %}
    {% endfor %}
{% endfor %}

with features as (
    {{ adlift._rows({'study': 'string', 'feature': 'string', 'feature_type': 'string', 'slot': 'integer'}, features) }}
)

select
    settings.comparison_id,
    features.feature,
    features.feature_type,
    features.slot
from {{ ref('adlift', 'adlift_stg_comparisons') }} as settings
inner join features on settings.study = features.study
