-- One row for each comparison and feature that gives exposure or an outcome away, or else for the
-- feature that comes nearest.
{{ config(materialized='ephemeral') }}

with named as (
    select
        separations.*,
        features.feature,
        measures.outcome
    from {{ ref('adlift', 'adlift_int_separations') }} as separations
    inner join {{ ref('adlift', 'adlift_int_features') }} as features
        on {{ adlift._same_group(['comparison_id', 'feature_type', 'slot'], 'separations', 'features') }}
    left join {{ ref('adlift', 'adlift_int_measures') }} as measures
        on separations.comparison_id = measures.comparison_id and separations.measure = measures.measure
),

judged as (
    {% for check, among in {'exposure_giveaway': 'named.measure = 0', 'outcome_giveaway': 'named.measure > 0'}.items() %}
        {% set status = adlift._check_status(check, 'named.separation', fail_if=adlift._breaches(check, 'fail', 'named.decisive_separation')) %}
        {{ 'union all' if not loop.first }}
        select
            comparisons.comparison_id,
            '{{ check }}' as check_name,
            named.feature,
            named.outcome,
            named.separation,
            {{ adlift._check_threshold(check, 'named.separation', status) }} as threshold,
            {{ status }} as status
        from {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons
        left join named on comparisons.comparison_id = named.comparison_id and {{ among }}
        where comparisons.problem is null
    {% endfor %}
),

ranked as (
    {% set worst_first = 'order by ' ~ adlift._severity('status') ~ ' desc, separation desc, feature asc, outcome asc' %}
    select
        *,
        row_number() over (partition by comparison_id, check_name {{ worst_first }}) as place,
        row_number() over (partition by comparison_id, check_name, feature {{ worst_first }}) as place_in_feature
    from judged
)

-- Such a feature is in the propensity model, so it spoils every outcome of the arm.
select
    comparison_id,
    null as measure,
    check_name,
    feature as subject,
    separation as value,
    threshold,
    status,
    case
        when feature is null then 'There are no features, or too few users or events, to judge.'
        when outcome is null and feature = {{ adlift._text(adlift._log_design().rival_feature) }}
            then concat_ws(
                '', 'Whoever did not get this placement got another in its place, so no one shows what getting nothing does; ',
                'pool them in "placement", or leave the others out of adlift_impressions with "where" to compare it with them.'
            )
        else concat_ws(
            '',
            'The feature "', feature, '" all but determines ', coalesce('the outcome "' || outcome || '"', 'exposure'),
            case when outcome is null then ', which leaves no overlap' end,
            '; if it was recorded after the campaign began, remove it, and if it marks who could ',
            case when outcome is null then 'be shown the ad' else 'convert' end, ', use it in "eligible".'
        )
    end as message
from ranked
where place = 1 or (status in ('warn', 'fail') and place_in_feature = 1)
