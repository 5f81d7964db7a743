"""In the workshop a visitor edits a specimen, and sees the body that its genome grows."""

from collections import Counter
from pathlib import Path

import numpy as np

from alife.errors import InputError
from alife.organisms.genome.notation import lines_of
from alife.organisms.genome.packing import rule_number
from alife.organisms.roles.table import GLAND, PLAIN, RoleTable
from alife.scenario.keys.events import Place
from alife.scenario.keys.scenario import Scenario
from alife.scenario.loading import load_scenario
from alife.scenario.reading.named_files import MAX_BYTES, parse_specimen
from alife.store.files import decode
from alife.terms import NOBODY
from alife.web.portraits import drawn_portrait, portrait_of
from alife.web.protocol import Payload
from alife.web.script import Download, file_stem
from alife.world import placing
from alife.world.simulation import Simulation
from alife.world.specimens.regrowing import Regrowth
from alife.world.specimens.specimen import Specimen
from alife.world.specimens.taking import chosen_slot, specimen_of
from alife.world.start import begin

SIDE = 41  # of the nursery
SEED_CELLS = (np.array([0, 1, SIDE + 1]) + SIDE * SIDE // 2)[None]
N_STEPS, MAX_FRAMES = 150, 60
# Each of the usual roles as a noun: for one cell, and for several.
NOUNS = {role: (f"a {role}", f"{role}s") for role in ("mouth", "muscle", "shell", "gland")}
NOUNS |= {PLAIN: ("a plain cell", "plain cells"), "leaf": ("a leaf", "leaves")}


class Workshop:
    """A workshop holds the specimen that a visitor has taken, and its latest edit.

    Every edit starts from the specimen that was taken, so taking an edit back restores that one.
    """

    def __init__(self) -> None:
        self.payload: Payload | None = None
        self._taken: Specimen | None = None
        self._n_taken = 0  # which tells the script when to fill its boxes again

    def take(self, specimen: Specimen, world: Scenario) -> None:
        self.payload = _payload(specimen, specimen, world) | {"number": self._n_taken + 1}
        self._taken, self._n_taken = specimen, self._n_taken + 1

    def edit(self, genome: str | None, name: str | None, world: Scenario) -> Specimen:
        """Give the specimen that a visitor is editing a new genome and name, and return it.

        The page then shows the result. None leaves the genome or the name as it is.
        """
        if self.payload is None or self._taken is None:
            raise InputError("choose a specimen first.")
        genome = self.payload["genome"] if genome is None else genome
        name = self.payload["name"] if name is None else name
        if not name.strip():
            raise InputError("give it a name.")
        specimen = self._taken
        if genome is not None:
            regrowth = Regrowth(specimen, world)
            _check_lines(genome, regrowth.home.role_table)
            specimen = regrowth.with_genome(genome)
        specimen = specimen.changed(name=name)
        as_typed = {"number": self._n_taken, "genome": genome}
        self.payload = _payload(self._taken, specimen, world) | as_typed
        return specimen

    def file(self, genome: str | None, name: str | None, world: Scenario) -> Download:
        """Apply a visitor's edit to a specimen, and return it as a YAML file to download."""
        specimen = self.edit(genome, name, world)
        return Download(f"{file_stem(specimen.name)}.yaml", str(specimen).encode())


def taken(world: Simulation, organism_id: int | None, species: str | None) -> Specimen:
    """Take a specimen of an organism, or of a typical member of a species."""
    try:
        slot = chosen_slot(world, organism_id, species)
    except InputError:  # whose advice is for the command line
        raise InputError("it is no longer alive. Pause, and choose another.") from None
    return specimen_of(world, slot)


def uploaded(name: str, content: bytes) -> Specimen:
    """Parse a file that a visitor has uploaded as a specimen, which is one saved organism.

    A specimen is only data, and names no code or file.
    """
    if len(content) > MAX_BYTES:
        raise InputError(f"a specimen has at most {MAX_BYTES:,} bytes. Is this the right file?")
    return parse_specimen(decode(content), Path(Path(name).name or "specimen"), Specimen)


def _check_lines(genome: str, table: RoleTable) -> None:
    for number, rule in lines_of(genome):
        try:
            rule_number(rule, table)
        except InputError as error:
            raise InputError(f"line {number + 1}, {error}") from None


def _payload(taken: Specimen, edited: Specimen, world: Scenario) -> Payload:
    has_genome, is_edited = edited.genome is not None, edited.genome != taken.genome
    before, after = (
        drawn_portrait(each.body, each.level, each.role_table if has_genome else None)
        for each in (taken, edited)
    )
    return {
        "name": edited.name,
        "about": ", ".join(filter(None, [f"level {edited.level}", edited.learner])),
        "genome": edited.genome,
        "portrait": after,
        "before": before if is_edited else None,
        "change": _change(taken, edited) if is_edited else None,
        "growth": _growth(edited, _nursery(world, edited)) if has_genome else [],
    }


def _change(taken: Specimen, edited: Specimen) -> str:
    """Say how a genome edit changed a specimen's body, such as that 6 muscles became mouths."""
    changes = Counter(
        (old.role, new.role, f" of kind {new.kind + 1}" * (new.role in (old.role, GLAND)))
        for old, new in zip(taken.cells, edited.cells, strict=True)
        if old != new
    )
    told = [
        f"{n} {_nouns(old)[1]} became {_nouns(new)[1]}{kind}."
        if n > 1
        else f"{_nouns(old)[0].capitalize()} became {_nouns(new)[0]}{kind}."
        for (old, new, kind), n in changes.most_common()
    ]
    return " ".join(told) or "The edit changes no cell of this body."


def _nouns(role: str) -> tuple[str, str]:
    return NOUNS.get(role, (f"one {role} cell", f"{role} cells"))


def _nursery(scenario: Scenario, specimen: Specimen) -> Scenario:
    """Return the scenario of a small, empty world in which to grow a specimen's body.

    It has the given scenario's tissues with the specimen's roles, and its brightest band's rule.
    """
    biology, band = scenario.organisms, max(scenario.climate, key=lambda each: each.light)
    tissues = biology.tissues.model_dump() if biology and biology.tissues else {}
    tissues |= specimen.declarations_of(specimen.role_table.names) | {"genome": ""}
    organisms = {"tissues": tissues | {"wear": 0}, "learners": "still", "arising": False}
    organisms |= {"merging": False, "genes": {"divide_energy": 10**6}}
    if biology and biology.max_level == len(biology.full_size) == 10:
        organisms["full_size"] = list(biology.full_size)
    rule = band.rule if biology else "B3/S23"
    climate = [{"name": "nursery", "rule": rule, "spores": 0.1}]
    world = {"width": SIDE, "height": SIDE, "topology": "torus"}
    return load_scenario({"world": world, "climate": climate, "organisms": organisms})


def _growth(specimen: Specimen, nursery: Scenario) -> list[tuple[int, Payload]]:
    """Grow a specimen from three cells, and return (step, portrait) for each change of its body.

    Before every step, its energy is topped up and all wild cells are removed.
    """
    world = begin(nursery, nursery.seed, np.zeros((SIDE, SIDE), bool))
    (own,) = placing.place(world, SEED_CELLS, Place(genome=specimen.genome, level=specimen.level))
    frames: list[tuple[int, Payload]] = []
    while world.step <= N_STEPS and (slot := world.population.slot_of(own)) != NOBODY:
        body = portrait_of(world, slot)
        if not frames or body != frames[-1][1]:
            frames.append((world.step, body))
        world.population.table["energy"][slot] = 100
        world.cell_grid.set_wild(np.arange(SIDE * SIDE), live=False)
        world.advance()
    return frames[:MAX_FRAMES]
