"""Measurements that take too long for the tests. docs/benchmarks.md holds their results."""
