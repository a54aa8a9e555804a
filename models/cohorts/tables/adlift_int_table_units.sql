-- One row for each comparison and sampled row of the table studies: every converter, the others by
-- hash, and the rest only where they need a score.
-- The user's own columns arrive unqualified, and without a study nothing reads `sides`.
-- noqa: disable=RF02,ST03
with sides as (
    {% for side in ['exposed', 'control'] %}
        {{ 'union all' if not loop.first }}
        select
            settings.study as adlift_study,
            settings.comparison_id as adlift_comparison_id,
            {{ 'settings.arm_number' if side == 'exposed' else 0 }} as adlift_side_arm,
            cohorts.{{ side }}_draw_rate as adlift_draw_rate
        from {{ ref('adlift', 'adlift_stg_comparisons') }} as settings
        inner join {{ ref('adlift', 'adlift_int_table_cohorts') }} as cohorts
            on settings.comparison_id = cohorts.comparison_id
        where cohorts.problem is null
    {% endfor %}
)

{{ adlift._rows(adlift._unit_columns(), []) }}

{% for study in adlift._table_studies() %}
    {% set source = study.source %}
    {% set draw = adlift._uniform('adlift_unit_id', 'draw') %}
    {% set is_counted = '(' ~ draw ~ ' < adlift_draw_rate or ' ~ adlift._is_converter(source) ~ ')' %}
    union all
    select
        adlift_comparison_id as comparison_id,
        adlift_unit_id as unit_id,
        adlift_cluster_id as cluster_id,
        {{ draw }} as draw,
        adlift_arm > 0 as is_exposed,
        {{ is_counted }} as is_counted,
        {{ adlift._is_converter(source) }} as is_converter,
        {{ 'adlift_user_id' if study.user_scores else 'null' }} as user_id,
        adlift_item as item,
        {{ source.propensity or 'null' }} as supplied_propensity,
        {{ adlift._array(source.numbers | map(attribute='sql'), 'double') }} as numbers,
        {{ adlift._array(source.labels | map(attribute='sql'), 'string') }} as labels,
        {{ adlift._array(source.segments | map(attribute='sql'), 'string') }} as segments,
        {{ adlift._array(source.outcomes | map(attribute='number'), 'double') }} as outcomes,
        {{ adlift._array(['coalesce(' ~ source.click ~ ' = 1, false)'] * source.outcomes | length, 'boolean') if source.click else 'null' }} as clicks
    from {{ adlift._keyed_table_rows(study) }} as table_rows
    inner join sides on table_rows.adlift_arm = sides.adlift_side_arm
    where sides.adlift_study = {{ adlift._text(study.name) }} and {{ 'true' if study.user_scores else is_counted }}
{% endfor %}
