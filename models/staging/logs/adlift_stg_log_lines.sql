-- One row for each row of any event log, typed and renamed. Nothing is copied.
--   user_key        the hash on which all of a person's ids join
--   midnight_after  the end of its day, for a row that may have a date and no time
-- Key: none.
{{ config(enabled=adlift._is_needed('log'), materialized=adlift._input_view()) }}

{{ adlift._planned() }}
