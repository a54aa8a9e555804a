{{ adlift._result('user_scores') }}
