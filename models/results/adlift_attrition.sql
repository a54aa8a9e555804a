{{ adlift._result('attrition') }}
