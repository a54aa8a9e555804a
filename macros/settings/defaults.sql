{% macro _var_names() %}
    {{ return([
        'adlift_studies', 'adlift_only', 'adlift_export', 'adlift_thresholds', 'adlift_ignore_ids',
        'adlift_users', 'adlift_activity', 'adlift_impressions', 'adlift_outcomes', 'adlift_audiences',
        'adlift_timezone', 'adlift_complete_through',
    ]) }}
{% endmacro %}


{# The optional keys that every study has. #}
{% macro _study_defaults() %}
    {{ return({
        'kind': none,
        'learner': 'lightgbm',
        'null_outcomes': [],
        'eligible': none,
        'segments': [],
        'click': none,
        'user_scores': none,
        'spend': none,
        'chunks': 20,
        'seed': 0,
    }) }}
{% endmacro %}


{% macro _table_study_defaults() %}
    {{ return({
        'user_id': none,
        'exposed': none,
        'control': none,
        'estimand': 'treated',
        'propensity': none,
        'item': none,
    }) }}
{% endmacro %}


{% macro _limits() %}
    {{ return({
        'studies': 500,
        'arms': 50,
        'outcomes': 50,
        'features': 2000,
        'levels': 100000,
    }) }}
{% endmacro %}


{# How far large studies are thinned. docs/method.md gives the reasons. #}
{% macro _sampling() %}
    {{ return({
        'unsampled_units': 200000,
        'least_draws': 100000,
        'draws_per_converter': 40,
        'training_rows': 200000,
        'training_cells': 10000000,
        'least_training_zeros': 20000,
        'training_zeros_per_converter': 15,
    }) }}
{% endmacro %}
