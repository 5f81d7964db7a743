"""What a visitor does to a world, each as an event. None of it can name a file or a class."""

from collections.abc import Mapping
from typing import Any

from alife.errors import InputError
from alife.maps.overruled import check_change
from alife.maps.stretches import stretches_of
from alife.rules.notation import parse_rule
from alife.scenario.reading.layers import flattened, nested
from alife.scenario.reading.messages import validate_section
from alife.scenario.schema.code_names import LEARNERS
from alife.scenario.schema.events import Event, Kill, Place
from alife.scenario.timeline.changes import entry_key
from alife.specimens.specimen import Specimen
from alife.terms import Array
from alife.world.editing import painting
from alife.world.editing.specimens.sharing import kept_apart
from alife.world.simulation import Simulation

N_NEIGHBOURS = {"triangular": 6, "moore": 8, "von-neumann": 4}

Action = Mapping[str, Any]  # one key of an event, with its value. Empty, if there is nothing to do.


def setting(world: Simulation, place: int, key: str, text: str) -> Action:
    """The light, spores or rule of a band or, past the last band, of a region."""
    region = place - len(world.scenario.climate)
    path = ("climate", place) if region < 0 else ("geography", "regions", region)
    section = entry_key(world.scenario, path)
    follows_bands = region >= 0 and text.strip().lower() in ("", "false")
    if key == "rule" and not follows_bands:
        _check_rule(text, world.scenario.world.neighbourhood)
    changes = world.timeline.read({f"{section}.{key}": False if follows_bands else text})
    check_change(changes, world.current, world.atlas)
    if all(world.timeline.value_at(path) == value for path, value in changes.values()):
        return {}
    return {"set": nested({key: change.written for key, change in changes.items()})}


def _check_rule(text: str, neighbourhood: str) -> None:
    """A scenario may give one as a path, but a visitor may not."""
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
    return {"place": kept_apart(world, validate_section(Place, given))}


def learners_on_offer(labels: list[str]) -> list[str]:
    return list(dict.fromkeys([*labels, *LEARNERS]))


def brushwork(world: Simulation, cells: Array, live: bool) -> Action:
    """`cells` are in rising order."""
    if not painting.changeable(world, cells, live).size:
        return {}
    return {"draw" if live else "erase": stretches_of(cells, world.field.grid.width)}


def gist(event: Event) -> str:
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
