{# On adlift_lift: fails on each row whose verdict is not accepted, and on a named study that has no rows. #}
{% test adlift_verdict(model, studies=none, accept=['pass', 'warn']) %}
    {% set accepted = adlift._as_list(accept) %}
    {% for verdict in accepted %}
        {% do adlift._check_choice('the test adlift_verdict', 'accept', verdict, ['pass', 'warn', 'fail', 'not_estimable']) %}
    {% endfor %}
    {{ adlift._offending_rows(model, studies, ['arm', 'outcome', 'metric', 'verdict', 'reason'],
        'results.verdict not in (' ~ adlift._text_list(accepted) ~ ')') }}
{% endtest %}
