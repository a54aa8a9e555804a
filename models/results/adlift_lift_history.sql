{{ adlift._result('lift_history') }}
