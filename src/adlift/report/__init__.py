"""Shows the result tables to people. It computes no statistics: every figure comes from a table."""
