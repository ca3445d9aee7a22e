"""The CPU runner: quantised weights, and C kernels that are compiled for this processor."""
