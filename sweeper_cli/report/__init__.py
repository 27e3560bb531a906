"""Self-contained HTML pages about shifts, trips and benchmarks."""
