{% macro _demo_studies() %}
    {% set studies = [] %}
    {% for name, campaign in {'mail_that_works': 'audience_pool', 'mail_that_does_nothing': 'no_effect'}.items() %}
        {% do studies.append({
            'name': name,
            'table': {'package': 'adlift', 'ref': 'adlift_demo_users', 'where': "campaign = '" ~ campaign ~ "'"},
            'user_id': 'user_id',
            'exposure': 'exposed',
            'outcomes': ['converted'],
            'features': ['page_views', 'intent', 'age', 'mobile', 'region', 'visits_*'],
            'spend': 3000,
        }) %}
    {% endfor %}
    {{ return(studies + adlift._demo_log_studies() + adlift._demo_click_studies()) }}
{% endmacro %}
