"""Take the pipe on which a process hears from its parent."""

import os
from typing import BinaryIO


def take_stdin() -> BinaryIO:
    """Return the standard input under a new descriptor, and leave descriptor 0 empty.

    On Windows, loading SciPy's BLAS looks at descriptor 0, and hangs for as long as any thread is
    waiting to read from it (NumPy's issue 24290).
    """
    pipe = os.fdopen(os.dup(0), "rb")
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    return pipe
