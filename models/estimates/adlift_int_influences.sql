-- One row for each comparison that another is set against, measure and user: the user's influence on its
-- doubly robust difference. Two comparisons covary through the users that they share.
-- Key: comparison_id, measure, cluster_id.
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
    {{ adlift._arm_sums('terms') }}
)

select
    terms.comparison_id,
    terms.measure,
    terms.cluster_id,
    sum({{ adlift._influence('exposed') }} - {{ adlift._influence('control') }}) as on_difference
from terms
inner join sums on terms.comparison_id = sums.comparison_id and terms.measure = sums.measure
group by terms.comparison_id, terms.measure, terms.cluster_id
