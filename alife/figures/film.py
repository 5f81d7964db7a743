"""Film a stored run as an animated GIF or WebP, by replaying it."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from alife.automaton.projection import Lattice
from alife.errors import InputError
from alife.scenario.maps.atlas import lattice_of
from alife.store.files import write_atomically
from alife.store.layout import FolderLayout
from alife.world import colours
from alife.world.events import describe_latest_event
from alife.world.pictures import palette
from alife.world.pictures.camera import Camera
from alife.world.pictures.colouring import COLOURINGS, Legend, check_offered, default_colouring
from alife.world.pictures.picture import Renderer, map_size
from alife.world.replay import Replay

FORMATS = {".gif": "GIF", ".webp": "WEBP"}
USUAL_FRAMES = 100
MILLISECONDS_A_FRAME = 120
DEGREES_A_FRAME = 1.5
WIDTHS = range(200, 4001)
MAX_PIXELS = 250_000_000  # in all the frames, which are held in memory
CAPTION_LINE, CAPTION_LINES = 22, 3
FONT = "fonts/ttf/DejaVuSans.ttf"  # which comes with Matplotlib, and so is on every system


@dataclass(frozen=True)
class FilmPlan:
    """A film plan holds the user's options for filming a run.

    They are the steps to film, a flat map or a globe, what to colour cells by, and the width in
    pixels.
    """

    steps: str | None = None  # FIRST:LAST:EVERY, of which any may be left out
    globe: bool = False
    colour: str | None = None
    width: int | None = None

    def __post_init__(self) -> None:
        if self.width is not None and self.width not in WIDTHS:
            raise InputError(f"--width {self.width}: give {WIDTHS[0]} to {WIDTHS[-1]} pixels.")

    def shots(self, first_step: int, last_step: int) -> list[int]:
        """Return the steps of a run that get a frame in its film.

        The last step of the range that the user chose is always among them.
        """
        parts = (self.steps or ":").replace(" ", "").split(":")
        are_numbers = all(not part or (part.isdecimal() and len(part) < 19) for part in parts)
        if len(parts) not in (2, 3) or not are_numbers:
            raise InputError(
                f"--steps {self.steps}: write FIRST:LAST or FIRST:LAST:EVERY, like 0:80."
            )
        first, last = int(parts[0] or first_step), int(parts[1] or last_step)
        every = int("".join(parts[2:]) or max(ceil((last - first) / USUAL_FRAMES), 1))
        if not first_step <= first <= last <= last_step or every == 0:
            raise InputError(
                f"--steps {self.steps}: this run goes from step {first_step} to {last_step}. "
                "Give steps within that, in order, and 1 or more for EVERY."
            )
        return [*range(first, last, every), last]

    def camera(self, lattice: Lattice) -> Camera:
        if self.globe:
            return Camera.over_globe(lattice, (self.width or 560, self.width or 560))
        return Camera.over_map(lattice, map_size(lattice, self.width or 903))


def make_film(folder: Path, run: str | None, out: Path, script: FilmPlan) -> None:
    """Replay one run of a folder, and write its film in the format that `out`'s suffix names."""
    past = Replay(FolderLayout(folder), run)
    run, scenario = past.run, past.scenario
    offered = colours.offered(scenario)
    colour = script.colour or default_colouring(offered)
    check_offered(colour, offered, run)
    shots = script.shots(past.first_step, past.last_step)
    camera = script.camera(lattice_of(scenario.world))
    most = MAX_PIXELS // (max(camera.size[0], WIDTHS[0]) * (camera.size[1] + CAPTION_LINE))
    if len(shots) > most:
        raise InputError(
            f"{len(shots):,} frames are too many: at this size the limit is {most:,}. "
            "Film fewer steps with --steps FIRST:LAST:EVERY, or lower --width."
        )
    frames = list(_frames(past, shots, camera, colour))
    write_atomically(out, _encoded(frames, FORMATS[out.suffix.lower()], script.globe))


def _frames(past: Replay, shots: list[int], camera: Camera, colour: str) -> Iterator[Image.Image]:
    lens, caption, news, wanted = None, None, "", set(shots)
    for simulation in past.replay(shots[0], shots[-1]):
        step, news = simulation.step, describe_latest_event(simulation) or news
        if step not in wanted:
            continue
        scene = simulation.scene()
        if lens is None or not lens.fits(camera, scene.band_of_row):
            lens = Renderer(camera, scene.band_of_row)
        camera = camera.turned(-DEGREES_A_FRAME) if camera.globe else camera
        inked, legend = colours.coloured(simulation, scene, colour)
        may_grow = colour in ("lineage", "form", "species") or colour not in COLOURINGS
        caption = caption or Caption(max(camera.size[0], WIDTHS[0]), legend, may_grow)
        yield caption.under(Image.fromarray(lens.draw(inked)), step, legend, news)


class Caption:
    """A caption adds text to a film's frames: the latest event on top, the step and legend below.

    All frames must have one size, so the first frame's legend sets the number of lines of text. If
    later legends `may_grow`, room is kept for CAPTION_LINES lines.
    """

    def __init__(self, width: int, legend: Legend, may_grow: bool) -> None:
        self._width = width
        self._font = ImageFont.truetype(Path(matplotlib.get_data_path(), FONT), 12)
        needed = 1 + max(line for _, line, _, _ in self._laid_out(legend))
        self._n_lines = CAPTION_LINES if may_grow else min(needed, CAPTION_LINES)

    def under(self, picture: Image.Image, step: int, legend: Legend, news: str) -> Image.Image:
        """Make a film's frame from a picture of the world, with the step and legend below it.

        `news` is a line of text, such as the latest event, to write at the top.
        """
        size = (self._width, picture.height + self._n_lines * CAPTION_LINE + 6)
        frame = Image.new("RGB", size, palette.PAPER)
        frame.paste(picture, ((self._width - picture.width) // 2, 0))
        pen, top = ImageDraw.Draw(frame), picture.height + 8
        pen.text((6, top), f"step {step:,}", palette.TEXT, self._font)
        if news := _printable(news)[: self._width // 6]:
            left, _, right, _ = pen.textbbox((6, 4), news, self._font)
            pen.rectangle((left - 6, 0, right + 6, CAPTION_LINE), palette.PAPER)
            pen.text((6, 4), news, palette.TEXT, self._font)
        for x, line, label, colour in self._laid_out(legend):
            y = top + line * CAPTION_LINE
            if colour:
                pen.rectangle((x, y + 2, x + 10, y + 12), colour)
            pen.text((x + 14 * bool(colour), y), label, palette.FAINT_TEXT, self._font)
        return frame

    def _laid_out(self, legend: Legend) -> Iterator[tuple[int, int, str, str]]:
        """Lay out the legend under a film's frame, wrapping it to the frame's width.

        Yield the x in pixels, line number, label and colour of its title, and then of each entry.
        """
        x, line = 84, 0
        for label, colour in [(legend.title, ""), *legend.entries]:
            label = _printable(label)
            width = round(self._font.getlength(label)) + 14 * bool(colour)
            if x + width > self._width:
                x, line = 6, line + 1
            yield x, line, label, colour
            x += width + 8


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)


def _encoded(frames: list[Image.Image], format: str, is_shaded: bool) -> bytes:
    """Encode a film's frames as the bytes of an animated GIF or WebP.

    Pictures of cells come out smaller and sharper in 256 colours with lossless compression than
    when compressed like a photograph.
    """
    if format == "GIF" or is_shaded:
        for index, frame in enumerate(frames):
            frames[index] = frame.quantize(256, Image.Quantize.MEDIANCUT)
    buffer = io.BytesIO()
    frames[0].save(
        buffer,
        format,
        save_all=True,
        append_images=frames[1:],
        duration=MILLISECONDS_A_FRAME,
        loop=0,
        lossless=True,
    )
    return buffer.getvalue()
