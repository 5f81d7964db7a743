"""Writing figures to files, with their numbers beside them if those are wanted."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from alife.errors import InputError
from alife.files.disk import write_atomically
from alife.results.export import frame_as_csv
from alife.results.plots import plotting
from alife.results.plots.drawing import figures
from alife.results.plots.kinds import KINDS, PER_AREA
from alife.results.request import Request

FORMATS = ("png", "svg", "pdf", "jpg", "jpeg", "webp")
MAX_NAME_BYTES = 80  # which leaves room for the folders in a path on Windows


def save(figure: figures.Plot, path: Path, numbers: bool) -> list[Path]:
    if (suffix := path.suffix.lower().lstrip(".")) not in FORMATS:
        raise InputError(f"{path}: a figure's name must end in one of: .{', .'.join(FORMATS)}.")
    write_atomically(path, figures.as_bytes(figure, suffix))
    if not numbers:
        return [path]
    write_atomically(path.with_suffix(".csv"), map(str.encode, frame_as_csv(figure.numbers)))
    return [path, path.with_suffix(".csv")]


def save_all(
    request: Request,
    kinds: Iterable[str],
    variants: Sequence[str] | None = None,
    numbers: bool = False,
) -> list[Path]:
    """Draw into the run folder's `figures`."""
    paths = []
    for kind in kinds:
        figure = plotting.plot_or_notice(request, kind, variants)
        paths += save(figure, usual_path(request, kind), numbers)
    return paths


def usual_path(request: Request, kind: str) -> Path:
    """Its name tells the request, so that the answer to another does not take its place."""
    chosen, window = request.filters, request.filters.steps
    parts = [kind, str(request.measure or ""), *request.against, *chosen.band, *chosen.learner]
    parts += [*chosen.region, *request.species]
    parts += [f"level-{level}" for level in chosen.level]
    parts += [f"{window.start}-{window.stop or 'on'}"] if window else []
    is_per_area = request.per_area and PER_AREA in KINDS[kind].heeds
    parts += ["per-area" * is_per_area, "overlay" * request.overlay]
    parts += [f"at-{request.at}"] * (request.at is not None)
    words = "-".join(re.findall(r"\w+", " ".join(parts)))
    # A digest tells apart the requests whose words are cut short, or differ only in a sign.
    if len(words.encode()) > MAX_NAME_BYTES or re.search("[<>]", "".join(parts)):
        digest = hashlib.sha256(repr(parts).encode()).hexdigest()[:6]
        words = f"{words.encode()[:MAX_NAME_BYTES].decode(errors='ignore')}-{digest}"
    return request.reader.layout.figures / f"{words}.png"
