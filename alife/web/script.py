"""The scenario that makes a page's world again: where it began, and the visitor's events."""

import hashlib
import io
import zipfile
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ruamel.yaml import YAML

from alife.errors import InputError
from alife.files.archive import to_archive
from alife.runs.planning.setups import plan
from alife.scenario.effects.judging import has_idle_keys
from alife.scenario.loading import load_scenario
from alife.scenario.reading.layers import flattened
from alife.scenario.reading.messages import validate_keys
from alife.scenario.reading.yaml_text import MAX_FILE_BYTES
from alife.scenario.schema.events import MAX_EVENTS, Event, steps_of
from alife.scenario.schema.scenario import Scenario
from alife.scenario.timeline.event_checks import checked_events
from alife.scenario.timeline.stored import opening_timeline
from alife.store.layout import SCENARIO, START
from alife.values import Misfit, plain_key
from alife.watching import saving
from alife.watching.opening import Opened
from alife.watching.stage import Stage
from alife.web.experiments import Action, gist
from alife.web.menu import ONE_RUN
from alife.world import checkpoint

_FIRST_KEYS = ("name", "description", "steps", "seed", "events")


class Script:
    def __init__(self, opened: Opened) -> None:
        """Make this before the world takes a step."""
        source: Any = opened.made_by
        if source is None:  # no scenario leads to this world, so the script branches off it
            self._folder = TemporaryDirectory(prefix="alife-")  # which goes when the script does
            start = Path(self._folder.name, START)
            start.write_bytes(to_archive(*checkpoint.capture(opened.simulation)))
            steps = opened.simulation.step + 1
            source = {"name": opened.name[:100], "start": {"from": str(start)}, "steps": steps}
        base = source if isinstance(source, Scenario) else load_scenario(source)
        self._base = base.model_copy(update=ONE_RUN)

    def perform(self, stage: Stage, action: Action) -> str | None:
        """Make it happen now, unless no scenario could say so."""
        if not action:
            return None
        step = stage.simulation.step
        event = Event(
            name=self._free_name(stage.events, *action), at=step, before_log=True, **action
        )
        self._check_is_free(event)
        scenario = self._scenario((*stage.events, event), max(step + 1, self._base.steps))
        if len(scenario.events) > MAX_EVENTS:
            raise InputError(f"a scenario holds at most {MAX_EVENTS:,} events. Undo, or restart.")
        try:
            checked_events(opening_timeline(scenario), scenario.start.step)
        except Misfit as misfit:
            raise InputError(str(misfit)) from None
        return stage.make_happen(event, f"“{gist(event)}”")

    def file(self, stage: Stage) -> tuple[str, bytes]:
        """Its ending and content: YAML, or a zip of that with the files that it names.

        Its name goes by its content, so that two different ones never share a run folder.
        """
        step = stage.simulation.step
        if self._base.start.from_ and step == self._base.start.step and not stage.events:
            raise InputError("nothing has happened here yet. Take a step, or keep a checkpoint.")
        (run,) = plan([self._scenario(stage.events, step)], runs_here=False)[0].runs()
        content = b"".join([_as_yaml(run.document), *run.files.values()])
        mark = hashlib.sha256(content).hexdigest()[:4]
        name = f"{saving.file_stem(run.document['name'])}-step-{step}-{mark}"
        text = _as_yaml(run.document | {"name": name})
        if len(text) > MAX_FILE_BYTES:
            raise InputError(
                f"so much has been drawn that the scenario would be over {MAX_FILE_BYTES:,} "
                "bytes, which is the limit. Undo some of it, or keep a checkpoint."
            )
        if not run.files:
            return f"-{mark}.yaml", text
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for file, content in (run.files | {SCENARIO: text}).items():
                archive.writestr(file, content)
        return f"-{mark}.zip", buffer.getvalue()

    def _scenario(self, events: Sequence[Event], step: int) -> Scenario:
        """At one step, the visitor's events were made before those that open the next."""
        # Two may not set a key at one step, and only the later would count.
        latest = {(each.at, *flattened(each.set)): each for each in events if each.set}
        own = [e for e in events if not e.set or latest[e.at, *flattened(e.set)] is e]
        done = [each for each in self._base.events if each.before_log]
        planned = [each for each in self._base.events if not each.before_log]
        return self._base.model_copy(update={"steps": step, "events": (*done, *own, *planned)})

    def _free_name(self, events: Sequence[Event], action: str) -> str:
        """An event's draws go by its name."""
        taken = {plain_key(each.name) for each in (*events, *self._base.events)}
        return next(name for n in count(1) if (name := f"{action} {n}") not in taken)

    def _check_is_free(self, event: Event) -> None:
        for other in self._base.events:
            if flattened(other.set).keys() & flattened(event.set).keys():
                for began in steps_of(other, event.at + 1)[-1:]:
                    if event.at < (end := began + max(other.over, 1)):
                        raise InputError(
                            f"an event of the scenario is changing this until step {end:,}. "
                            "Change it from then on."
                        )


def _as_yaml(document: dict[str, Any]) -> bytes:
    """For people to read: what is of the page comes first, and defaults are left out."""
    first = {key: document[key] for key in _FIRST_KEYS if document.get(key, "") != ""}
    if "events" in first:
        blank = Event.model_construct(at=-1).model_dump(mode="json")
        first["events"] = [_unlike(event, blank) for event in first["events"]]
    # A branch's defaults are those of its stored world, so it says everything.
    # So does a scenario with overruled keys, which would be refused if a user had written them.
    is_whole = document["start"].get("from") or has_idle_keys(validate_keys(document))
    usual = {} if is_whole else Scenario().model_dump(mode="json")
    rest = {key: value for key, value in _unlike(document, usual).items() if key not in first}
    yaml, text = YAML(typ="safe", pure=True), io.BytesIO()
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.dump(first | rest, text)
    return text.getvalue()


def _unlike(section: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in section.items() if value != usual.get(key, ...)}
    return {
        key: _unlike(value, usual[key]) if isinstance(usual.get(key), dict) and value else value
        for key, value in kept.items()
    }
