"""Speed, and what it costs in quality and memory. docs/performance.md has the results."""
