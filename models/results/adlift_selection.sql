{{ adlift._result('selection') }}
