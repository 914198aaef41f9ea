"""Benchmarks, each run as `python -m benchmarks.NAME --help`. docs/performance.md has the figures."""
