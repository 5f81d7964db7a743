"""Draw terra.png, which shows the regions of terra on a globe."""

import subprocess
import sys
from pathlib import Path

from docs.pictures.files import save_png


def draw(runs: Path) -> None:
    drawn = runs / "terra.png"
    command = [sys.executable, "-m", "alife", "plot", "terra", "globe", "--out", drawn]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    save_png(drawn.read_bytes(), "terra.png", width=760)
