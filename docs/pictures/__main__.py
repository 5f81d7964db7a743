"""Draw the manual's pictures again: python -m docs.pictures [eden gaia geometry terra viewer]

The pictures of the viewer need Playwright, and `chromium` on the PATH.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from docs.pictures import eden, gaia, geometry, terra, viewer

MODULES = {"eden": eden, "gaia": gaia, "geometry": geometry, "terra": terra, "viewer": viewer}

if __name__ == "__main__":
    names = sys.argv[1:] or list(MODULES)
    if not set(names) <= set(MODULES):
        sys.exit(__doc__)
    with TemporaryDirectory() as runs:
        for name in names:
            print(f"Drawing {name}", flush=True)
            MODULES[name].draw(Path(runs))
