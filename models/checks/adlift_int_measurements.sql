-- One row for each comparison, check and subject: measured, and not yet judged.
-- Key: comparison_id, measure, check_name, subject.
{% set parts = ['table_rows', 'columns', 'giveaways', 'overlap', 'effective_size', 'events', 'null_outcomes', 'balance', 'randomization'] %}
{% if adlift._is_needed('log') %}
    {% do parts.extend(['log_rows', 'log_days', 'log_times', 'log_losses', 'log_converters', 'unreachable', 'lasting_controls', 'prior_outcome']) %}
{% endif %}

{% for part in parts + (['clicks'] if adlift._is_needed('click') else []) %}
    {{ 'union all' if not loop.first }}
    select * from {{ ref('adlift', 'adlift_int_check_' ~ part) }}
{% endfor %}
