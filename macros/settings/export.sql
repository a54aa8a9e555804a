{# The var adlift_export, as {path, user_scores}. The path is none if nothing is exported. #}
{% macro _export_settings() %}
    {% set given = var('adlift_export', none) %}
    {% if given is none %}{{ return({'path': none, 'user_scores': false}) }}{% endif %}
    {% set export = given if given is mapping else {'path': given} %}
    {% do adlift._check_keys('adlift_export', export, ['path'], ['user_scores']) %}
    {% if export.path is not string or not export.path.strip() or '://' in export.path %}
        {% do adlift._mistake('adlift_export', 'expected the path of a folder on this machine, not "' ~ export.path ~ '"') %}
    {% endif %}
    {% if export.get('user_scores', false) is not boolean %}
        {% do adlift._mistake('adlift_export', 'user_scores must be true or false, not "' ~ export.user_scores ~ '"') %}
    {% endif %}
    {{ return({'path': export.path, 'user_scores': export.get('user_scores', false)}) }}
{% endmacro %}
