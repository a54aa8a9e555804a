{{ adlift._result('models') }}
