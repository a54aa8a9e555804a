-- One row for each check: the catalogue's limits, with the user's changes.

{{ adlift._planned() }}
