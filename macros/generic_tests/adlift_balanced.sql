{#
    On adlift_balance: fails on each feature that the balance check warns of or fails, and on a named
    study that has no rows. With `max_imbalance` it judges by size alone, however few the users.
#}
{% test adlift_balanced(model, studies=none, max_imbalance=none) %}
    {% if max_imbalance is not none and (max_imbalance is not number or max_imbalance < 0) %}
        {% do adlift._mistake('the test adlift_balanced: max_imbalance must be a number such as 0.1, not "' ~ max_imbalance ~ '".') %}
    {% endif %}
    {{ adlift._offending_rows(model, studies, ['arm', 'feature', 'level', 'rank_imbalance_after', 'status'],
        "results.status in ('warn', 'fail')" if max_imbalance is none else 'abs(results.rank_imbalance_after) > ' ~ max_imbalance) }}
{% endtest %}
