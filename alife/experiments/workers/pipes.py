"""Start a child process, and set up the pipe on which it reads from its parent."""

import os
import subprocess
import sys
from typing import Any, BinaryIO


def launch(module: str, *arguments: str, **options: Any) -> Any:
    """Start `python -m module` with this process's import path and a pipe to its stdin."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        # Ctrl-C is for the parent to act on. One of these is for POSIX, the other for Windows.
        process_group=0,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        **options,
    )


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
