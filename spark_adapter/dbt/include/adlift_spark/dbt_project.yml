name: dbt_adlift_spark
version: 0.1.0
macro-paths: [macros]
