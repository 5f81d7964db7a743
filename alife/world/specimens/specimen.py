"""Define `Specimen`, an organism that is kept outside any world, with its file and its picture."""

import io
import os
from html import escape
from pathlib import Path
from typing import Any, Self

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.scalarstring import LiteralScalarString

from alife.errors import InputError
from alife.organisms.body.shape import Cell, shape_text
from alife.organisms.roles.declarations import RoleDeclarations
from alife.scenario.keys.specimens import TRAIT_NAMES, SpecimenKeys, roles_needed
from alife.scenario.reading.messages import validate_section
from alife.scenario.reading.named_files import MAX_BYTES, read_specimen
from alife.scenario.reading.python_values import plain_document
from alife.store.files import as_path, write_atomically
from alife.world.pictures import palette
from alife.world.pictures.badges import number_on
from alife.world.pictures.hexagons import CORNERS, hexagon_centres

_FIRST = ("format", "name", "note", "body", "level", *TRAIT_NAMES)  # the order of keys in a file
CELL, LINE, LETTER, MARGIN = 26, 18, 7.3, 10  # pixels
MAX_LINES = 30


def portrait(specimen: SpecimenKeys) -> str:
    """Return an SVG picture of a specimen: its body, and beside that its name and its rules."""
    cells, colours = specimen.cells, specimen.role_table.colours
    points = CELL * hexagon_centres([cell[:2] for cell in cells])
    points += (MARGIN + CELL / 2) * (1 + 1j) - complex(points.real.min(), points.imag.min())
    parts = []
    for point, cell in zip(points, cells, strict=True):
        corners = " ".join(f"{each.real:.1f},{each.imag:.1f}" for each in point + CELL * CORNERS)
        parts.append(
            f'<polygon points="{corners}" fill="{colours[cell.role]}" '
            f'stroke="{palette.TEXT}"><title>{cell.role}</title></polygon>'
        )
        if number := number_on(cell):
            parts.append(
                f'<text x="{point.real:.1f}" y="{point.imag + 4:.1f}" text-anchor="middle" '
                f'fill="{palette.legible_on(colours[cell.role])}">{number}</text>'
            )
    left, lines = points.real.max() + CELL + MARGIN, _lines(specimen)
    for n, line in enumerate(lines, 1):
        weight = "bold" if n == 1 else "normal"
        parts.append(
            f'<text x="{left:.0f}" y="{MARGIN + n * LINE - 5}" font-weight="{weight}">'
            f"{escape(line)}</text>"
        )
    width = left + LETTER * max(map(len, lines)) + MARGIN
    height = max(points.imag.max() + CELL / 2, LINE * len(lines) + MARGIN) + MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'font-family="monospace" font-size="12" fill="{palette.TEXT}">'
        f'<rect width="100%" height="100%" fill="{palette.PAPER}"/>{"".join(parts)}</svg>'
    )


def _lines(specimen: SpecimenKeys) -> list[str]:
    """Return the lines of text in a specimen's portrait."""
    name = "".join(filter(str.isprintable, specimen.name))
    learner = "".join(filter(str.isprintable, specimen.learner or ""))
    rules = (specimen.genome or specimen.body_rule or "").splitlines()
    more = [f"and {len(rules) - MAX_LINES:,} more"] * (len(rules) > MAX_LINES)
    return [
        name,
        f"level {specimen.level}{f', {learner}' * bool(learner)}",
        *rules[:MAX_LINES],
        *more,
    ]


def body_and_roles(cells: list[Cell], genome: str | None, home: RoleDeclarations) -> dict[str, Any]:
    """Return a specimen's keys for a body, and for the roles that it and its genome need.

    `home` holds the declarations of the world or the specimen that they come from.
    """
    declared = home.declarations_of(roles_needed(cells, genome))
    return {"body": shape_text(cells, home.role_table), **declared}


class Specimen(SpecimenKeys):
    """A Specimen holds an organism's body, traits, learner and memory outside any world.

    Make one with `organism.specimen()` or `Specimen.load`, and put it in a world with
    `world.place`. It never changes. `str(specimen)` is the text of its file, and in a notebook it
    shows as a picture.

    Its attributes are the keys of its file, which docs/reference/specimens.md describes.
    """

    @classmethod
    def load(cls, source: str | os.PathLike[str]) -> Self:
        """Read a specimen from its YAML file, and return it. No code is run.

        `source` is the file's path, or the name of a specimen in the zoo that comes with alife,
        such as `reef`.
        """
        return read_specimen(source if isinstance(source, str) else Path(source), cls)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the specimen to a YAML file at `path`. One of more than 1 MiB is refused."""
        content = str(self).encode()
        if len(content) > MAX_BYTES:
            raise InputError(
                f"this specimen takes {len(content):,} bytes, and the limit is {MAX_BYTES:,}. "
                "Save it without its memory: specimen.changed(memory={}, shared={})"
            )
        write_atomically(as_path(path), content)

    def changed(self, **keys: Any) -> Self:
        """Return a copy of the specimen with new values for some keys, as in `changed(level=3)`.

        Only the `keys` that you give are changed. So a new `genome` leaves the body as it is.
        """
        return validate_section(type(self), self.model_dump() | plain_document(keys))

    def __str__(self) -> str:
        """Return the text of the specimen's file."""
        keys = self.model_dump()
        document = {key: keys[key] for key in (*_FIRST, *keys) if key in keys}
        for key in ("body", "genome"):
            if document.get(key):
                document[key] = LiteralScalarString(document[key] + "\n")
        for key in document.keys() & {"settings", "genes", "chain"}:
            document[key] = CommentedMap(document[key])
            document[key].fa.set_flow_style()
        yaml, text = YAML(pure=True), io.StringIO()
        yaml.width = 100
        yaml.dump(document, text)
        return text.getvalue()

    def __repr__(self) -> str:
        n_cells = sum(map(str.isalpha, self.body))
        return f"<Specimen {self.name!r}: level {self.level}, {self.learner}, {n_cells} cells>"

    def _repr_svg_(self) -> str:
        return portrait(self)
