"""Running out of memory, as an error that the client can act on."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from streaming.errors import LongplayError


@contextmanager
def naming_out_of_memory() -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        on_cpu = "allocate memory" in str(error)  # That allocator raises a plain RuntimeError.
        if not (on_cpu or isinstance(error, MemoryError | torch.OutOfMemoryError)):
            raise
        raise LongplayError(
            "out_of_memory", "the replica ran out of memory; lower pool_bytes or window"
        ) from None
