models:
  - name: adlift_overlap
    description: >
      One row for each study, arm and bin of the propensity: the groups' distributions, before and
      after weighting. Empty bins have no row.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_overlap_grain
          arguments: {columns: [study, arm, bin]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - name: bin
        description: "The bin's place, from 1. Up to 30 bins are equally wide in log odds."
      - name: propensity_low
        description: "The bin's lower edge. The outer bins also hold all that is within a millionth of 0 or 1."
      - name: propensity_high
        description: "The bin's upper edge."
      - name: exposed_share_before
        description: "The share of the exposed in this bin, before weighting."
      - name: control_share_before
        description: "The share of the controls in this bin, before weighting."
      - name: exposed_share_after
        description: "The share of the exposed in this bin, after weighting."
      - name: control_share_after
        description: "The share of the controls in this bin, after weighting."
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
