"""The marks on the map, the card, and what the controls start from."""

from alife.maps.overruled import CLIMATE_KEYS
from alife.render import palette
from alife.render.picture import Lens
from alife.scenario.schema.climates import Band
from alife.scenario.schema.geography import Region
from alife.watching import marks
from alife.watching.details import Details, Portrait
from alife.watching.stage import Snapshot
from alife.web import regions
from alife.web.experiments import gist, learners_on_offer
from alife.web.sights import Sight

MAX_LEARNED = 6000  # characters


def overlay(lens: Lens, snapshot: Snapshot) -> Sight:
    """The bands' labels, and the body and rays of the one followed."""
    camera, details = lens.camera, snapshot.details
    labels: list[Sight] = []
    for band, edge, y in marks.band_labels(lens, snapshot.band_of_row):
        y = min(max(y, 11), camera.size[1] - 11)
        if not labels or y >= labels[-1]["y"] + 20:
            name, rule = snapshot.label_of(band)
            text = {"name": name, "rule": rule, "colour": palette.distinct(band)}
            labels.append({"edge": edge, "y": y, **text})
    lines, tips = marks.rays(camera, details.rays if details else [])
    body = marks.spots(camera, details.cells) if details else []
    look = marks.AMONG_ROLES if details and details.genome is not None else marks.BOLD
    return {
        **look._asdict(),
        "labels": labels,
        "rays": "".join(f"M{a:.1f} {b:.1f}L{c:.1f} {d:.1f}" for (a, b), (c, d) in lines),
        "tips": _dots(tips),
        "body": _dots(body),
        "scale": round(camera.scale, 2),
    }


def card(details: Details) -> Sight:
    return {
        "id": details.id,
        "facts": list(details.facts.items()),
        "genes": [(name, f"{value:.3g}") for name, value in details.genes.items()],
        "learned": details.learned[:MAX_LEARNED],
        "portrait": portrait(details.portrait),
        "diet": details.diet,
        "genome": details.genome and [rule._asdict() for rule in details.genome],
    }


def portrait(drawn: Portrait) -> Sight:
    colours = dict.fromkeys(colour for _, _, colour in drawn.spots)
    parts = [(_dots([(x, y) for x, y, c in drawn.spots if c == each]), each) for each in colours]
    return {"parts": parts, "reach": round(drawn.reach, 1), "key": drawn.key}


def _dots(spots: list[marks.Spot]) -> str:
    """A path that round line caps turn into dots."""
    return "".join(f"M{x:.2f} {y:.2f}h0" for x, y in spots)


def laws(snapshot: Snapshot) -> Sight:
    scenario, biology = snapshot.scenario, snapshot.scenario.organisms
    has_several = biology and biology.has_rivals and len(biology.rivals()) > 1
    usual: list[str | None] = [] if has_several else [None]
    return {
        "bands": [band.name for band in scenario.climate],
        "climates": _climates(snapshot),
        "levels": biology.max_level if biology else 0,
        "learners": [*usual, *learners_on_offer(snapshot.learners)],
        "regions": regions.on_offer(scenario.geography),
    }


def _climates(snapshot: Snapshot) -> list[Sight]:
    """The bands and regions that have a climate to change. `place` numbers the bands first."""
    scenario = snapshot.scenario
    keys = [key for key in CLIMATE_KEYS if scenario.organisms or key != "light"]
    felt = [key for key in keys if key not in snapshot.overruled]
    own = scenario.geography.regions if scenario.geography else ()
    places: list[tuple[Band | Region, str | None, list[str]]] = [
        *((band, palette.distinct(n), felt) for n, band in enumerate(scenario.climate)),
        *((region, region.colour, [] if region.rock else keys) for region in own),
    ]
    return [
        {
            "place": n,
            "name": each.name,
            "colour": colour,
            "values": {k: getattr(each, k) for k in offered},
        }
        for n, (each, colour, offered) in enumerate(places)
        if offered
    ]


def omens(snapshot: Snapshot) -> str:
    """What the two kinds of food are about to do."""
    biology, told = snapshot.scenario.organisms, []
    if biology and (food := biology.food):
        if food.cue:
            told.append(
                f"The cue is {'on, so the two have changed places' if snapshot.cue else 'off'}."
            )
        if food.reversal:
            step = (snapshot.step // food.reversal + 1) * food.reversal
            told.append(f"They next change places, unseen, after step {step:,}.")
    return " ".join(told)


def diary(snapshot: Snapshot) -> list[tuple[int, str]]:
    """The step and the gist of each thing that the visitor has done."""
    return [(event.at, gist(event)) for event in snapshot.events]
