{{ adlift._result('uplift_curve') }}
