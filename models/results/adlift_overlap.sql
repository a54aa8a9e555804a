{{ adlift._result('overlap') }}
