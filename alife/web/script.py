"""Write a page's histories as a scenario, with their starting world and the visitor's events."""

import hashlib
import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ruamel.yaml import YAML

from alife.errors import InputError
from alife.experiments.planning.setups import plan
from alife.scenario.effects.judging import has_idle_keys
from alife.scenario.keys.events import MAX_EVENTS, Event, steps_of
from alife.scenario.keys.scenario import Scenario
from alife.scenario.loading import load_scenario
from alife.scenario.reading.layers import flattened, nested
from alife.scenario.reading.messages import validate_keys
from alife.scenario.reading.yaml_text import MAX_FILE_BYTES
from alife.scenario.timeline.event_checks import checked_events
from alife.scenario.timeline.trunk import opening_timeline
from alife.store.archive import to_archive
from alife.store.layout import SCENARIO, START, FolderLayout
from alife.values import ScenarioError, plain_key
from alife.web.experiments import Action
from alife.web.opening import OpenedWorld

ONE_RUN = {"replicates": 1, "sweep": None, "sample": None, "search": None}
_FIRST_KEYS = ("name", "description", "steps", "seed", "events", "sweep")

Course = tuple[Sequence[Event], int]  # a visitor's events, and the step at which to end


class Download(NamedTuple):
    """A download is a file that the visitor is given."""

    name: str
    content: bytes


def file_stem(name: str) -> str:
    """Make the name of a world or a specimen safe for a file."""
    return re.sub(r"[^\w-]+", "-", name)[:60].strip("-") or "world"


class ScenarioWriter:
    """This writes what a visitor has done to one starting world as a scenario that replays it.

    It also refuses any event that such a scenario could not hold.
    """

    def __init__(self, opened: OpenedWorld) -> None:
        self._opened = opened

    @cached_property
    def _base(self) -> Scenario:
        """Return a scenario that gives the page's starting world, before any visitor's event."""
        opened = self._opened
        if opened.state is None:
            base = opened.scenario
        elif opened.run and opened.can_replay:
            base = load_scenario(FolderLayout(opened.run[0]).scenario(opened.run[1]))
        else:  # no scenario leads to this world, so the script branches off it
            self._folder = TemporaryDirectory(prefix="alife-")  # which goes when the script does
            start = Path(self._folder.name, START)
            start.write_bytes(to_archive(opened.state.header, opened.state.arrays))
            keys = {"name": opened.name[:100], "start": {"from": str(start)}}
            base = load_scenario(keys | {"steps": opened.step + 1})
        # A script has only numbers, since the visitor's events move those that had formulas.
        return base.model_copy(update=ONE_RUN | {"parameters": {}, "formulas": ()})

    def next_event(self, events: Sequence[Event], step: int, action: Action) -> Event:
        """Turn something that a visitor does at `step` into an event of a scenario.

        Refuse it if no scenario could hold it after the visitor's earlier `events`.
        """
        taken = {plain_key(each.name) for each in (*events, *self._base.events)}
        names = (f"{next(iter(action))} {n}" for n in count(1))  # an event's draws go by its name
        name = next(each for each in names if each not in taken)
        event = Event(name=name, at=step, before_log=True, **action)
        self._check_is_free(event)
        scenario = self._scenario((*events, event), max(step + 1, self._base.steps))
        if len(scenario.events) > MAX_EVENTS:
            raise InputError(f"a scenario holds at most {MAX_EVENTS:,} events. Undo, or restart.")
        try:
            checked_events(opening_timeline(scenario), scenario.start.step)
        except ScenarioError as misfit:
            raise InputError(str(misfit)) from None
        return event

    def file(self, courses: Mapping[str, Course]) -> Download:
        """Return a scenario file that replays one of the page's histories, or several as variants.

        `courses` has each history's events and last step, by its name. If the scenario needs other
        files, the download is a zip.
        """
        start = self._base.start
        courses = {k: v for k, v in courses.items() if v[0] or v[1] > start.step or not start.from_}
        if not courses:
            raise InputError("nothing has happened here yet. Take a step, or keep a checkpoint.")
        runs = [plan([self._scenario(*p)], runs_here=False)[0].runs()[0] for p in courses.values()]
        files = {name: content for run in runs for name, content in run.files.items()}
        document, ending = runs[0].document, f"step-{runs[0].steps}"
        if len(runs) > 1:
            sweep = [
                {"name": name, "steps": run.steps, "events": _brief(run.document["events"])}
                for name, run in zip(courses, runs, strict=True)
            ]
            document = {k: v for k, v in document.items() if k not in ("steps", "events")}
            document, ending = document | {"sweep": sweep}, "histories"
        # The name goes by the content, so that two different downloads never share a run folder.
        mark = hashlib.sha256(b"".join([_as_yaml(document), *files.values()])).hexdigest()[:4]
        name = f"{file_stem(self._opened.name)}-{ending}-{mark}"
        if len(text := _as_yaml(document | {"name": name})) > MAX_FILE_BYTES:
            raise InputError(
                f"so much has been drawn that the scenario would be over {MAX_FILE_BYTES:,} "
                "bytes, which is the limit. Undo some of it, or keep a checkpoint."
            )
        if not files:
            return Download(f"{name}.yaml", text)
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for file, content in (files | {SCENARIO: text}).items():
                archive.writestr(file, content)
        return Download(f"{name}.zip", buffer.getvalue())

    def _scenario(self, events: Sequence[Event], step: int) -> Scenario:
        # At one step, the visitor's events were made before those that open the next.
        done = [each for each in self._base.events if each.before_log]
        planned = [each for each in self._base.events if not each.before_log]
        listed = (*done, *_without_overwritten(events), *planned)
        return self._base.model_copy(update={"steps": step, "events": listed})

    def _check_is_free(self, event: Event) -> None:
        for other in self._base.events:
            if flattened(other.set).keys() & flattened(event.set).keys():
                for began in steps_of(other, event.at + 1)[-1:]:
                    if event.at < (end := began + max(other.over, 1)):
                        raise InputError(
                            f"an event of the scenario is changing this until step {end:,}. "
                            "Change it from then on."
                        )


def _without_overwritten(events: Sequence[Event]) -> list[Event]:
    """Return a visitor's events, keeping only the last change to each key within each step.

    A scenario may not set a key twice in one step.
    """
    latest = {(each.at, key): each for each in events for key in flattened(each.set)}
    kept = []
    for each in events:
        keys = {k: value for k, value in flattened(each.set).items() if latest[each.at, k] is each}
        if keys or not each.set:
            kept.append(each.model_copy(update={"set": nested(keys)}))
    return kept


def _as_yaml(document: dict[str, Any]) -> bytes:
    """Return a scenario as YAML for people to read, with its main keys first.

    Keys that have their default values are left out, where that is safe.
    """
    first = {key: document[key] for key in _FIRST_KEYS if document.get(key) not in ("", None)}
    if "events" in first:
        first["events"] = _brief(first["events"])
    # A branch's defaults are those of its stored world, so it says everything.
    # So does a scenario with overruled keys, which would be refused if a user had written them.
    is_whole = document["start"].get("from") or has_idle_keys(validate_keys(document))
    usual = {} if is_whole else Scenario().model_dump(mode="json")
    rest = {key: value for key, value in _unlike(document, usual).items() if key not in first}
    yaml, text = YAML(typ="safe", pure=True), io.BytesIO()
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.dump(first | rest, text)
    return text.getvalue()


def _brief(events: list[dict[str, Any]]) -> list[dict[str, Any]]:
    blank = Event.model_construct(at=-1).model_dump(mode="json")
    return [_unlike(event, blank) for event in events]


def _unlike(section: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in section.items() if value != usual.get(key, ...)}
    return {
        key: _unlike(value, usual[key]) if isinstance(usual.get(key), dict) and value else value
        for key, value in kept.items()
    }
