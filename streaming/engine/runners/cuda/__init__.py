"""The GPU runner: Triton kernels that find each cache through a table, replayed as CUDA graphs."""
