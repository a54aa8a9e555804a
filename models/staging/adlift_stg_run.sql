-- One row: what publishing is to do with this run.
--   mode             real, demo, idle (no studies are set) or trial (--empty or --sample)
--   refreshed, kept  the names of the listed studies, as JSON

{{ adlift._planned() }}
