"""Draw the field guide, a figure with a card that describes each of a run's main species.

Lengths in this module are in inches, and y runs down.
"""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch, Rectangle

from alife.figures.drawing import bodies, canvas
from alife.figures.drawing.canvas import Plot
from alife.figures.species import colours, genomes, sheet
from alife.organisms.roles.table import USUAL_ROLES
from alife.results.evolution.species import RunSpecies
from alife.results.reading.names import shortened
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.terms import DIETS
from alife.world.pictures import palette
from alife.world.pictures.badges import badges

N_CARDS = {1: colours.N_MAIN, 2: 8, 3: 8}  # for each variant, by how many there are
FEWEST_CARDS = 4
WIDTH, GAP, PAD = 4.69, 0.14, 0.15
PICTURE, LINE = 1.95, 0.175
BAND_NAME = 1.2
HEAD = 0.62  # of a card, above its picture
BADGE, BADGE_ROW = 0.328, 0.28  # so that twelve conversions fill a row
COMMON = 0.25  # the share of a species with a gland at work, from which its rules are preferred
MAX_BANDS_NAMED = 5
IN_BAND, AT_WORK = "in ", " at work"  # in the names of columns of `numbers`
_OF_BADGES = "A conversion's box is darker the more of the species' bodies have it at work."


def guide(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw a field guide, with a card for each of a run's main species.

    A card shows the species' body, when and where it lived, its diet, the conversions at work in it
    and its genome.
    """
    shown = entries[: min(request.max_panels, sheet.MAX_VARIANTS)]
    runs = [RunSpecies(request.totals, entry) for entry in shown]
    tables = [_facts(each, N_CARDS.get(len(shown), FEWEST_CARDS)) for each in runs]
    colour_of = colours.of_species(request, shown)
    n_columns = 2 if canvas.is_narrow() or max(map(len, tables)) <= 8 else 3
    width = n_columns * (WIDTH + GAP) + GAP
    figure = Plot((width, 1))
    axes = figure.add_axes((0, 0, 1, 1), frame_on=False, xticks=[], yticks=[])
    title = f"A field guide{request.filters.words()}{sheet.which_runs(shown, entries)}"
    title = canvas.wrapped(title, width * 0.7)
    _write(axes, GAP + 0.03, 0.15, title, 14, weight="bold", va="top")
    spans = [bodies.span(body) for table in tables for body in table["body"].dropna()]
    cell = min((PICTURE - 0.12) / float(np.quantile(spans or [1], 0.8)), 0.3)
    top = 0.5 + 0.24 * title.count("\n")
    if any(entry.has_tissues for entry in shown):
        top += _add_key(axes, bodies.role_patches(request, shown), top, width)
    if any(entry.has_substances for entry in shown):
        _write(axes, GAP + 0.03, top + 0.06, _OF_BADGES, 10, color=palette.FAINT_TEXT)
        top += 0.26
    for species, table, name in zip(runs, tables, request.titles(shown), strict=True):
        n = len(species.shares)
        about = f"{len(table)} of {n:,} species, chosen for abundance and difference"
        about = about if n else sheet.why_empty(species)
        _write(axes, GAP + 0.03, top + 0.1, f"{shortened([name])[0]}: {about}", 10.5)
        top += 0.32
        for first in range(0, len(table), n_columns):
            row = table.iloc[first : first + n_columns].to_dict("records")
            height = HEAD + PICTURE + PAD + _height_of_chain(species)
            height += max(_height_of_rules(species, facts) for facts in row)
            for place, facts in enumerate(row):
                left, colour = GAP + place * (WIDTH + GAP), colour_of[facts["species"]]
                _Card(axes, left, top, species, facts, colour).draw(height, cell)
            top += height + GAP
        figure.add_numbers(table, **species.about)
    figure.set_figheight(top)
    axes.set(xlim=(0, width), ylim=(top, 0))
    return figure


def _facts(species: RunSpecies, n: int) -> pd.DataFrame:
    """Return the facts that the field guide prints, with a row for each of `n` main species.

    The rows are sorted by main diet, with plants first, and then by size of body.
    """
    table = species.types.reindex(species.main(n)).rename_axis("species")
    # An added role could have the name of another column.
    added = {name: f"{name} cells" for name in species.cells if name not in USUAL_ROLES.names}
    table = table.join(species.cells.rename(columns=added)).assign(
        rank=np.arange(len(table)) + 1,
        last_seen=species.last_seen.reindex(table.index),
        share=species.shares.reindex(table.index),
        peak=species.organisms.max().reindex(table.index),
    )
    table = table.join(species.diets).join(species.ranges.add_prefix(IN_BAND))
    table = table.join(species.chains.add_suffix(AT_WORK))
    main_diet = table[list(DIETS)].fillna(0).to_numpy(float).argmax(axis=1)
    return table.iloc[np.lexsort((table["size"].to_numpy(float), main_diet))].reset_index()


def _rules(species: RunSpecies, facts: dict[str, Any]) -> list[str]:
    """Return the rules to print on a species' card: its genome, or else its body rule."""
    if pd.isna(facts["genome"]):
        return [] if pd.isna(facts["body_rule"]) else [f"body rule {facts['body_rule']}"]
    if species.role_table.names == USUAL_ROLES.names:
        return genomes.first_rules(facts["genome"])
    cells, chain = (table.loc[facts["species"]] for table in (species.cells, species.chains))
    seen = [*cells.index[cells > 0], *chain.index[chain >= COMMON]]
    return genomes.telling_rules(facts["genome"], species.role_table, seen)


def _height_of_rules(species: RunSpecies, facts: dict[str, Any]) -> float:
    n = sum(len(genomes.lines_of(rule)) for rule in _rules(species, facts))
    return n * LINE + 0.08 * bool(n)


def _badge_places(species: RunSpecies) -> list[tuple[float, float, float]]:
    """Return the x, y and width of each conversion's box on a card, from the corner of them all."""
    places, x, y = [], 0.0, 0.0
    for badge in badges(dict.fromkeys(species.chains, 0.0), species.role_table):
        width = BADGE if badge.label.isdigit() else 0.16 + 0.08 * len(badge.label)
        if x + width > WIDTH - 2 * PAD:
            x, y = 0, y + BADGE_ROW
        places.append((x, y, width))
        x += width + 0.04
    return places


def _height_of_chain(species: RunSpecies) -> float:
    return places[-1][1] + BADGE_ROW + 0.26 if (places := _badge_places(species)) else 0


def _add_key(axes: Axes, key: dict[str, Artist], top: float, width: float) -> float:
    """Add a legend across the field guide, below `top`, and return the height that it takes."""
    n_columns = bodies.n_across([*key], width)
    more = 0.21 * ((len(key) - 1) // n_columns)
    corner = (GAP - 0.08, top + 0.08 + more / 2)
    anchor: dict[str, Any] = {"bbox_to_anchor": corner, "bbox_transform": axes.transData}
    axes.legend(key.values(), key, ncols=n_columns, loc="center left", handlelength=0.9, **anchor)
    return 0.3 + more


def _write(axes: Axes, x: float, y: float, text: str, size: float, **style: Any) -> None:
    axes.text(x, y, text, fontsize=size, va="center", color=palette.TEXT).set(**style)


class _Card:
    """A card draws the description of one species, in the figure that is a field guide.

    Its positions are measured from the card's own top left corner.
    """

    LEFT = 2 * PAD + PICTURE  # of the charts
    ROOM = WIDTH - LEFT - PAD

    def __init__(
        self,
        axes: Axes,
        x: float,
        y: float,
        species: RunSpecies,
        facts: dict[str, Any],
        colour: str,
    ) -> None:
        self.axes, self.x, self.y, self.species, self.facts = axes, x, y, species, facts
        self.name, self.colour = facts["species"], colour

    def draw(self, height: float, cell: float) -> None:
        self._panel(0, 0, WIDTH, height, palette.PANEL)
        self._panel(PAD, HEAD, PICTURE, PICTURE, palette.PAPER)
        cell = min(cell, (PICTURE - 0.08) / bodies.span(self.facts["body"]))
        middle = self.x + PAD + PICTURE / 2, self.y + HEAD + PICTURE / 2
        sheet.draw_type(self.axes, self.species, self.name, middle, cell, self.colour)
        self._heading()
        self._dates(HEAD + 0.05)
        self._range(HEAD + 0.66)
        self._diet(HEAD + 1.66)
        self._chain(HEAD + PICTURE + 0.16)
        self._genome(HEAD + PICTURE + 0.16 + _height_of_chain(self.species))

    def _panel(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        corner, style = (self.x + x, self.y + y), "round,pad=0,rounding_size=0.08"
        self.axes.add_artist(FancyBboxPatch(corner, width, height, style, fc=colour, lw=0))

    def _bar(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        corner = self.x + x, self.y + y - height / 2
        self.axes.add_artist(Rectangle(corner, width, height, fc=colour, lw=0, zorder=2))

    def _write(
        self, x: float, y: float, text: str, size: float = canvas.SMALL, **style: Any
    ) -> None:
        _write(self.axes, self.x + x, self.y + y, text, size, **style)

    def _heading(self) -> None:
        facts = self.facts
        self._bar(PAD, 0.33, 0.06, 0.38, self.colour)
        self._write(PAD + 0.14, 0.23, self.name, 14, weight="bold", style="italic")
        parts = [f"level {facts['level']}"]
        parts += [f"mind {facts['mind_level']}"] * (facts["mind_level"] != facts["level"])
        parts += [f"{facts['size']} cells"] * (facts["size"] > 1)
        parts += ["no parent" if pd.isna(facts["parent"]) else f"from {facts['parent']}"]
        self._write(PAD + 0.14, 0.45, " · ".join(parts), color=palette.FAINT_TEXT)
        share = f"{facts['share']:.0%}" if facts["share"] >= 0.01 else "under 1%"
        self._write(WIDTH - PAD, 0.23, f"{share} of body cells", ha="right")

    def _dates(self, y: float) -> None:
        """Write on a species' card when it lived, above a small chart of its numbers over time."""
        facts, counts = self.facts, self.species.organisms[self.name]
        end = "the end" if pd.isna(facts["last_seen"]) else f"{facts['last_seen']:,.0f}"
        self._write(self.LEFT, y, f"step {facts['founded']:,} to {end}", weight="bold")
        counts = counts[canvas.thinned_steps_mask(counts.index)]
        if len(counts) == 1:
            counts = counts.repeat(2).set_axis([0, 1])
        steps, base = counts.index.to_numpy(), self.y + y + 0.36
        x = self.x + self.LEFT + self.ROOM * (steps - steps[0]) / np.ptp(steps)
        self.axes.fill_between(x, base, base - 0.26 * counts / facts["peak"], fc=self.colour, lw=0)
        self._bar(self.LEFT, y + 0.365, self.ROOM, 0.01, palette.FAINT_TEXT)
        peak = f"at most {facts['peak']:,} alive"
        self._write(self.LEFT, y + 0.46, peak, color=palette.FAINT_TEXT)

    def _range(self, y: float) -> None:
        """Draw on a species' card a bar for the share of its organisms in each band.

        The bands go from north to south. If there are many, only some are labelled.
        """
        bands = self.species.entry.bands
        pitch, every = min(0.8 / len(bands), 0.16), ceil(len(bands) / MAX_BANDS_NAMED)
        self._write(self.LEFT, y, "range", weight="bold")
        room = self.ROOM - BAND_NAME
        for place, (band, name) in enumerate(zip(bands, shortened(bands, 16), strict=True)):
            at = y + 0.17 + place * pitch
            self._bar(self.LEFT + BAND_NAME, at, room, pitch * 0.6, palette.PAPER)
            share = self.facts[IN_BAND + band]
            self._bar(self.LEFT + BAND_NAME, at, room * share, pitch * 0.6, self.colour)
            if place % every == 0:
                self._write(self.LEFT, at, name, color=palette.FAINT_TEXT)

    def _diet(self, y: float) -> None:
        shares = pd.Series({diet: self.facts[diet] for diet in self.species.diet_names}).dropna()
        if shares.empty:
            return
        self._write(self.LEFT, y, "diet", weight="bold")
        for diet, end in shares.cumsum().items():
            left, width = self.ROOM * (end - shares[diet]), self.ROOM * shares[diet]
            self._bar(self.LEFT + left, y + 0.2, width, 0.13, sheet.DIET_COLOURS[diet])
        words = [
            f"{diet} {share:.0%}" for diet, share in shares.nlargest(2).items() if share > 0.01
        ]
        self._write(self.LEFT + 0.4, y, ", ".join(words), color=palette.FAINT_TEXT)

    def _chain(self, y: float) -> None:
        """Draw on a species' card a box for each conversion, shaded by how common it is."""
        if (shares := self.species.chains.loc[self.name]).empty:
            return
        self._write(PAD, y, "conversions", weight="bold")
        self._write(
            PAD + 0.95, y, f"{shares.sum():.1f} at work in a body", color=palette.FAINT_TEXT
        )
        boxes = badges(shares.to_dict(), self.species.role_table)
        for badge, (left, down, width) in zip(boxes, _badge_places(self.species), strict=True):
            self._panel(PAD + left, y + down + 0.11, width, BADGE_ROW - 0.04, badge.fill)
            middle = PAD + left + width / 2, y + down + 0.24
            self._write(*middle, badge.label, ha="center", color=badge.ink)

    def _genome(self, y: float) -> None:
        for rule in _rules(self.species, self.facts):
            role = rule.partition("-> ")[2].partition(",")[0].partition(" ")[0]
            colour = self.species.role_table.colours.get(role, palette.RULE)
            self._bar(PAD, y, 0.08, 0.08, colour)
            for line in genomes.lines_of(rule):
                self._write(PAD + 0.14, y, line)
                y += LINE
