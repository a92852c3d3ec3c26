"""Local sites for the demo, tests and benchmarks."""
