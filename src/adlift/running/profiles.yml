adlift:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('ADLIFT_DATABASE', 'adlift.duckdb') }}"
      threads: 2
      plugins:
        - module: adlift.lock_message
      config_options:
        # Past this DuckDB spills to disk. Left alone, it takes 80% of the machine.
        memory_limit: "{{ env_var('ADLIFT_MEMORY_LIMIT', '2GB') }}"
        preserve_insertion_order: false
      settings:
        # Trying these two takes a fifth of the time to write the features, and saves no space.
        disabled_compression_methods: rle,alprd
        # For your own SQL on times with a zone. adlift's reads adlift_timezone.
        TimeZone: UTC
