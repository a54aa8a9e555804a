{{ adlift._result('lift') }}
