"""Copy all that the page shows of a world at one step, so it can be drawn as the world runs on."""

from typing import NamedTuple

from alife.automaton.projection import Lattice
from alife.laws.rays import rays_of
from alife.scenario.maps.overruled import overruled_keys
from alife.terms import NOBODY, Array
from alife.web.card import card_of
from alife.web.protocol import Payload
from alife.web.species import members_of
from alife.world import colours
from alife.world.pictures.colouring import Inked, Legend, default_colouring
from alife.world.simulation import Simulation


class Focus(NamedTuple):
    """The focus is what a visitor has chosen to see on the page's map.

    That is a way to colour it, an organism to follow, and a species to highlight.
    """

    colours: dict[tuple[str, ...], str]  # by the colourings on offer, the one chosen from them
    followed: int | None = None  # an organism's id
    lit: str | None = None  # a species' name


class Snapshot(NamedTuple):
    """A snapshot holds what the page shows of a world at one step: its map, legend and panels.

    It is made in the worker thread, and drawn in the thread that answers the browser.
    """

    lattice: Lattice
    band_of_row: Array
    inked: Inked
    legend: Legend
    labels: list[tuple[str, str]]  # each band's name and rule
    torus: bool
    view: Payload
    focus: Focus
    card: Payload | None = None  # this and the next two are of the one followed, if it is alive
    cells: Array | None = None
    rays: list[list[int]] = []  # each is the body cell that it leaves, then the cells that it sees
    extent: tuple[int, int] | None = None  # the width and height of a pattern that was opened
    payloads: Payload = {}  # those that only the whole page has


def snapshot_of(world: Simulation, focus: Focus) -> Snapshot:
    scene, scenario, offered = world.scene(), world.current, colours.offered(world.scenario)
    is_trial = scenario.organisms and scenario.organisms.reference
    colour = focus.colours.get(
        tuple(offered), "learner" if is_trial else default_colouring(offered)
    )
    if focus.lit:
        inked, legend = colours.highlighted(world, scene, focus.lit, members_of(focus.lit, world))
    else:
        inked, legend = colours.coloured(world, scene, colour)
    view = {
        "step": world.step,
        "count": world.population.n if scenario.organisms else int(scene.cells.sum()),
        "has_organisms": scenario.organisms is not None,
        "colour": colour,
        "colourings": offered,
        "legend": legend._asdict(),
        "food_notice": _food_notice(world),
    }
    is_torus, labels = scenario.world.topology == "torus", _labels(world)
    shown = Snapshot(scene.lattice, scene.band_of_row, inked, legend, labels, is_torus, view, focus)
    if focus.followed is None or (slot := world.population.slot_of(focus.followed)) == NOBODY:
        return shown
    organism = world.population.table[slot]
    rays = [ray for side in rays_of(world.field, organism) for ray in side]
    cells = organism["cells"][: organism["n_cells"]].copy()
    return shown._replace(card=card_of(world, slot), cells=cells, rays=rays)


def _labels(world: Simulation) -> list[tuple[str, str]]:
    """Return each band's name and rule, for the labels on the map.

    The rules are empty if the geography overrules them. Otherwise, a world's only band gets an
    empty name.
    """
    climate = world.current.climate
    if "rule" in overruled_keys(world.current, world.atlas):
        return [(band.name, "") for band in climate]
    return [(band.name if len(climate) > 1 else "", band.rule) for band in climate]


def _food_notice(world: Simulation) -> str:
    """Return the page's notice of whether food and poison are swapped, and when they next swap.

    A swap is either signalled to the organisms by a cue, or comes unseen at regular steps.
    """
    biology, told = world.current.organisms, []
    if biology and (food := biology.food):
        if food.cue:
            state = "on, so the two have changed places" if world.food_values().cue else "off"
            told.append(f"The cue is {state}.")
        if food.reversal:
            step = (world.step // food.reversal + 1) * food.reversal
            told.append(f"They next change places, unseen, after step {step:,}.")
    return " ".join(told)
