"""What the page shows, as plain data for its templates. They treat all text as text."""

from typing import Any

import numpy as np

from alife.render import palette
from alife.render.picture import Lens
from alife.scenario.reading.layers import flattened
from alife.scenario.schema.events import Event, Kill, Place, steps_of
from alife.terms import Array
from alife.watching import marks
from alife.watching.details import Details
from alife.watching.history import History, round_up
from alife.watching.stage import Snapshot
from alife.web.experiments import learners_on_offer

Sight = dict[str, Any]

CHART_POINTS = 240
CHART_SIDE = 1000  # a chart's lines lie in a square of this side, which the page stretches
MAX_TICKS = 30  # for each event
MAX_LEARNED = 6000  # characters


def overlay(lens: Lens, snapshot: Snapshot) -> Sight:
    """The bands' labels, and the body and rays of the one followed."""
    camera, climate, details = lens.camera, snapshot.scenario.climate, snapshot.details
    labels: list[Sight] = []
    for band, edge, y in marks.band_labels(lens, snapshot.band_of_row):
        y = min(max(y, 11), camera.size[1] - 11)
        if not labels or y >= labels[-1]["y"] + 20:
            name = climate[band].name if len(climate) > 1 else ""
            text = {"name": name, "rule": climate[band].rule, "colour": palette.distinct(band)}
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
    spots, reach, key = details.portrait
    colours = dict.fromkeys(colour for _, _, colour in spots)
    return {
        "id": details.id,
        "facts": list(details.facts.items()),
        "genes": [(name, f"{value:.3g}") for name, value in details.genes.items()],
        "learned": details.learned[:MAX_LEARNED],
        "body": [(_dots([(x, y) for x, y, c in spots if c == each]), each) for each in colours],
        "reach": round(reach, 1),
        "key": key,
        "diet": details.diet,
        "genome": details.genome and [rule._asdict() for rule in details.genome],
    }


def _dots(spots: list[marks.Spot]) -> str:
    """A path that round line caps turn into dots."""
    return "".join(f"M{x:.2f} {y:.2f}h0" for x, y in spots)


def charts(snapshot: Snapshot) -> list[Sight]:
    history, scenario = snapshot.history.thinned(CHART_POINTS), snapshot.scenario
    events = (*scenario.events, *snapshot.events)
    bands = [(band.name, palette.distinct(n)) for n, band in enumerate(scenario.climate)]
    if scenario.organisms is None:
        return [_chart("Live cells by band", history, history.by_band, bands, events)]
    n_levels = max(np.flatnonzero(history.by_level.any(axis=0)), default=0) + 1
    levels = [(str(n + 1), palette.LEVELS[n]) for n in range(n_levels)]
    return [
        _chart("Organisms by band", history, history.by_band, bands, events),
        _chart("Organisms by level", history, history.by_level, levels, events),
    ]


def _chart(
    title: str,
    history: History,
    counts: Array,
    series: list[tuple[str, str]],
    events: tuple[Event, ...],
) -> Sight:
    first, now = int(history.steps[0]), int(history.steps[-1])
    span, top = max(now - first, 50), round_up(int(counts.max()))
    across = ((history.steps - first) * CHART_SIDE // span).tolist()
    lines = []
    for (name, colour), column in zip(series, counts.T, strict=False):
        down = (CHART_SIDE - column * CHART_SIDE // top).tolist()
        points = " ".join(f"{x},{y}" for x, y in zip(across, down, strict=True))
        lines.append({"name": name, "colour": colour, "points": points, "now": int(column[-1])})
    steps = {step for event in events for step in steps_of(event, now + 1)[-MAX_TICKS:]}
    ticks = sorted({(step - first) * CHART_SIDE // span for step in steps if step >= first})
    axes = {"first": first, "last": first + span, "top": top}
    return {"title": title, "lines": lines, "ticks": ticks, **axes}


def laws(snapshot: Snapshot) -> Sight:
    """What the controls of an experiment start from."""
    scenario, biology = snapshot.scenario, snapshot.scenario.organisms
    has_several = biology and biology.has_rivals and len(biology.rivals()) > 1
    usual: list[str | None] = [] if has_several else [None]
    return {
        "bands": [
            band.model_dump(exclude={"share"}) | {"colour": palette.distinct(n)}
            for n, band in enumerate(scenario.climate)
        ],
        "levels": biology.max_level if biology else 0,
        "learners": [*usual, *learners_on_offer(snapshot.learners)],
    }


def diary(snapshot: Snapshot) -> list[tuple[int, str]]:
    """The step and the gist of each thing that the visitor has done."""
    return [(event.at, _gist(event)) for event in snapshot.events]


def _where(action: Kill | Place) -> str:
    return ", ".join(filter(None, (action.region, action.band)))


def _gist(event: Event) -> str:
    if kill := event.kill:
        levels = "".join(f" of level {level}" for level in kill.level)
        return f"strike {kill.share * 100:g}%{levels}, {_where(kill) or 'everywhere'}"
    if place := event.place:
        learner = f" ({place.learner})" if place.learner else ""
        return f"place {place.n:,} of level {place.level}{learner}, {_where(place) or 'anywhere'}"
    if event.set:
        return ", ".join(f"{key} = {value}" for key, value in flattened(event.set).items())
    n_cells = sum(last - first + 1 for _, first, last in event.draw or event.erase)
    return f"{'draw' if event.draw else 'erase'} over {n_cells:,} cell{'s' * (n_cells > 1)}"
