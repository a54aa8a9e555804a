-- One row for each row of adlift_lift for which a test can be planned, and length of that test.
--   noise       the variance of the outcome that no feature explains, summed over all who could be served
--   dispersion  what each unit of outcome that the ad adds, adds to that
--   scale       the test's size over the study's, were everyone in it open to the ad
--   observed    the outcome of the exposed in the study
-- Key: comparison_id, measure, test_days.
{% set headlines, comparisons = ref('adlift', 'adlift_int_headlines'), ref('adlift', 'adlift_int_comparisons') %}

with tables as (
    select
        headlines.comparison_id,
        headlines.measure,
        case when shown.is_randomized then (shown.exposed_units + shown.control_units) / (1e0 * shown.exposed_units) else 1 end as scale,
        sum(terms.backscale * power(coalesce(reachable.share, 1), 2) * power(terms.observed - case
            when not terms.is_exposed then terms.control_prediction
            when shown.estimand <> 'treated' then terms.exposed_prediction
            else terms.control_prediction + estimates.difference
        end, 2)) as noise,
        greatest(0, coalesce(
            sum(terms.backscale * terms.observed * terms.observed) / nullif(sum(terms.backscale * abs(terms.observed)), 0)
            - 2 * sum(terms.backscale * abs(terms.observed)) / sum(terms.backscale), 0
        )) as dispersion,
        max(coalesce(experiments.exposed_rate, estimates.exposed_rate) * shown.reach) as observed,
        max(coalesce(experiments.difference, estimates.difference) * shown.reach) as added
    from {{ headlines }} as headlines
    inner join {{ comparisons }} as shown on headlines.shown_id = shown.comparison_id
    inner join {{ ref('adlift', 'adlift_int_terms') }} as terms on shown.comparison_id = terms.comparison_id and headlines.measure = terms.measure
    inner join {{ ref('adlift', 'adlift_int_estimates') }} as estimates
        on shown.comparison_id = estimates.comparison_id and headlines.measure = estimates.measure and estimates.estimator = 'doubly_robust'
    left join {{ ref('adlift', 'adlift_int_experiments') }} as experiments
        on shown.comparison_id = experiments.comparison_id and headlines.measure = experiments.measure
    left join {{ ref('adlift', 'adlift_int_reachable') }} as reachable on terms.comparison_id = reachable.comparison_id and terms.unit_id = reachable.unit_id
    where shown.kind = 'table'
    group by headlines.comparison_id, headlines.measure, shown.is_randomized, shown.exposed_units, shown.control_units
)

{% if adlift._is_needed('log') %}
    {% set day, periods = adlift._duration(days=1), ref('adlift', 'adlift_int_log_periods') %}
    {% set amount = adlift._amount('measures.metric', 'conversions') %}
    -- A holdout from a mailing is drawn from its list. Any other must be drawn before anyone knows who will come.
    , mailings as ( -- noqa: LT04
        select
            ticks.comparison_id,
            count(distinct ticks.event_day) as sends
        from {{ ref('adlift', 'adlift_int_log_tick_moments') }} as ticks
        inner join {{ comparisons }} as comparisons on ticks.comparison_id = comparisons.comparison_id
        group by ticks.comparison_id
        having count(*) > greatest(0.9 * max(comparisons.exposed_units), 10 * count(distinct ticks.send_number))
    ),

    population as (
        select
            users.comparison_id,
            users.user_key
        from {{ ref('adlift', 'adlift_int_log_users') }} as users
        left join mailings on users.comparison_id = mailings.comparison_id
        inner join {{ periods }} as periods on users.comparison_id = periods.comparison_id
        where users.is_at_risk and (mailings.comparison_id is null or users.exposed_at < periods.counted_until)
    ),

    halves as (
        select
            measures.comparison_id,
            measures.measure,
            {% for half, test in {'first': '<', 'second': '>='}.items() %}
                sum(case when 2 * conversions.occurs_at {{ test }} periods.starts_at + periods.outcomes_until then {{ amount }} else 0 end) as {{ half }}_half,
            {% endfor %}
            sum(power({{ amount }}, 2)) as squares,
            sum(case
                when conversions.exposed_at >= periods.counted_until or conversions.precedes_exposure then 0
                when periods.design <> 'exposure' or conversions.occurs_at < conversions.exposed_at + periods.window_length then {{ amount }}
            end) as observed
        from {{ ref('adlift', 'adlift_int_log_conversions') }} as conversions
        inner join {{ ref('adlift', 'adlift_int_log_measures') }} as measures
            on conversions.comparison_id = measures.comparison_id and conversions.outcome = measures.outcome
        inner join {{ periods }} as periods on conversions.comparison_id = periods.comparison_id
        inner join population on conversions.comparison_id = population.comparison_id and conversions.user_key = population.user_key
        where periods.design <> 'experiment' and (measures.metric <> 'converters' or periods.kind = 'audience_expansion')
        group by measures.comparison_id, measures.measure, conversions.user_key
    ),

    everyone as (
        select
            comparison_id,
            count(*) as users
        from population
        group by comparison_id
    ),

    -- What the two halves of a user's days share is the user's own rate. The rest is luck.
    parts as (
        select
            halves.comparison_id,
            halves.measure,
            greatest(sum(halves.first_half * halves.second_half) - sum(halves.first_half) * sum(halves.second_half) / max(everyone.users), 0) as habit,
            (sum(power(halves.first_half - halves.second_half, 2)) - power(sum(halves.first_half - halves.second_half), 2) / max(everyone.users)) / 2 as luck,
            sum(halves.squares) / nullif(abs(sum(halves.first_half + halves.second_half)), 0) as dispersion,
            sum(halves.observed) as observed
        from halves
        inner join everyone on halves.comparison_id = everyone.comparison_id
        group by halves.comparison_id, halves.measure
    ),

    lengths as (
        select
            parts.*,
            lengths.test_days,
            2e0 * lengths.test_days * {{ day }} / (periods.outcomes_until - periods.starts_at) as halves,
            -- However seldom a mailing goes out, its test holds one send.
            greatest(1e0 / mailings.sends, 1e0 * lengths.test_days * {{ day }} / (
                case when periods.design = 'exposure' then periods.outcomes_until else periods.served_until end - periods.starts_at
            )) as scale
        from parts
        inner join {{ periods }} as periods on parts.comparison_id = periods.comparison_id
        left join mailings on parts.comparison_id = mailings.comparison_id
        cross join (values (14), (28), (56), (91)) as lengths (test_days)
        where periods.counted_until > periods.starts_at and lengths.test_days >= least(periods.window_days, 91)
    )

    -- Features from as long a past as the study's explain part of the habit.
    select
        comparison_id,
        measure,
        test_days,
        luck * halves + habit * luck / nullif(luck + 2 * habit, 0) * halves * halves as noise,
        dispersion,
        scale,
        observed
    from lengths
    union all
{% endif %}
select
    comparison_id,
    measure,
    cast(null as integer) as test_days,
    greatest(noise - dispersion * added, noise / 4) as noise,
    dispersion,
    scale,
    observed
from tables
