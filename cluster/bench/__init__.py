"""The benchmarks of `starshard bench`. docs/performance.md gives their method."""
