-- One row for each comparison that another is set against, measure and user: the user's influence on its
-- doubly robust difference. Two comparisons covary through the users that they share.
-- Key: comparison_id, measure, cluster_id.
{% set arms = {'exposed': 'is_exposed', 'control': 'not is_exposed'} %}

with compared as (
    select
        comparison_id,
        design,
        count(*) over (partition by study) as comparisons
    from {{ ref('adlift', 'adlift_int_comparisons') }}
    where design in ('exposure', 'experiment')
),

terms as (
    select * from {{ ref('adlift', 'adlift_int_terms') }}
    where comparison_id in (
        select compared.comparison_id from compared
        where compared.comparisons > 1 or compared.design = 'experiment'
    )
),

sums as (
    select
        comparison_id,
        measure,
        {% for arm, in_arm in arms.items() %}
            nullif(sum(weight) filter (where {{ in_arm }}), 0) as {{ arm }}_weight,
            sum(target_weight * {{ arm }}_prediction) / nullif(sum(target_weight), 0) as {{ arm }}_prediction,
            sum(weight * (adjusted - {{ arm }}_prediction)) filter (where {{ in_arm }}) / nullif(sum(weight) filter (where {{ in_arm }}), 0)
                as {{ arm }}_residual,
        {% endfor %}
        nullif(sum(target_weight), 0) as target_weight
    from terms
    group by comparison_id, measure
)

select
    terms.comparison_id,
    terms.measure,
    terms.cluster_id,
    sum(
        {% for arm, in_arm in arms.items() %}
            {{ '-' if not loop.first }} {{ adlift._robust_term(
                'terms.adjusted', in_arm, 'terms.' ~ arm ~ '_prediction', 'terms.weight / sums.' ~ arm ~ '_weight',
                'terms.target_weight / sums.target_weight', 'sums.' ~ arm ~ '_prediction', 'sums.' ~ arm ~ '_residual',
            ) }}
        {% endfor %}
    ) as on_difference
from terms
inner join sums on terms.comparison_id = sums.comparison_id and terms.measure = sums.measure
group by terms.comparison_id, terms.measure, terms.cluster_id
