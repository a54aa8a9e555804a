-- One row for each table study and row of its table, typed. Nothing is copied.
--   arm_number  0 for a control
--   rule        the step of adlift_int_table_attrition that leaves the row out, or 0; -1 for a user of `score`
--   row_key     what no two rows of a study may share
--   cluster_id  the hash that places a user in a fold and a chunk
--   draw        a number in [0, 1) that decides whether the row is sampled
-- Key: none.
{{ config(materialized=adlift._input_view()) }}

{{ adlift._planned() }}
