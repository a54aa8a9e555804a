-- One row: what publishing is to do with this run.
--   mode             real, demo, idle (no studies are set) or trial (--empty or --sample)
--   refreshed, kept  the names of the listed studies, as JSON
-- Key: one row.

{{ adlift._planned() }}
