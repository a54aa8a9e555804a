{{ adlift._result('chunks') }}
