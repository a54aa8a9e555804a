{{ adlift._result() }}
