"""Speed and memory, as ratios within one run: `python -m benchmarks`. See docs/performance.md."""
