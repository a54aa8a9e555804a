-- One row for each portfolio, placement whose own estimate is believed, outcome, metric, axis and bin.
{% set z = adlift._z_95() %}

with bins as (
    select * from {{ ref('adlift', 'adlift_int_portfolio_figures') }}
    where figure in ('days_since', 'frequency')
),

frequencies as (
    {% if adlift._is_needed('log') %}
        select
            comparison_id,
            frequency,
            sum(impressions) as impressions,
            sum(cost) as cost
        from {{ ref('adlift', 'adlift_int_portfolio_steps') }}
        where stage = 0 and has_started
        group by comparison_id, frequency
    {% else %}
        {{ adlift._no_rows('0 as comparison_id, 0 as frequency, 0 as impressions, 0e0 as cost') }}
    {% endif %}
),

-- Every impression lives through all the days of its window.
shares as (
    select
        bins.comparison_id,
        bins.measure,
        bins.figure,
        bins.bin_from,
        {% set in_bin %}
            filter (where bins.figure = 'days_since' or frequencies.frequency between bins.bin_from and coalesce(bins.bin_to, frequencies.frequency))
        {% endset %}
        cast(sum(frequencies.impressions) {{ in_bin }} as bigint) as impressions,
        coalesce(
            sum(frequencies.cost) {{ in_bin }} / nullif(sum(frequencies.cost), 0),
            sum(frequencies.impressions) {{ in_bin }} / nullif(1e0 * sum(frequencies.impressions), 0)
        ) as of_spend
    from bins
    inner join frequencies on bins.comparison_id = frequencies.comparison_id
    group by bins.comparison_id, bins.measure, bins.figure, bins.bin_from
)

select
    comparisons.study,
    comparisons.arm,
    measures.outcome,
    measures.metric,
    bins.figure as axis,
    bins.bin_from,
    case when bins.figure = 'days_since' then coalesce(bins.bin_to, comparisons.window_days) else bins.bin_to end as bin_to,
    shares.impressions,
    shares.of_spend * headlines.spend as spend,
    {% for bound, sign in {'': 0, '_low': -1, '_high': 1}.items() %}
        exp(bins.log_amplifier + {{ sign }} * least({{ z }} * sqrt(bins.log_amplifier_variance), 100)) as amplifier{{ bound }},
        case when not verdicts.withholds_totals then bins.incremental + {{ sign }} * {{ z }} * sqrt(bins.variance) end as incremental{{ bound }},
    {% endfor %}
    comparisons.run_id
from bins
inner join shares on {{ adlift._same_group(['comparison_id', 'measure', 'figure', 'bin_from'], 'bins', 'shares') }}
inner join {{ ref('adlift', 'adlift_int_verdicts') }} as verdicts on bins.comparison_id = verdicts.comparison_id and bins.measure = verdicts.measure
inner join {{ ref('adlift', 'adlift_int_headlines') }} as headlines on bins.comparison_id = headlines.comparison_id and bins.measure = headlines.measure
inner join {{ ref('adlift', 'adlift_int_measures') }} as measures on bins.comparison_id = measures.comparison_id and bins.measure = measures.measure
inner join {{ ref('adlift', 'adlift_int_comparisons') }} as comparisons on bins.comparison_id = comparisons.comparison_id
where verdicts.verdict in ('pass', 'warn') and headlines.difference is not null
