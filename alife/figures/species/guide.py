"""Draw the field guide, a figure with a card that describes each of a run's main species.

Lengths in this module are in inches, and y runs down.
"""

import textwrap
from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch, Rectangle

from alife.figures.drawing import bodies, canvas
from alife.figures.drawing.canvas import Plot
from alife.figures.species import colours, sheet
from alife.results.evolution.species import RunSpecies
from alife.results.reading.names import shortened
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.terms import DIETS
from alife.world.pictures import palette

N_CARDS = {1: colours.N_MAIN, 2: 8, 3: 8}  # for each variant, by how many there are
FEWEST_CARDS = 4
WIDTH, GAP, PAD = 4.69, 0.14, 0.15
PICTURE, LINE = 1.95, 0.175
BAND_NAME = 1.2
HEAD = 0.62  # of a card, above its picture
MAX_RULES, RULE_LETTERS = 12, 62
MAX_BANDS_NAMED = 5
_ARROW = "\N{RIGHTWARDS ARROW}"
IN_BAND = "in "  # begins the name of a column of `numbers`


def guide(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw a field guide, with a card for each of a run's main species.

    A card shows the species' body, when and where it lived, its diet and its genome.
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
        key, corner = bodies.role_patches(shown), (GAP - 0.08, top + 0.08)
        anchor: dict[str, Any] = {"bbox_to_anchor": corner, "bbox_transform": axes.transData}
        axes.legend(
            key.values(), key, ncols=len(key), loc="center left", handlelength=0.9, **anchor
        )
        top += 0.3
    for species, table, name in zip(runs, tables, request.titles(shown), strict=True):
        n = len(species.shares)
        about = f"{len(table)} of {n:,} species, chosen for abundance and difference"
        about = about if n else sheet.why_empty(species)
        _write(axes, GAP + 0.03, top + 0.1, f"{shortened([name])[0]}: {about}", 10.5)
        top += 0.32
        for first in range(0, len(table), n_columns):
            row = table.iloc[first : first + n_columns].to_dict("records")
            height = HEAD + PICTURE + PAD + max(map(_height_of_rules, row))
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
    table = table.assign(
        rank=np.arange(len(table)) + 1,
        last_seen=species.last_seen.reindex(table.index),
        share=species.shares.reindex(table.index),
        peak=species.organisms.max().reindex(table.index),
    )
    table = table.join(species.diets).join(species.ranges.add_prefix(IN_BAND))
    main_diet = table[list(DIETS)].fillna(0).to_numpy(float).argmax(axis=1)
    return table.iloc[np.lexsort((table["size"].to_numpy(float), main_diet))].reset_index()


def _rules(facts: dict[str, Any]) -> list[str]:
    """Return the rules to print on a species' card: its genome, or else its body rule."""
    if pd.isna(facts["genome"]):
        return [] if pd.isna(facts["body_rule"]) else [f"body rule {facts['body_rule']}"]
    rules = facts["genome"].splitlines() or ["no rules, so every cell stays plain"]
    if len(rules) > MAX_RULES:
        rules[MAX_RULES - 1 :] = [f"and {len(rules) - MAX_RULES + 1} more rules"]
    return rules


def _lines(rule: str) -> list[str]:
    """Wrap one rule of a genome into lines for printing, without breaking after its arrow."""
    condition, arrow, outcome = rule.replace("->", _ARROW).partition(_ARROW)
    text = condition + arrow + outcome.replace(" ", "\N{NO-BREAK SPACE}")
    return textwrap.wrap(text, RULE_LETTERS, subsequent_indent="    ")


def _height_of_rules(facts: dict[str, Any]) -> float:
    return (n := sum(len(_lines(rule)) for rule in _rules(facts))) * LINE + 0.08 * bool(n)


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
        self._genome(HEAD + PICTURE + 0.16)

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
        shares = pd.Series({diet: self.facts[diet] for diet in DIETS}).dropna()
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

    def _genome(self, y: float) -> None:
        for rule in _rules(self.facts):
            role = rule.partition("-> ")[2].partition(",")[0].partition(" ")[0]
            colour = self.species.role_table.colours.get(role, palette.RULE)
            self._bar(PAD, y, 0.08, 0.08, colour)
            for line in _lines(rule):
                self._write(PAD + 0.14, y, line)
                y += LINE
