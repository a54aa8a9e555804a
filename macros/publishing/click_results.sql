{% macro _click_results() %}
    {{ return(['click_strata', 'user_scores', 'uplift_curve']) }}
{% endmacro %}
