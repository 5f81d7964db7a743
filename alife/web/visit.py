"""All that a visitor can do to a world: experiments, specimens and downloads."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Base64Bytes, Field

from alife.errors import InputError
from alife.scenario.reading.specimen_files import ZOO, zoo_names
from alife.scenario.schema.scenario import Scenario
from alife.specimens.choosing import chosen_slot, specimen_of
from alife.specimens.specimen import Specimen
from alife.terms import Array
from alife.watching.brushes import stroke, widened
from alife.watching.stage import Stage
from alife.web import downloads, experiments, regions, workshop
from alife.web.experiments import Action
from alife.web.menu import Menu
from alife.web.sights import Sight
from alife.web.spectator import Answer, Pixel, control
from alife.web.traveller import Index, Traveller, Typed
from alife.world.simulation import Simulation

Stroke = Annotated[list[tuple[Pixel, Pixel]], Field(min_length=1, max_length=5000)]
Reach = Annotated[Index, Field(le=8)]
Genome = Annotated[str, Field(max_length=20_000)] | None


class Visit(Traveller):
    def __init__(self, menu: Menu) -> None:
        super().__init__(menu)
        self._files: list[downloads.File] = []
        self._last_file: downloads.File | None = None  # until the browser is known to have it
        self._workshop = workshop.Workshop()

    def _answer(self, message: object) -> Answer:
        answer = super()._answer(message)
        if not (self._is_repeat and self._last_file):
            self._last_file = self._files.pop(0) if self._files else None
        if self._last_file is None:
            return answer
        name, content = self._last_file
        return Answer(answer.sights | {"file_name": name}, answer.picture, content)

    def _sights(self) -> Sight:
        shown = super()._sights() | {"bench": self._workshop.sight, "zoo": zoo_names()}
        return shown | {"is_waiting": shown["is_waiting"] or bool(self._files)}

    # Experiments

    @control
    def set_climate(
        self, place: Index, key: Literal["light", "spores", "rule"], text: Typed
    ) -> None:
        self._perform(f"{key} {place}", lambda world: experiments.setting(world, place, key, text))

    @control
    def strike(self, share: Typed, band: Index | None, level: Index | None) -> None:
        self._perform("strike", partial(experiments.strike, share=share, band=band, level=level))

    @control
    def invade(self, n: Typed, level: Index, learner: Typed | None, band: Index | None) -> None:
        self._perform("invade", lambda world: experiments.invasion(world, n, level, learner, band))

    @control
    def take_tool(self, tool: Literal["look", "draw", "erase", "regions"]) -> None:
        """A pen pauses the world, which would otherwise move under it."""
        self._refusals.pop("pen", None)
        self._viewer.take_tool(tool)
        self._viewer.playing &= tool == "look"

    @control
    def paint(self, points: Stroke, reach: Reach, live: bool) -> None:
        """A whole stroke is one event. Until it ends, the browser draws it by itself."""
        cells = self._under(points, reach)
        self._perform("pen", lambda world: experiments.brushwork(world, cells(), live))

    @control
    def paint_region(self, points: Stroke, reach: Reach, name: Typed | None) -> None:
        choice, width = self._latest_choice(), self._viewer.camera.lattice.width
        self._refusals.pop("pen", None)
        try:
            scenario = self._menu.source_of(choice)
            if not isinstance(scenario, Scenario) or scenario.start.from_:
                raise InputError("a stored world keeps its map. Open a scenario to paint one.")
            if name is not None and name not in regions.on_offer(scenario.geography):
                raise InputError("choose a region from the list.")
            if (cells := self._under(points, reach)()).size:
                geography = regions.painted(scenario.geography, name, cells, width)
                self._open(choice._replace(painted=(geography,)), beside="pen")
        except InputError as error:
            self._refuse("pen", str(error))

    def _under(self, points: list[tuple[int, int]], reach: int) -> Callable[[], Array]:
        """By the camera as it is now, but worked out later, since a long stroke is slow."""
        camera, lines = self._viewer.camera, list(zip([points[0], *points], points, strict=False))
        return lambda: widened(
            camera.lattice, np.concatenate([stroke(camera, *line) for line in lines]), reach
        )

    def _perform(self, beside: str, action_in: Callable[[Simulation], Action]) -> None:
        script = self._held.script
        self._ask(beside, lambda stage: script.perform(stage, action_in(stage.simulation)))

    # Species and specimens

    @control
    def light_up(self, species: Typed | None) -> None:
        self._viewer.ask(partial(Stage.light_up, species=species))

    @control
    def take_specimen(self, organism_id: Index | None, species: Typed | None) -> None:
        def take(world: Simulation) -> Specimen:
            try:
                slot = chosen_slot(world, organism_id, species)
            except InputError:  # whose advice is for the command line
                raise InputError("it is no longer alive. Pause, and choose another.") from None
            return specimen_of(world, slot)

        self._put_on_bench(take)

    @control
    def take_from_zoo(self, name: Typed) -> None:
        if name in zoo_names():
            self._put_on_bench(lambda _: Specimen.load(ZOO / f"{name}.yaml"))

    @control
    def upload(self, name: Typed, content: Base64Bytes) -> None:
        self._put_on_bench(lambda _: workshop.uploaded(name, content))

    @control
    def edit_genome(self, genome: Genome, name: Typed | None = None) -> None:
        def work(stage: Stage) -> None:
            self._workshop.edit(genome, name, stage.simulation.current)

        self._ask("genome", work)

    @control
    def release(
        self, n: Typed, band: Index | None, genome: Genome = None, name: Typed | None = None
    ) -> None:
        def action(world: Simulation) -> Action:
            specimen = self._workshop.edit(genome, name, world.current)
            return experiments.release(world, specimen, n, band)

        self._perform("release", action)

    def _put_on_bench(self, find: Callable[[Simulation], Specimen]) -> None:
        def work(stage: Stage) -> None:
            stage.check_whole()
            self._workshop.take(find(stage.simulation), stage.simulation.current)

        self._ask("specimen", work)

    # Keeping

    @control
    def download(self, kind: Literal["scenario", "checkpoint", "picture"]) -> None:
        makers: dict[str, downloads.Maker] = {
            "scenario": self._held.script.file,
            "checkpoint": downloads.checkpoint,
            "picture": partial(downloads.picture, camera=self._viewer.camera),
        }
        name, make = self._viewer.name, makers[kind]
        self._viewer.playing &= kind == "picture"  # so that what is shown is what was kept
        self._ask(kind, lambda stage: self._files.append(downloads.named(name, stage, make)))

    @control
    def download_specimen(self, genome: Genome = None, name: Typed | None = None) -> None:
        def work(stage: Stage) -> None:
            file = self._workshop.file(genome, name, stage.simulation.current)
            self._files.append(downloads.File(*file))

        self._ask("download", work)
