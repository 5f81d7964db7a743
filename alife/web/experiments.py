"""Each thing that a visitor does to a world becomes an event, which names no file or class."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from alife.automaton.rules.notation import parse_rule
from alife.errors import InputError
from alife.scenario.keys.cells import stretches_of
from alife.scenario.keys.code import LEARNERS
from alife.scenario.keys.events import Event, Kill, Place
from alife.scenario.maps.overruled import CLIMATE_KEYS, check_change, overruled_keys
from alife.scenario.reading.layers import flattened, nested
from alife.scenario.reading.messages import validate_section
from alife.scenario.timeline.changes import entry_key
from alife.terms import Array
from alife.values import KeyPath
from alife.web import regions
from alife.web.protocol import Payload
from alife.world import painting
from alife.world.pictures import palette
from alife.world.simulation import Simulation
from alife.world.specimens.fitting import with_own_label
from alife.world.specimens.specimen import Specimen

N_NEIGHBOURS = {"triangular": 6, "moore": 8, "von-neumann": 4}

Action = Mapping[str, Any]  # one key of an event, with its value. Empty, if there is nothing to do.


def setting(world: Simulation, place: int | None, key: str, text: str) -> Action:
    """Return the part of an event that sets the light, spores or rule of a band or region.

    `place` numbers the bands first and then the regions, and None means every band. Return {} if
    nothing would change.
    """
    paths = [("climate", n) for n in range(len(world.scenario.climate))]
    is_region = place is not None and place >= len(paths)
    follows_bands = is_region and text.strip().lower() in ("", "false")
    if key == "rule" and not follows_bands:
        _check_rule(text, world.scenario.world.neighbourhood)
    chosen: Sequence[KeyPath] = paths
    if place is not None:
        chosen = [("geography", "regions", place - len(paths)) if is_region else paths[place]]
    value = False if follows_bands else text
    changes = world.timeline.read({f"{entry_key(world.scenario, p)}.{key}": value for p in chosen})
    check_change(changes, world.current, world.atlas)
    if all(world.timeline.value_at(path) == value for path, value in changes.values()):
        return {}
    return {"set": nested({key: change.written for key, change in changes.items()})}


def _check_rule(text: str, neighbourhood: str) -> None:
    """Refuse an automaton rule that a visitor typed if it is invalid, or is a file's path.

    Only a scenario may name a rule file.
    """
    if "." in text:
        raise InputError("write the rule itself, like B3/S23. The page reads no rule files.")
    try:
        parse_rule(text, neighbourhood)
    except InputError as error:  # whose advice may be what a visitor cannot follow
        raise InputError(
            f"{str(error).partition('. ')[0].rstrip('.')}. Write it like B3/S23, with digits "
            f"from 0 to {N_NEIGHBOURS[neighbourhood]}."
        ) from None


def strike(world: Simulation, share: str, band: int | None, level: int | None) -> Action:
    given = {"share": share, "band": _name_of(world, band), "level": level}
    return {"kill": validate_section(Kill, given)}


def invasion(
    world: Simulation, n: str, level: int, learner: str | None, band: int | None
) -> Action:
    if learner is not None and learner not in learners_on_offer(world.learners.labels):
        raise InputError("choose a learner from the list.")
    given = {"n": n, "level": level, "learner": learner, "band": _name_of(world, band)}
    return {"place": validate_section(Place, given)}


def release(world: Simulation, specimen: Specimen, n: str, band: int | None) -> Action:
    given = {"n": n, "specimen": specimen.model_dump(), "band": _name_of(world, band)}
    return {"place": with_own_label(world, validate_section(Place, given))}


def learners_on_offer(labels: list[str]) -> list[str]:
    return list(dict.fromkeys([*labels, *LEARNERS]))


def brushwork(world: Simulation, cells: Array, live: bool) -> Action:
    """Return the part of an event that draws or erases the cells under a visitor's brush.

    `cells` must be sorted. Return {} if none of them would change.
    """
    if not painting.changeable(world, cells, live).size:
        return {}
    return {"draw" if live else "erase": stretches_of(cells, world.field.grid.width)}


def clearing(world: Simulation) -> Action:
    """Return the part of an event that erases every live cell of a world.

    It gives one span of columns for each row that has any.
    """
    cells = world.cell_grid.cells
    rows = np.flatnonzero(cells.any(axis=1))
    first, last = cells[rows].argmax(axis=1), cells.shape[1] - 1 - cells[rows, ::-1].argmax(axis=1)
    return {"erase": np.c_[rows, first, last].tolist()} if rows.size else {}


def gist(event: Event) -> str:
    """Say in a few words what a visitor's event does."""
    if kill := event.kill:
        levels = "".join(f" of level {level}" for level in kill.level)
        return f"strike {kill.share * 100:g}%{levels}, {kill.band or 'everywhere'}"
    if (place := event.place) and place.specimen:
        return f"release {place.n:,} of {place.specimen.name}, {place.band or 'anywhere'}"
    if place:
        learner = f" ({place.learner})" if place.learner else ""
        return f"place {place.n:,} of level {place.level}{learner}, {place.band or 'anywhere'}"
    if event.set:
        return ", ".join(f"{key} = {value}" for key, value in flattened(event.set).items())
    n_cells = sum(last - first + 1 for _, first, last in event.draw or event.erase)
    return f"{'draw' if event.draw else 'erase'} over {n_cells:,} cell{'s' * (n_cells > 1)}"


def _name_of(world: Simulation, band: int | None) -> str | None:
    return None if band is None else world.climate.names[band]


def on_offer(world: Simulation) -> Payload:
    """Return the bands, climates, levels, learners and regions that the page's controls offer."""
    scenario, biology = world.current, world.current.organisms
    has_several = biology and biology.has_rivals and len(biology.rivals()) > 1
    usual: list[str | None] = [] if has_several else [None]
    return {
        "bands": [band.name for band in scenario.climate],
        "climates": _climates(world),
        "levels": biology.max_level if biology else 0,
        "learners": [*usual, *learners_on_offer(world.learners.distinct_labels)],
        "regions": regions.on_offer(scenario.geography),
    }


def _climates(world: Simulation) -> list[Payload]:
    """List the bands and regions whose climate can be changed, each with its present values."""
    scenario, bands = world.current, world.current.climate
    keys = [key for key in CLIMATE_KEYS if scenario.organisms or key != "light"]
    felt = [key for key in keys if key not in overruled_keys(scenario, world.atlas)]
    places: list[tuple[int | None, str, str | None, Sequence[Any], list[str]]] = [
        (n, band.name, palette.distinct(n), [band], felt) for n, band in enumerate(bands)
    ]
    for n, each in enumerate(scenario.geography.regions if scenario.geography else (), len(bands)):
        places.append((n, each.name, each.colour, [each], [] if each.rock else keys))
    places += [(None, "every band", None, bands, felt)] * (len(bands) > 1)
    return [
        {"place": n, "name": name, "colour": colour}
        | {"values": {key: _shared_value(sections, key) for key in offered}}
        for n, name, colour, sections, offered in places
        if offered
    ]


def _shared_value(sections: Sequence[Any], key: str) -> object:
    values = {getattr(each, key) for each in sections}
    return values.pop() if len(values) == 1 else None
