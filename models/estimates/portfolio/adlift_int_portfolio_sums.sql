-- All that the equations of a portfolio's measure need of each user, in rows of three parts:
--   link        a row of adlift_int_portfolio_links, with the conversion's `amount`
--   forecast    the `surprise` and `served` of a placement's chances at one level and frequency, each
--               times the outcome that was expected in its window
--   experiment  the user's influence on what a placement's holdout says that it added, as `amount`
-- Key: study_id, measure, cluster_id, part, occurs_at, comparison_id, level, frequency, age.
{{ config(materialized='adlift_view') }}

{% if not adlift._is_needed('log') %}
{{ adlift._no_rows('0 as study_id') }}
{% else %}
select
    links.study_id,
    measures.measure,
    {{ adlift._cluster_id('comparisons', 'links') }} as cluster_id,
    'link' as part,
    links.occurs_at,
    links.comparison_id,
    links.level,
    links.frequency,
    links.age,
    {{ adlift._amount('measures.metric', 'links') }} as amount,
    links.earlier,
    links.during,
    links.later,
    links.surprise,
    links.served
from {{ ref('adlift', 'adlift_int_portfolio_links') }} as links
inner join {{ ref('adlift', 'adlift_int_measures') }} as measures on links.study_id = measures.comparison_id and links.outcome = measures.outcome
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on links.study_id = comparisons.comparison_id
union all
select
    steps.study_id,
    terms.measure,
    terms.cluster_id,
    'forecast' as part,
    0 as occurs_at,
    steps.comparison_id,
    steps.level,
    steps.frequency,
    {% for column in ['age', 'amount', 'earlier', 'during', 'later'] %}
        0 as {{ column }},
    {% endfor %}
    sum(steps.surprise * terms.control_prediction) as surprise,
    sum(greatest(steps.surprise, 0) * terms.control_prediction) as served
from {{ ref('adlift', 'adlift_int_portfolio_steps') }} as steps
inner join {{ ref('adlift', 'adlift_int_terms') }} as terms on steps.comparison_id = terms.comparison_id and steps.unit_id = terms.unit_id
group by steps.study_id, terms.measure, terms.cluster_id, steps.comparison_id, steps.level, steps.frequency
union all
select
    experiments.study_id,
    influences.measure,
    influences.cluster_id,
    'experiment' as part,
    0 as occurs_at,
    experiments.tested_id as comparison_id,
    0 as level,
    0 as frequency,
    0 as age,
    influences.on_difference * experiments.reach as amount,
    {% for column in ['earlier', 'during', 'later', 'surprise', 'served'] %}
        0 as {{ column }}{{ ',' if not loop.last }}
    {% endfor %}
from {{ ref('adlift', 'adlift_int_experiment_influences') }} as influences
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as experiments on influences.comparison_id = experiments.comparison_id
where experiments.kind = 'portfolio'
{% endif %}
