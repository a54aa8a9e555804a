"""The Python half of the adlift dbt package."""

__version__ = "0.3.0"
