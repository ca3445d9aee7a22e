"""Build the C kernels for this processor, with the system's compiler."""

import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path

from streaming.engine.runners.network import UnsupportedError

SOURCE = Path(__file__).parent / "kernels" / "step.c"
COMMAND = ("cc", "-O3", "-march=native", "-fno-math-errno", "-fopenmp", "-shared", "-fPIC")


@functools.cache
def load_kernels() -> ctypes.CDLL:
    """Compile and load the kernels.

    That takes about a second, so nothing is kept on disk, where it could go stale or be found by
    a machine with another processor.
    """
    try:
        with tempfile.TemporaryDirectory() as folder:
            library = Path(folder) / "kernels.so"
            command = [*COMMAND, str(SOURCE), "-o", str(library)]
            subprocess.run(command, check=True, capture_output=True, text=True, errors="replace")
            return ctypes.CDLL(str(library))
    except subprocess.CalledProcessError as error:
        reason = next((line for line in error.stderr.splitlines() if "error" in line), error)
        raise UnsupportedError(f"the kernels did not compile: {reason}") from error
    except OSError as error:
        raise UnsupportedError(
            f"the kernels need a C compiler and a usable TMPDIR: {error}"
        ) from error
