{{ adlift._result('segments') }}
