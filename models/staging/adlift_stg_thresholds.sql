-- One row for each check: the catalogue's limits, with the user's changes.
-- Key: check_name.

{{ adlift._planned() }}
