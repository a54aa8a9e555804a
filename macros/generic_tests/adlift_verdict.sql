{# On adlift_lift: fails on each row whose verdict is not accepted, and on a named study that has no rows. #}
{% test adlift_verdict(model, studies=none, accept=['pass', 'warn']) %}
    {% set accepted = adlift._as_list(accept) %}
    {% set verdicts = ['pass', 'warn', 'fail', 'not_estimable'] %}
    {% for verdict in accepted if verdict not in verdicts %}
        {% do adlift._mistake('the test adlift_verdict: accept cannot be "' ~ verdict ~ '", only ' ~ verdicts | join(', ') ~ '.') %}
    {% endfor %}
    {{ adlift._offending_rows(model, studies, ['arm', 'outcome', 'metric', 'verdict', 'reason'],
        "results.verdict not in ('" ~ accepted | join("', '") ~ "')") }}
{% endtest %}
