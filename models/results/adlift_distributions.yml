models:
  - name: adlift_distributions
    description: >
      One row for each study, arm, feature and bin: the groups' distributions, before and after
      weighting. A large study is read from a sample.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_distributions_grain
          arguments: {columns: [study, arm, feature, bin]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - {name: feature, description: '{{ doc("adlift_feature") }}'}
      - name: bin
        description: "The bin's place, from 1. A number has up to 20 bins that hold about equally many units."
      - name: level
        description: "A label's level, `(other)` for its rare ones, or `(missing)`. NULL for a range of numbers."
      - name: bin_low
        description: "The smallest number in the bin."
      - name: bin_high
        description: "The largest number in the bin."
      - name: exposed_share_before
        description: "The share of the exposed in this bin, before weighting."
      - name: control_share_before
        description: "The share of the controls in this bin, before weighting."
      - name: exposed_share_after
        description: "The share of the exposed in this bin, after weighting."
      - name: control_share_after
        description: "The share of the controls in this bin, after weighting."
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
