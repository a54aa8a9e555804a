models:
  - name: adlift_click_strata
    description: >
      One row for each study with clicks, arm, item and 0/1 outcome: the five click groups. Rates are
      per user of the target group, not per click. Nothing is clipped.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_click_strata_grain
          arguments: {columns: [study, arm, item, outcome]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - name: item
        description: "The advertised item; in a log study, the placement. NULL for a table study without `item`."
      - {name: outcome, description: '{{ doc("adlift_outcome") }}'}
      - name: share_a
        description: "The share of users who neither click nor convert."
      - {name: share_a_low, description: "The lower end of the 95% interval of `share_a`."}
      - {name: share_a_high, description: "The upper end of the 95% interval of `share_a`."}
      - name: share_b
        description: "The share of users who convert without a click, ad or no ad."
      - {name: share_b_low, description: "The lower end of the 95% interval of `share_b`."}
      - {name: share_b_high, description: "The upper end of the 95% interval of `share_b`."}
      - name: share_c
        description: "The share of users who click but do not convert."
      - {name: share_c_low, description: "The lower end of the 95% interval of `share_c`."}
      - {name: share_c_high, description: "The upper end of the 95% interval of `share_c`."}
      - name: share_d
        description: "The share of users who click and convert, and would not have converted without the ad."
      - {name: share_d_low, description: "The lower end of the 95% interval of `share_d`."}
      - {name: share_d_high, description: "The upper end of the 95% interval of `share_d`."}
      - name: share_e
        description: "The share of users who click and convert, but would have converted anyway."
      - {name: share_e_low, description: "The lower end of the 95% interval of `share_e`."}
      - {name: share_e_high, description: "The upper end of the 95% interval of `share_e`."}
      - name: ctr
        description: "The share who click when exposed: C + D + E."
      - {name: ctr_low, description: "The lower end of the 95% interval of `ctr`."}
      - {name: ctr_high, description: "The upper end of the 95% interval of `ctr`."}
      - name: cvr
        description: "The share who click and then convert: D + E."
      - {name: cvr_low, description: "The lower end of the 95% interval of `cvr`."}
      - {name: cvr_high, description: "The upper end of the 95% interval of `cvr`."}
      - name: tcvr
        description: "The true post-click conversion rate: D, the doubly robust difference."
      - {name: tcvr_low, description: "The lower end of the 95% interval of `tcvr`."}
      - {name: tcvr_high, description: "The upper end of the 95% interval of `tcvr`."}
      - name: late
        description: "Conversions caused for each user who clicks: `tcvr` over `ctr`."
      - {name: late_low, description: "The lower end of the 95% interval of `late`."}
      - {name: late_high, description: "The upper end of the 95% interval of `late`."}
      - name: free_rider_share
        description: "The share of post-click conversions that would have happened anyway: E over `cvr`."
      - {name: free_rider_share_low, description: "The lower end of the 95% interval of `free_rider_share`."}
      - {name: free_rider_share_high, description: "The upper end of the 95% interval of `free_rider_share`."}
      - name: persuaded_min
        description: "The least that D can be if the ad also works without a click, and puts no one off. NULL if the bounds cross."
      - name: persuaded_max
        description: "The most that D can be in that case. NULL if the bounds cross."
      - name: persuaded_max_if_put_off
        description: "The most that D can be if the ad also puts some users off."
      - name: verdict
        description: "The outcome's verdict in `adlift_lift`, made worse where this item has too few users or conversions. Figures that need the controls are NULL unless it is `pass` or `warn`."
      - {name: reason, description: '{{ doc("adlift_reason") }}'}
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
