"""Keeping the rest of the process out of the loop's way."""

import gc
import sys
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")

SWITCH_SECONDS = 1e-4


def favour_the_loop(owner: object) -> None:
    """Shorten the times for which other threads keep the GIL. Call it once the model is loaded.

    The loop lets go of the GIL in every torch call, and by default a busy thread then keeps it
    for 5 ms. A full garbage collection keeps it while it walks every object of torch and
    transformers, so those are left out of collections for as long as `owner` lives.
    """
    sys.setswitchinterval(min(sys.getswitchinterval(), SWITCH_SECONDS))
    gc.collect()
    gc.freeze()
    weakref.finalize(owner, gc.unfreeze)


def on_own_thread(work: Callable[[], T]) -> T:
    """Call torch on a thread that then ends, and wait for the result.

    Each thread that uses torch keeps a team of OpenMP threads. Once these outnumber the cores,
    GNU OpenMP sleeps between operations instead of spinning, which slows the loop's team too.
    """
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()  # So that Ctrl+C need not wait for it.
    return result.result()
