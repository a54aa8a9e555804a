"""What each dbt Python model does: from relations to a relation."""
