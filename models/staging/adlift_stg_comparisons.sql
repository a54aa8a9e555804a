-- One row for each comparison of each study that this run refreshes: its settings, checked.
--   design        exposure: the exposed of a table, or first exposures in logs
--                 impressions: every impression of a portfolio's placement; total: of all of them
--                 experiment: a holdout against the other users. It tests the comparison `tested_id`
--   study_id      under which its inputs were read
--   holdout_slot  which of the study's holdouts applies
--   is_optional   no setting names it, so it is left out if it served nothing
--   problem       why its inputs cannot be used, as facts
-- Key: comparison_id.

{{ adlift._planned() }}
