{{ adlift._result('click_strata') }}
