{{ adlift._result('estimates') }}
