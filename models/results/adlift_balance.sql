{{ adlift._result('balance') }}
