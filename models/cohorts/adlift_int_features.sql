-- One row for each comparison and feature or segment: the name of a slot in the units' arrays.
-- Key: comparison_id, feature_type, slot.
select * from {{ adlift._from_cohorts('features', ['comparison_id', 'feature', 'feature_type', 'slot']) }} as either_sort
