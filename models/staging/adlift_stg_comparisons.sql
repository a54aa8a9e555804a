-- One row for each exposed arm of each study that this run refreshes: its settings, checked.
{% do adlift._check_inputs() %}

{% set comparisons = [] %}
{% for study in adlift._studies() %}
    {% for arm in study.arms %}
        {% do comparisons.append(dict(
            study,
            comparison_id=arm.comparison_id,
            study=study.name,
            arm=arm.name,
            arm_number=arm.number,
            has_propensity=study.get('propensity') is not none,
            has_clicks=study.click is not none,
            study_spend=none if study.spend is mapping else study.spend,
            arm_spend=study.spend.get(arm.name) if study.spend is mapping else none,
            settings_hash=adlift._settings_hash(study),
            package_version=adlift._version(),
            run_id=invocation_id,
            run_at=run_started_at.strftime('%Y-%m-%d %H:%M:%S.%f'),
        )) %}
    {% endfor %}
{% endfor %}

{{ adlift._rows({
    'comparison_id': 'integer',
    'study': 'string',
    'arm': 'string',
    'arm_number': 'integer',
    'kind': 'string',
    'estimand': 'string',
    'learner': 'string',
    'seed': 'integer',
    'chunks': 'integer',
    'has_propensity': 'boolean',
    'has_clicks': 'boolean',
    'user_scores': 'boolean',
    'study_spend': 'double',
    'arm_spend': 'double',
    'settings_hash': 'string',
    'package_version': 'string',
    'run_id': 'string',
    'run_at': 'timestamp',
}, comparisons) }}
