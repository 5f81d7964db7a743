"""Make the run folders that the pictures show, and save the pictures."""

import io
from pathlib import Path

from PIL import Image

import alife

IMAGES = Path(__file__).parents[1] / "images"
N_COLOURS = 176


def finished_run(runs: Path, name: str, steps: int) -> Path:
    """Run a shipped scenario into a folder under `runs`, unless that is done, and return it."""
    scenario = alife.load_scenario(name, {"steps": steps, "checkpoint.keep": True})
    return alife.run(scenario, out=runs / name, progress=False)


def save_png(png: bytes, name: str, width: int | None = None) -> None:
    """Save a picture for the manual, in fewer colours and at most `width` pixels wide."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    if width:
        picture.thumbnail((width, picture.height), Image.Resampling.BOX)
    picture.quantize(N_COLOURS).save(IMAGES / name, optimize=True)
