"""Draw gaia.webp, a film of the bodies that have evolved in gaia, on a turning globe."""

from pathlib import Path

from alife.figures.film import FilmPlan, make_film
from docs.pictures.files import IMAGES, finished_run

FIRST_STEP, N_FRAMES, WIDTH = 10_000, 24, 520


def draw(runs: Path) -> None:
    folder = finished_run(runs, "gaia", FIRST_STEP + N_FRAMES - 1)
    plan = FilmPlan(steps=f"{FIRST_STEP}:", globe=True, width=WIDTH)
    make_film(folder, None, IMAGES / "gaia.webp", plan)
