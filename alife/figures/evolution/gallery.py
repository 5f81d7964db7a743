"""Draw a gallery of the typical bodies at a run's last step, by band and level."""

import textwrap
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from alife.figures.drawing import canvas
from alife.figures.drawing.bodies import n_across, role_patches
from alife.figures.drawing.canvas import Plot
from alife.results.evolution.role_colours import role_colours
from alife.results.reading.names import shortened
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.terms import N_LEVELS, NOBODY, Array
from alife.world.pictures import palette
from alife.world.pictures.hexagons import CORNERS, hexagon_centres, span_of
from alife.world.pictures.scene import Scene

MAX_ROWS = 30  # of all the variants together
BOX, LINE = 13.0, 2.5  # in cells, for a body and a line of its caption. A longer body is shrunk.
MARGIN = 1.05  # inches, for the bands' names
_COUNTS = "Under each body is the number alive at that level in that band."
_RULES = "Under each body is its rule, and how many have it, of all at that level in that band."


def forms(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw a typical body for each band and level, from each variant's first finished replicate."""
    bands = [[b for b in e.bands if b in (request.filters.band or e.bands)] for e in entries]
    n_shown = max(sum(n_rows <= MAX_ROWS for n_rows in accumulate(map(len, bands))), 1)
    bands = [own[:MAX_ROWS] for own in bands[:n_shown]]
    title = "The commonest body rule at each level, on a typical body"
    if all(entry.has_tissues for entry in entries):
        title = "A typical body at each level"
    title += ", in the first replicate" * any(len(entry.runs) > 1 for entry in entries)
    title += canvas.truncation_note(len(bands), len(entries))
    has_rules = [entry.resolved["organisms"]["body_rule"] for entry in entries[: len(bands)]]
    title += "\n" + (_RULES if any(has_rules) else _COUNTS)
    has_tissues = any(entry.has_tissues for entry in entries)
    width, pitch = canvas.fitted_width(14), BOX + 1 + LINE * (4 if any(has_rules) else 1)
    heights = [len(own) * pitch * (width - MARGIN) / (N_LEVELS * BOX) for own in bands]
    figure = canvas.blank(width, sum(heights) + 0.8 * len(bands) + 0.5 + 0.3 * has_tissues, title)
    panels = figure.subplots(len(bands), 1, height_ratios=heights, squeeze=False).ravel()
    for entry, name, own, axes in zip(
        entries, request.titles(entries), bands, panels, strict=False
    ):
        run = request.reader.finished_runs(entry)[0]
        scene = request.reader.field(run).with_role_colours(role_colours(request.reader))
        survivors = request.reader.survivors(run, ["level", "body_rule"])
        bodies = _bodies(scene, survivors.set_index("id"), entry.bands)
        typical = _typical_bodies(bodies[bodies["band"].isin(own)])
        _draw(axes, typical, own, scene, pitch)
        if not bodies["band"].isin(own).any():
            canvas.explain_empty(axes, "nobody is alive in these bands")
        axes.set_title(f"{shortened([name])[0]}, step {request.reader.last_step(run):,}")
        figure.add_numbers(typical.drop(columns="points"), **entry.about, run=run)
    if has_tissues:
        key = role_patches(request, entries)
        n_columns = n_across([*key], width)
        figure.legend(key.values(), key, loc="outside lower center", ncols=n_columns)
        figure.set_figheight(figure.get_figheight() + 0.22 * ((len(key) - 1) // n_columns))
    return figure


def _bodies(scene: Scene, survivors: pd.DataFrame, bands: Sequence[str]) -> pd.DataFrame:
    """Return a table that describes each organism's body in a snapshot of the field.

    The column `points` has the centres of the body's hexagonal cells, for drawing it.
    """
    lattice, owners, rows = scene.lattice, scene.owners.ravel(), []
    owned = pd.Series(np.flatnonzero(owners != NOBODY))
    for owner, cells in owned.groupby(owners[owned]):
        row, column = np.divmod(cells.to_numpy(), lattice.width)
        if scene.topology == "torus":
            half = lattice.height // 2
            row = row[0] + (row - row[0] + half) % lattice.height - half
        points = hexagon_centres(np.c_[row, lattice.shorter_way(column - column[0])])
        n_links = np.isclose(abs(points - points[:, None]), 1).sum()
        band = bands[scene.band_of_row[round(row.mean()) % lattice.height]]
        at_pole = scene.topology == "sphere" and (row.min() == 0 or row.max() == lattice.height - 1)
        rows.append((owner, band, len(points), n_links / len(points), at_pole, points))
    table = pd.DataFrame(rows, columns=["id", "band", "size", "compactness", "at_pole", "points"])
    table = table.astype({"id": int, "at_pole": bool})
    return table.join(survivors[["level", "body_rule"]], on="id")


def _typical_bodies(bodies: pd.DataFrame) -> pd.DataFrame:
    """Pick one typical body for each band and level, from a table with a row for each body.

    Take the bodies with the commonest body rule, and then the larger half of those. The typical
    body is the one of median compactness among them.
    """
    chosen, counts = [], []
    for _, group in bodies.groupby(["band", "level"]):
        rules = group["body_rule"].astype(object).fillna("")
        alike = group[rules == rules.mode()[0]]
        flat = alike[~alike["at_pole"]]  # one that lies over a pole cannot be laid flat
        if len(flat):
            grown = flat[flat["size"] >= flat["size"].median()].sort_values(["compactness", "id"])
            chosen.append(grown.index[len(grown) // 2])
            counts.append((len(alike), len(group)))
    table = bodies.loc[chosen].drop(columns="at_pole").reset_index(drop=True)
    return table.join(pd.DataFrame(counts, columns=["with_this_rule", "at_this_level"]))


def _hexagons(points: Array, middle: complex) -> Array:
    """Return the corners of a body's hexagonal cells, to draw it in a gallery of bodies.

    The array is [cell, corner, 2]. The body is centred on the point `middle`, and shrunk if it
    would overflow its box.
    """
    scale = min((BOX - 0.6) / span_of(points), 1)
    corners = middle + scale * (points[:, None] + CORNERS)
    return np.stack([corners.real, corners.imag], axis=2)


def _draw(
    axes: Axes, typical: pd.DataFrame, bands: Sequence[str], scene: Scene, pitch: float
) -> None:
    for each in typical.itertuples():
        x, top = (each.level - 0.5) * BOX, bands.index(each.band) * pitch
        cells = _hexagons(each.points, complex(x, top + BOX / 2))
        colours = [palette.LEVELS[each.level - 1]]
        if scene.roles is not None:
            of_roles = [*scene.colour_of_role.values()]
            colours = [of_roles[role] for role in scene.roles[scene.owners == each.id]]
        axes.add_collection(PolyCollection(list(cells), fc=colours, ec=palette.TEXT, lw=0.4))
        caption = f"{each.at_this_level:,} alive"
        if not pd.isna(each.body_rule):
            rule = each.body_rule.replace("/", "/\n")
            caption = f"{rule}\n{each.with_this_rule:,} of\n{caption}"
        axes.text(x, top + BOX, caption, ha="center", va="top", fontsize=canvas.SMALL)
    for place in range(1, len(bands)):
        axes.axhline(place * pitch, color=palette.RULE, linewidth=0.8)
    axes.set(xlim=(0, N_LEVELS * BOX), ylim=(len(bands) * pitch, 0), aspect=1, frame_on=False)
    levels = np.arange(1, N_LEVELS + 1)
    axes.set_xticks((levels - 0.5) * BOX, list(map(str, levels)))
    names = [textwrap.fill(name, 10) for name in shortened(bands, 20)]
    axes.set_yticks((np.arange(len(bands)) + 0.5) * pitch, names)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.set_xlabel("level")
    axes.xaxis.set_label_position("top")
