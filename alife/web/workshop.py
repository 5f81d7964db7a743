"""The specimen that a visitor is working on, and the body that its genome grows."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from alife.errors import InputError
from alife.files.text import decode
from alife.scenario.loading import load_scenario
from alife.scenario.reading.specimen_files import MAX_BYTES, parse_specimen
from alife.scenario.schema.events import Place
from alife.scenario.schema.scenario import Scenario
from alife.specimens.specimen import Specimen
from alife.terms import NOBODY
from alife.watching.details import Portrait, drawn_portrait, portrait_of
from alife.world.beginning.start import begin
from alife.world.beginning.trying import grown_afresh
from alife.world.editing import placing

SIDE = 41  # of the nursery
SEED_CELLS = (np.array([0, 1, SIDE + 1]) + SIDE * SIDE // 2)[None]
N_STEPS, MAX_FRAMES = 150, 60


class Bench(NamedTuple):
    specimen: Specimen
    body: Portrait  # as it will be released
    growth: list[tuple[int, Portrait]]  # from three cells, at each step that changes it


def uploaded(name: str, content: bytes) -> Specimen:
    """It is only ever data: a specimen names no code and no file."""
    if len(content) > MAX_BYTES:
        raise InputError(f"a specimen has at most {MAX_BYTES:,} bytes. Is this the right file?")
    return parse_specimen(decode(content), Path(Path(name).name or "specimen"), Specimen)


def bench_of(specimen: Specimen, scenario: Scenario) -> Bench:
    has_genome = specimen.genome is not None
    body = drawn_portrait(specimen.body, specimen.level, has_genome)
    return Bench(specimen, body, _growth(specimen, _nursery(scenario)) if has_genome else [])


def edited(specimen: Specimen, genome: str, scenario: Scenario) -> Specimen:
    """It keeps its shape, and its cells get the roles that the new rules give."""
    changed = specimen.changed(genome=genome)
    return changed.changed(body=grown_afresh(changed, _nursery(scenario)))


def _nursery(scenario: Scenario) -> Scenario:
    """Rich and empty, with the world's tissues and the rule of its brightest band."""
    biology, band = scenario.organisms, max(scenario.climate, key=lambda each: each.light)
    tissues = biology.tissues.model_dump() if biology and biology.tissues else {}
    organisms = {"tissues": tissues | {"wear": 0}, "learners": "still", "arising": False}
    organisms |= {"merging": False, "genes": {"divide_energy": 10**6}}
    if biology and biology.max_level == len(biology.full_size) == 10:
        organisms["full_size"] = list(biology.full_size)
    rule = band.rule if biology else "B3/S23"
    climate = [{"name": "nursery", "rule": rule, "spores": 0.1}]
    world = {"width": SIDE, "height": SIDE, "topology": "torus"}
    return load_scenario({"world": world, "climate": climate, "organisms": organisms})


def _growth(specimen: Specimen, nursery: Scenario) -> list[tuple[int, Portrait]]:
    """It is fed and weeded, so that only its rules hold it back."""
    world = begin(nursery, nursery.seed, np.zeros((SIDE, SIDE), bool))
    (own,) = placing.place(world, SEED_CELLS, Place(genome=specimen.genome, level=specimen.level))
    frames: list[tuple[int, Portrait]] = []
    while world.step <= N_STEPS and (slot := world.population.slot_of(own)) != NOBODY:
        portrait = portrait_of(world, slot)
        if not frames or portrait != frames[-1][1]:
            frames.append((world.step, portrait))
        world.population.table["energy"][slot] = 100
        world.ground.set_wild(np.arange(SIDE * SIDE), live=False)
        world.advance()
    return frames[:MAX_FRAMES]
