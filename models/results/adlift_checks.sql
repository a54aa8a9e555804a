{{ adlift._result('checks') }}
