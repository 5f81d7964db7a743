"""Provide the `alife` command. Each subcommand does its imports as it runs, so help is fast."""

import atexit
import gc
import io
import sys
import warnings

from alife.cli.app import app
from alife.errors import AlifeError, InputError


def main() -> None:
    """Run the `alife` command. It exits with 2 for bad input, and 1 for other failures."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a user's names may not fit its encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    # The libraries make a great many lasting objects. Searching them for garbage, again and again
    # while they load and once more on the way out, would slow a short command down.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    try:
        app(prog_name="alife")
    except (AlifeError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
