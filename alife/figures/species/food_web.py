"""Draw the food web, from the energy that flowed between species. Lengths are in inches."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyArrowPatch, Patch, Rectangle, Wedge
from matplotlib.transforms import ScaledTranslation

from alife.figures.drawing import bodies, canvas
from alife.figures.drawing.canvas import Plot
from alife.figures.species import sheet
from alife.results.evolution.species import RunSpecies
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.terms import BY_BITING, CONVERTED_DIETS, DIETS
from alife.world.pictures import palette

MAX_SPECIES = 40  # in a lone panel, and otherwise half as many
LAST_PART, IN_WORDS = 0.1, "in the last tenth of the run"  # so that most lived at the same time
PITCH, ROW, RADIUS = 1.15, 1.4, 0.36
THICKEST = 7  # points
BITING, WASTE = DIETS[BY_BITING], CONVERTED_DIETS[1]
MAX_ARROWS = {BITING: 2, WASTE: 1}  # to one eater
DASHES = (0, (2.5, 1.2))
_CAPTION = (
    "Numbers are energy taken per step. Arrows show net bites, from an eater's two main prey."
)
_OF_WASTE = "\nA dashed arrow comes from the other species whose waste gave it most."


def web(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw the species in rows by trophic level, with arrows from their main prey."""
    shown = entries[: min(request.max_panels, sheet.MAX_VARIANTS)]
    runs = [RunSpecies(request.totals, entry, last_part=LAST_PART) for entry in shown]
    n_species = MAX_SPECIES if len(shown) == 1 else MAX_SPECIES // 2
    in_a_row = 11 if len(shown) == 1 and not canvas.is_narrow() else 6
    levels = [trophic_levels(run.flows) for run in runs]
    tiers = [
        _tiers(own[_most_fed(run.flows, n_species)], in_a_row)
        for run, own in zip(runs, levels, strict=True)
    ]
    links = [_links(run.flows, own) for run, own in zip(runs, tiers, strict=True)]
    width = PITCH * max([6, *(len(tier) for own in tiers for tier in own)])
    height = ROW * max(2, *map(len, tiers))
    title = f"The food web{request.filters.words(IN_WORDS)}{sheet.which_runs(shown, entries)}"
    figure, panels = canvas.panels(title, request.titles(shown), share=False, are_wide=True)
    n_rows, n_columns = figure.grid_around(panels[0])
    figure.set_size_inches((width + 0.9) * n_columns + 1.9, (height + 0.8) * n_rows + 0.2)
    most = max(_drawn_energy(own)[own["arrow"]].to_numpy().max(initial=0) for own in links)
    for run, level, own, flows, axes in zip(runs, levels, tiers, links, panels, strict=True):
        axes.set(xlim=(0, width), ylim=(0, height), xticks=[], frame_on=False)
        axes.set_yticks((np.arange(len(own)) + 0.42) * ROW, list(map(_tier_label, own)))
        axes.tick_params(length=0)
        places = _places(own, flows[flows["arrow"]], width)
        for row in range(0, len(own), 2):
            axes.add_artist(Rectangle((0, row * ROW), width, ROW, fc=palette.PANEL, zorder=0))
        for flow in flows.assign(drawn=_drawn_energy(flows))[flows["arrow"]].itertuples():
            draw = _draw_waste_arrow if flow.diet == WASTE else _draw_arrow
            draw(axes, places[flow.prey], places[flow.species], flow.drawn / most)
        intake = flows.groupby("species")["energy"].sum()
        for name, place in places.items():
            _draw_eater(axes, run, name, place, intake[name])
        if not places:
            canvas.explain_empty(axes, "nobody ate" if len(run.shares) else sheet.why_empty(run))
        elif len(places) < len(level):
            part = f"the {len(places)} of {len(level):,} species that took most energy"
            axes.set_title(f"{axes.get_title()}\n{part}")
        figure.add_numbers(flows.assign(trophic_level=flows["species"].map(level)), **run.about)
    diets = max((run.diet_names for run in runs), key=len)
    canvas.label_axes(figure, _CAPTION + _OF_WASTE * (WASTE in diets), "trophic level")
    canvas.add_legend(figure, _key(most, diets) | bodies.role_patches(request, shown), "key")
    return figure


def trophic_levels(flows: pd.DataFrame) -> pd.Series:
    """Return each species' trophic level: 1 plus the mean level of its food, weighted by energy.

    Light is at 0 and wild cells are at 1. What the prey bit back is subtracted from each flow, or
    the levels of two species that bit each other would climb without end. Energy from conversions
    is left out, and a species that has no other is at 1.
    """
    names = pd.Index(flows["species"].unique())
    flows = flows.assign(net=_net(flows)).query("net > 0")
    shares = (flows["net"] / flows.groupby("species")["net"].transform("sum")).to_numpy()
    eaters, prey = (names.get_indexer(flows[column]) for column in ("species", "prey"))
    is_light = (flows["diet"] == DIETS[0]).to_numpy()
    levels = np.ones(len(names))
    for _ in range(200):  # which also ends if some only ate each other
        below = np.where(prey >= 0, levels[prey], ~is_light)
        levels[:] = 1 + np.bincount(eaters, shares * below, len(names))
    return pd.Series(levels, names)


def _net(flows: pd.DataFrame) -> pd.Series:
    """Return the energy that each species took from each prey, less what that prey took back.

    The rows of conversions get NaN.
    """
    index, flows = flows.index, flows[flows["diet"].isin(DIETS)]
    pairs = list(zip(flows["species"], flows["prey"], strict=True))
    taken = dict(zip(pairs, flows["energy"], strict=True))
    return (flows["energy"] - np.array([taken.get(p[::-1], 0) for p in pairs])).reindex(index)


def _drawn_energy(links: pd.DataFrame) -> pd.Series:
    """Return the energy that each flow's arrow would show: net for bites, and whole for waste."""
    return links["net"].where(links["diet"] != WASTE, links["energy"])


def _most_fed(flows: pd.DataFrame, n: int) -> pd.Index:
    return flows.groupby("species")["energy"].sum().nlargest(n).index


def _tiers(levels: pd.Series, in_a_row: int) -> list[pd.Series]:
    """Split species into the rows of a food web's drawing, from the bottom row up.

    `levels` has each species' trophic level, and each row is a part of that Series. Species are
    grouped to the nearest half level, and a large group takes several rows.
    """
    levels = levels.sort_values(kind="stable")
    return [
        own.iloc[part]
        for _, own in levels.groupby((2 * levels).round())
        for part in np.array_split(np.arange(len(own)), ceil(len(own) / in_a_row))
    ]


def _tier_label(tier: pd.Series) -> str:
    return " to ".join(dict.fromkeys(f"{level:.1f}" for level in (tier.min(), tier.max())))


def _links(flows: pd.DataFrame, tiers: list[pd.Series]) -> pd.DataFrame:
    """Choose which flows of energy between species get an arrow in a food web.

    Return the table of flows with two more columns: `net` is the energy less what the prey bit
    back, and `arrow` marks each eater's main prey, and its main source of waste.
    """
    names = [name for tier in tiers for name in tier.index]
    flows = flows.assign(net=_net(flows).where(flows["prey"].notna()))
    is_between = flows["species"].isin(names) & flows["prey"].isin(names)
    energy = _drawn_energy(flows)
    could = energy.where(is_between & (energy > 0) & (flows["species"] != flows["prey"]))
    rank = could.groupby([flows["species"], flows["diet"]]).rank(method="first", ascending=False)
    return flows.assign(arrow=rank <= flows["diet"].map(MAX_ARROWS).astype(float))


def _places(tiers: list[pd.Series], arrows: pd.DataFrame, width: float) -> dict[str, complex]:
    """Return each species' position in the drawing of a food web, as x + yj.

    Each row of species is sorted repeatedly by where their prey and eaters are, so that few arrows
    cross.
    """
    partners = {name: [name] for tier in tiers for name in tier.index}
    for eater, prey in zip(arrows["species"], arrows["prey"], strict=True):
        partners[eater].append(prey)
        partners[prey].append(eater)
    places = dict.fromkeys(partners, complex(width / 2))
    for _ in range(12):
        for row, tier in enumerate(tiers):
            pull = {name: np.mean([places[p].real for p in partners[name]]) for name in tier.index}
            for place, name in enumerate(sorted(pull, key=pull.__getitem__)):
                places[name] = complex(width * (place + 0.5) / len(tier), (row + 0.42) * ROW)
    return places


def _thickness(share_of_most: float) -> float:
    return max(THICKEST * float(np.sqrt(share_of_most)), 0.8)


def _draw_arrow(axes: Axes, start: complex, end: complex, share_of_most: float) -> None:
    thickness, clear = _thickness(share_of_most), 72 * RADIUS
    arrow = FancyArrowPatch(
        (start.real, start.imag),
        (end.real, end.imag),
        connectionstyle=f"arc3,rad={0.3 if start.imag == end.imag else 0.08}",
        arrowstyle=f"simple,tail_width={thickness},head_width={thickness + 5},head_length=8",
        shrinkA=clear - 4,
        shrinkB=clear + 1,
        fc=sheet.DIET_COLOURS[BITING],
        alpha=0.3 + 0.4 * thickness / THICKEST,
        lw=0,
    )
    axes.add_artist(arrow)


def _draw_waste_arrow(axes: Axes, start: complex, end: complex, share_of_most: float) -> None:
    """Draw a dashed arrow, which bends away from any arrow of bites between the same two."""
    thickness, clear, colour = _thickness(share_of_most), 72 * RADIUS, sheet.DIET_COLOURS[WASTE]
    ends = (start.real, start.imag), (end.real, end.imag)
    bend = f"arc3,rad={-0.4 if start.imag == end.imag else -0.15}"
    style: dict[str, Any] = {"connectionstyle": bend, "color": colour, "shrinkA": clear}
    shaft = FancyArrowPatch(*ends, arrowstyle="-", shrinkB=clear + 8, lw=thickness, **style)
    axes.add_artist(shaft).set(linestyle=DASHES, capstyle="butt", alpha=0.75, zorder=2)
    head = f"-|>,head_length=8,head_width={thickness / 2 + 2.5}"
    axes.add_artist(FancyArrowPatch(*ends, arrowstyle=head, shrinkB=clear, lw=0, zorder=2, **style))


def _draw_eater(axes: Axes, run: RunSpecies, name: str, place: complex, intake: float) -> None:
    """Draw a species' body in a ring that shows its diet, with its name and intake above."""
    at, diet = (place.real, place.imag), run.diets.loc[name]
    here = axes.figure.dpi_scale_trans + ScaledTranslation(*at, axes.transData)  # type: ignore[arg-type]
    axes.add_artist(Circle((0, 0), RADIUS, fc=palette.PAPER, zorder=3, transform=here))
    for source, end in diet[diet > 0].cumsum().items():
        angles = 90 + 360 * (end - diet[source]), 90 + 360 * end
        ring = Wedge((0, 0), RADIUS, *angles, width=0.06, lw=0, zorder=4, transform=here)
        axes.add_artist(ring).set(facecolor=sheet.DIET_COLOURS[source])
    cell = min(1.45 * RADIUS / bodies.span(run.types["body"].get(name, "")), 0.09)
    sheet.draw_type(axes, run, name, at, cell)
    axes.text(
        0,
        RADIUS + 0.05,
        f"{name} {_rounded(intake)}",
        transform=here,
        in_layout=False,
        ha="center",
        va="bottom",
        fontsize=canvas.SMALL,
        style="italic",
        zorder=6,
        bbox={"boxstyle": "round,pad=0.15", "fc": palette.PAPER, "alpha": 0.75, "lw": 0},
    )


def _rounded(energy: float) -> str:
    return f"{energy:,.0f}" if energy >= 10 else f"{energy:.2g}"


def _key(most: float, diets: list[str]) -> dict[str, Artist]:
    key: dict[str, Artist] = {
        f"ring: {diet}": Patch(fill=False, ec=sheet.DIET_COLOURS[diet], lw=3) for diet in diets
    }
    for share in (1, 0.1) if most else ():
        line = Line2D([], [], c=sheet.DIET_COLOURS[BITING], lw=_thickness(share), alpha=0.55)
        key[f"net {_rounded(most * share)} per step"] = line
    if most and WASTE in diets:
        line = Line2D([], [], c=sheet.DIET_COLOURS[WASTE], lw=_thickness(0.1), ls=DASHES)
        key[f"waste, {_rounded(most * 0.1)} per step"] = line
    return key
