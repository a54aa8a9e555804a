-- One row: what publishing is to do with this run.
--   mode             real, demo, idle (no studies are set) or trial (--empty or --sample)
--   home             where adlift_lift is, in the target in which it began
--   refreshed, kept  the names of the listed studies, as JSON
-- Key: one row.

{{ adlift._planned() }}
