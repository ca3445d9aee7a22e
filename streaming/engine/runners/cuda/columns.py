"""The table as a kernel reads it."""

import triton
import triton.language as tl

from streaming.engine.runners.cuda.table import COLUMNS

WIDTH = tl.constexpr(len(COLUMNS))
POSITION = tl.constexpr(COLUMNS.index("position"))
INDEX = tl.constexpr(COLUMNS.index("index"))
SUBTREE_START = tl.constexpr(COLUMNS.index("subtree_start"))
SUBTREE_STOP = tl.constexpr(COLUMNS.index("subtree_stop"))
COUNT = tl.constexpr(COLUMNS.index("count"))
HELD = tl.constexpr(COLUMNS.index("held"))
CAPACITY = tl.constexpr(COLUMNS.index("capacity"))
KEYS = tl.constexpr(COLUMNS.index("keys"))
VALUES = tl.constexpr(COLUMNS.index("values"))


@triton.jit
def address(cell: tl.tensor, like: tl.tensor) -> tl.tensor:
    """A pointer of the type of `like`. Loads are wide only if it is known to be aligned."""
    return tl.multiple_of(tl.load(cell).to(tl.pointer_type(like.dtype.element_ty)), 16)
