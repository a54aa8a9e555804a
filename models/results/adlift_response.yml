models:
  - name: adlift_response
    description: >
      One row for each portfolio, placement, outcome, metric, axis and bin: how an impression's effect fades,
      and how it saturates. A placement whose holdout contradicts its logs has no rows.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_response_grain
          arguments: {columns: [study, arm, outcome, metric, axis, bin_from]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - {name: outcome, description: '{{ doc("adlift_outcome") }}'}
      - {name: metric, description: '{{ doc("adlift_metric") }}'}
      - name: axis
        description: "`days_since` the impression, or `frequency`: how many of the placement's impressions the user had in the window before it."
      - name: bin_from
        description: "Where the bin begins. Bins with few conversions are merged."
      - name: bin_to
        description: "The day on which the bin ends, or the highest frequency that it holds. NULL for the last bin of frequency."
      - name: impressions
        description: "Impressions in the bin. Every impression lives through all bins of `days_since`."
      - name: spend
        description: "What those impressions cost."
      - name: amplifier
        description: "The factor by which one impression multiplies the outcome, on those days or over its window."
      - name: amplifier_low
        description: "The lower end of the 95% interval of `amplifier`."
      - name: amplifier_high
        description: "The upper end of the 95% interval of `amplifier`."
      - name: incremental
        description: "The bin's part of what the placement added. The bins of one axis add up to its observational `incremental`."
      - name: incremental_low
        description: "The lower end of the 95% interval of `incremental`."
      - name: incremental_high
        description: "The upper end of the 95% interval of `incremental`."
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
