"""Draw who descends from whom, in the first finished replicate of each variant."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke

from alife.figures.drawing import canvas, marks
from alife.figures.drawing.canvas import Plot
from alife.figures.species import colours
from alife.figures.world.population import level_patches
from alife.organisms.traits.body_rule import form_name
from alife.results.evolution.genealogy import (
    PEDIGREE,
    Genealogy,
    Phylogeny,
    phylogeny_of,
    tips_in_order,
)
from alife.results.evolution.species import RunSpecies
from alife.results.evolution.tree import Tree
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.terms import N_LEVELS, Array
from alife.world.pictures import palette

N_POINTS = 400
N_FORMS = 300  # the commonest, in a panel. Those with no colour of their own are tinted by level.
TINT = 0.25
_EMPTY: dict[str, Any] = {"hatch": "//", "edgecolor": "#b0b0b0", "linewidth": 0}


def components(entries: Sequence[StoredVariant]) -> str:
    """Return what these variants group organisms by, as words: species, forms or both."""
    return " or ".join(sorted({"species" if entry.has_species else "forms" for entry in entries}))


def _panels(
    request: Request, entries: Sequence[StoredVariant], title: str, aspect: float
) -> tuple[Plot, Iterator[tuple[StoredVariant, str, Axes]]]:
    """Make a figure in which to draw the first finished run of each variant.

    Return the figure and an iterator of (variant, run, panel). The scenario's events are marked on
    the panels when the iterator is exhausted.
    """
    title += ", in the first replicate" * any(len(entry.runs) > 1 for entry in entries)
    figure, panels = canvas.variant_panels(request, title, entries, False, aspect)

    def with_runs() -> Iterator[tuple[StoredVariant, str, Axes]]:
        for entry, axes in panels:
            yield entry, request.reader.finished_runs(entry)[0], axes
        marks.mark_events(request, figure, {axes: [(e, palette.TEXT)] for e, axes in panels}, False)

    return figure, with_runs()


def muller(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw a Muller plot: the commonest forms or species, each inside the one that it came from."""
    what = components(entries)
    figure, panels = _panels(request, entries, f"{what.capitalize()}, by share of organisms", 0.75)
    n_named = max(len(palette.FORMS) // min(len(entries), request.max_panels), 1)
    of_species = colours.of_species(request, entries[: request.max_panels])
    colour_of: dict[int, str] = {}
    key: dict[str, Artist] = {}
    layers: list[tuple[Any, PolyCollection]] = []
    empty = None
    for entry, run, axes in panels:
        read = _of_species if entry.has_species else _of_forms
        counts, n_alive, descent = read(request, entry, run)
        steps, shares = counts.columns, counts / np.maximum(n_alive, 1)
        if not n_alive.all():  # or it would be white, as the rarest are
            empty = axes.fill_between(steps, n_alive == 0, facecolor="white", zorder=0, **_EMPTY)
        if order := descent.drawing_order(nested=True):  # each is below its offshoots and above
            drawn = axes.stackplot(steps, shares.loc[order] / 2, linewidth=0)
            layers += zip(order, drawn, strict=True)
        if entry.has_species:
            key |= {name: Patch(color=of_species[name]) for name in counts.index[:n_named]}
            _name_layers(axes, shares.loc[order] / 2, counts.index[:n_named])
            rows = shares.rename_axis(index="species", columns="step")
        else:
            unnamed = [form for form in counts.index if form not in colour_of][:n_named]
            colour_of |= dict(zip(unnamed, palette.FORMS[len(colour_of) :], strict=False))
            rows = shares.rename(index=form_name).rename_axis(index="form", columns="step")
        axes.set_ylim(0, 1)
        axes.set_xlim(steps[0], max(steps[-1], steps[0] + 1))
        figure.add_numbers(rows.stack().rename("share").reset_index(), **entry.about, run=run)
    for each, layer in layers:  # only now, so that a form looks the same in every panel
        layer.set_facecolor(of_species.get(each) or colour_of.get(each) or _tint(each))
    canvas.label_axes(figure, "step", "share of organisms")
    key |= {form_name(form): Patch(color=colour) for form, colour in colour_of.items()}
    if not all(entry.has_species for entry in entries):
        key["others, tinted by level"] = Patch(color=_tint(2))
    key["the rarest"] = Patch(facecolor="white", edgecolor=palette.FAINT_TEXT)
    if empty:
        key["nobody alive"] = Patch(facecolor="white", **_EMPTY)
    canvas.add_legend(figure, key, f"commonest {what}")
    return figure


# The commonest by step, all who are alive at those steps, and the tree of the commonest.
_Layers = tuple[pd.DataFrame, Array, Tree[Any]]


def _of_forms(request: Request, entry: StoredVariant, run: str) -> _Layers:
    family = Genealogy.of(request.reader, run)
    steps = np.unique(np.linspace(family.first_step, family.last_step, N_POINTS).astype(int))
    counts = _commonest(family, steps)
    n_alive = np.array([len(family.alive_at(step)) for step in steps])
    return counts, n_alive, family.tree_of_forms(counts.index)


def _of_species(request: Request, entry: StoredVariant, run: str) -> _Layers:
    species = RunSpecies(request.totals, entry, run)
    places = np.unique(np.linspace(0, len(species.steps) - 1, N_POINTS).astype(int))
    counts = species.organisms.iloc[places]
    shown = counts.sum().sort_values(ascending=False, kind="stable").index[:N_FORMS]
    return counts[shown].T, counts.sum(axis=1).to_numpy(), species.tree.among(shown)


def _name_layers(axes: Axes, halves: pd.DataFrame, names: pd.Index) -> None:
    """Write the name of each layer of a Muller plot where it is thickest, if there is room."""
    middles, taken = halves.cumsum() - halves / 2, list[tuple[float, float]]()
    outline = [withStroke(linewidth=2, foreground="white")]
    for name in names:
        thickness = halves.loc[name].iloc[0].to_numpy()
        place = int(thickness.argmax())
        x = float(np.clip(place / max(len(thickness) - 1, 1), 0.07, 0.93))
        y = middles.loc[name].iloc[0, place]
        if all(abs(x - x_taken) > 0.14 or abs(y - y_taken) > 0.04 for x_taken, y_taken in taken):
            taken.append((x, y))
            text = axes.text(x, y, name, ha="center", va="center", transform=axes.transAxes)
            text.set(fontsize=canvas.SMALL, style="italic", path_effects=outline)


def _tint(form: int) -> tuple[str, float]:
    return palette.LEVELS[form % N_LEVELS], TINT


def _commonest(family: Genealogy, steps: Array) -> pd.DataFrame:
    """Count the organisms of the commonest forms at each step, as a table of forms by steps.

    A form is a combination of level, mind level and body rule. The commonest comes first.
    """
    codes, forms = pd.factorize(family.forms)
    changes = np.zeros((len(forms), len(steps) + 1), np.int32)
    np.add.at(changes, (codes, np.searchsorted(steps, family.born)), 1)
    np.subtract.at(changes, (codes, np.searchsorted(steps, family.died)), 1)
    counts = changes.cumsum(axis=1, out=changes)[:, :-1]
    chosen = np.argsort(-counts.sum(axis=1), kind="stable")[:N_FORMS]
    return pd.DataFrame(counts[chosen], forms[chosen], steps)


def tree(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw the family tree of the organisms that are alive at the end, coloured by level."""
    figure, panels = _panels(request, entries, "The survivors' ancestry", 0.9)
    for entry, run, axes in panels:
        family, about = Genealogy.of(request.reader, run, PEDIGREE), entry.about | {"run": run}
        pruned = phylogeny_of(family, pruned=True)
        _draw_tree(axes, pruned, family.lives["level"].to_numpy())
        if not pruned.roots:
            canvas.explain_empty(axes, "nobody is alive at the last step")
        figure.add_numbers(partial(_stretches, pruned, family.lives["id"].to_numpy()), **about)
        begun = min([family.first_step, *(born for _, born in pruned.roots)])
        axes.set_xlim(begun, max(family.last_step, begun + 1))
    canvas.label_axes(figure, "step", "survivors")
    canvas.add_legend(figure, level_patches(), "level")
    return figure


def _heights(tree: Phylogeny) -> Array:
    """Return the y of each node of a tree. Tips are evenly spaced, and a fork is midway between."""
    heights = np.zeros(len(tree.steps))
    heights[tips_in_order(tree)] = np.arange(len(tree.tips)) + 0.5
    for node, (left, right) in enumerate(tree.forks, len(tree.tips)):
        heights[node] = (heights[left] + heights[right]) / 2
    return heights


def _draw_tree(axes: Axes, tree: Phylogeny, levels: Array) -> None:
    heights, n_tips = _heights(tree), len(tree.tips)
    rows, nodes, starts, ends = tree.stretches.T
    # A branch is thicker the more survivors it leads to.
    n_below = np.ones(len(heights))
    for node, pair in enumerate(tree.forks, n_tips):
        n_below[node] = n_below[list(pair)].sum()
    widths = np.clip(400 / max(n_tips, 1), 0.5, 1.5) + 4 * np.sqrt(n_below[nodes] / max(n_tips, 1))
    forks = np.array(tree.forks, np.int64).reshape(-1, 2)
    upright = np.stack([np.c_[tree.steps[n_tips:], tree.steps[n_tips:]], heights[forks]], axis=2)
    level = np.stack([np.c_[starts, ends], np.c_[heights[nodes], heights[nodes]]], axis=2)
    inks = np.array(palette.LEVELS)[levels[rows] - 1].tolist()
    for lines in (
        LineCollection(list(upright), colors=palette.FAINT_TEXT, linewidths=0.5),
        LineCollection(list(level), colors=inks, linewidths=widths, capstyle="round"),
    ):
        lines.set_rasterized(len(rows) > 5000)  # or an SVG would be vast
        axes.add_collection(lines)
    axes.set_ylim(-0.01 * n_tips, max(1.01 * n_tips, 1))


def _stretches(tree: Phylogeny, ids: Array) -> pd.DataFrame:
    """Return a table of the horizontal lines that draw a family tree against time.

    Each line has its organism's `id`, the steps that it runs `from` and `to`, and its height `y`.
    """
    rows, nodes, starts, ends = tree.stretches.T
    return pd.DataFrame({"id": ids[rows], "from": starts, "to": ends, "y": _heights(tree)[nodes]})
