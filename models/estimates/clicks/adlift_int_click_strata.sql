-- One row for each comparison with clicks, 0/1 outcome and item: its five groups, believed or not.
-- Key: comparison_id, measure, cell_id.
{{ config(enabled=adlift._is_needed('click')) }}

with click_terms as (
    select
        terms.*,
        units.item,
        {{ adlift._element('units.clicks', 'terms.measure') }} as clicked
    from {{ ref('adlift', 'adlift_int_terms') }} as terms
    inner join {{ ref('adlift', 'adlift_int_measures') }} as measures
        on terms.comparison_id = measures.comparison_id and terms.measure = measures.measure
    inner join {{ ref('adlift', 'adlift_int_units') }} as units
        on terms.comparison_id = units.comparison_id and terms.unit_id = units.unit_id
    where units.clicks is not null and measures.metric = 'converters' and not measures.is_null_outcome
),

strata as (
    {{ adlift.click_strata(
        'click_terms', 'adjusted', 'is_exposed', 'clicked', weight='weight', target_weight='target_weight',
        control_prediction='control_prediction', exposed_prediction='exposed_prediction',
        group_by=['comparison_id', 'measure', 'item'], cluster='cluster_id',
    ) }}
),

events as (
    select
        comparison_id,
        measure,
        item,
        count(*) filter (where is_exposed and clicked and observed <> 0) as post_click_converters,
        count(*) filter (where not is_exposed and observed <> 0) as control_converters
    from click_terms
    group by comparison_id, measure, item
)

select
    strata.*,
    {{ adlift._hash(['strata.item']) }} as cell_id,
    events.post_click_converters,
    events.control_converters
from strata
inner join events on {{ adlift._same_group(['comparison_id', 'measure', 'item'], 'strata', 'events') }}
