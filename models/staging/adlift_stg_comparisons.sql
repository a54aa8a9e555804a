-- One row for each exposed arm of each study that this run refreshes: its settings, checked.
--   study_id  the study's first comparison
--   problem   why its inputs cannot be used, as facts
-- Key: comparison_id.

{{ adlift._planned() }}
