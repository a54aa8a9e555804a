{% macro _demo_click_studies() %}
    {{ return([{
        'name': 'app_installs',
        'table': {'package': 'adlift', 'ref': 'adlift_demo_clicks'},
        'user_id': 'user_id',
        'exposure': 'exposed',
        'click': 'clicked',
        'item': 'app',
        'outcomes': ['converted'],
        'features': ['page_views', 'intent', 'age', 'mobile', 'region', 'visits_*'],
        'spend': 2000,
    }]) }}
{% endmacro %}
