"""Giving the memory of weights that have been replaced back to the system."""

import ctypes
import platform


def release_freed_memory() -> None:
    """glibc keeps freed blocks of a matrix's size for itself, which would add up to a model."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
