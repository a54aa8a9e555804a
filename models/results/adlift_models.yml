models:
  - name: adlift_models
    description: >
      One row for each study and fitted model.
    data_tests:
      - adlift.adlift_grain:
          name: adlift_models_grain
          arguments: {columns: [study, model]}
    columns:
      - {name: study, description: '{{ doc("adlift_study") }}'}
      - {name: arm, description: '{{ doc("adlift_arm") }}'}
      - name: model
        description: "What is predicted: `propensity`, an outcome among the controls or the exposed, or `user scores`. It names the arm where there are several, and starts with `holdout: ` for an experiment."
      - name: learner
        description: "The learner that was fitted."
      - name: training_rows
        description: "Rows in the three folds together."
      - name: loss_name
        description: "`log_loss`, `half_squared_error` or `poisson_loss`."
      - name: held_out_loss
        description: "The mean loss on rows that the model had not seen, weighted to stand for all rows."
      - name: held_out_auc
        description: "The area under the ROC curve on those rows. NULL unless the target is 0 or 1."
      - {name: run_id, description: '{{ doc("adlift_run_id") }}'}
