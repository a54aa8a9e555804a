-- One row for each input and use of one of its columns: how it was read.
--   role, slot   what it serves as, and its place among those. A log's own columns have no study_id
--   origin       the input's name for it; NULL if the user's SQL computes it
--   unreadable   how many cells do not fit, with `example` one of them. Only `common_example` is published
-- Key: input, role, slot.

{{ adlift._planned() }}
