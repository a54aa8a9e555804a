-- One row for each comparison and measure: an outcome, counted in one way.
-- Key: comparison_id, measure.
select * from {{ adlift._from_cohorts('measures', [
    'comparison_id', 'measure', 'outcome', 'metric', 'is_null_outcome', 'is_money', 'family', 'problem',
]) }} as either_sort
