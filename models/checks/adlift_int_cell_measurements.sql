-- One row for each comparison, measure, cell and check. A cell is a segment's value, or an item's click groups.
-- Key: comparison_id, measure, cell_id, check_name.
{{ config(materialized='adlift_view') }}
{% set of_segments = {
    'segment_size': 'least(exposed_sampled, control_sampled)',
    'overlap': 'uncovered_share',
    'effective_size': 'round(least(coalesce(exposed_effective_size, 0), coalesce(control_effective_size, 0)), 9)',
    'concentration': 'outsized_share',
    'events': 'converters',
    'possible_rate': 'impossible_part',
} %}
{% set of_items = {
    'item_size': 'least(exposed_rows, coalesce(control_effective_size, 0))',
    'item_converters': 'post_click_converters',
    'item_events': 'least(post_click_converters, control_converters)',
} if adlift._is_needed('click') else {} %}

{% for check, value in dict(of_segments, **of_items).items() %}
    {{ 'union all' if not loop.first }}
    select
        comparison_id,
        cell_id,
        {{ adlift._measured(check, value, measure='measure', gravest=adlift._only_if('is_beyond_chance' if check == 'overlap' else 'true')) }}
    from {{ ref('adlift', 'adlift_int_segments' if check in of_segments else 'adlift_int_click_strata') }}
{% endfor %}
