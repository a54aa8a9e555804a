{{ adlift._result('distributions') }}
