"""The scenario of an assay: equal numbers of some specimens, each under a label of its own."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from alife.errors import InputError
from alife.rules.body import body_rule_bits, body_rule_text
from alife.runs.planning.assay_checks import RELEASE, check_laws, kept_off
from alife.scenario.loading import Source, load_scenario, shipped_names
from alife.scenario.schema.code_names import unused_label
from alife.scenario.schema.events import Place, happens_by
from alife.scenario.schema.invaders import invaders_of, learner_of, learner_to_place
from alife.scenario.schema.organisms import with_rungs
from alife.scenario.schema.scenario import Scenario
from alife.scenario.schema.specimens import as_listed
from alife.specimens.regrowing import Regrowth, note_of_edit
from alife.specimens.specimen import Specimen
from alife.store.layout import Layout
from alife.terms import N_RULE_BITS, S0
from alife.traits.listed import TRAITS

MAX_SPECIMENS, MAX_KNOCK_OUTS = 16, 200
MAX_LOG_EVERY = 40  # so that a share rests on several rows
CONTROL = "nothing removed"


class Assay(NamedTuple):
    specimens: Sequence[Specimen]
    world: Source | None = None  # a scenario, or a run folder
    at: int | None = None  # that run's step
    run: str | None = None
    knock_outs: bool = False
    n: int = 20  # of each
    band: str | None = None
    steps: int = 400
    replicates: int = 10
    overrides: Mapping[str, Any] = {}

    def scenario(self) -> Scenario:
        self._check()
        world = self._world()
        specimens, sweep = list(self.specimens), None
        if self.knock_outs:
            intact = specimens[0]
            specimens = [intact, intact.changed(name="changed")]
            others = [intact.changed(name=CONTROL), *_knocked_out(intact, world)]
            key = f"events.{RELEASE.format(2)}.place.specimen"
            sweep = [{"name": each.name, key: each} for each in others]
        events = list(self._events(world, specimens))
        return load_scenario(world, {"events+": events, "sweep": sweep})

    def _check(self) -> None:
        n = len(self.specimens)
        if self.knock_outs and n != 1:
            raise InputError(
                "--knock-outs takes one specimen, and sets it against its own mutants."
            )
        if not self.knock_outs and not 2 <= n <= MAX_SPECIMENS:
            raise InputError(
                f"an assay sets from 2 to {MAX_SPECIMENS} specimens against each other. With one, "
                "add --knock-outs."
            )

    def _world(self) -> Scenario:
        """With nothing that would change a specimen's descendants."""
        source = self._where()
        begun = load_scenario(source, self.overrides)
        if begun.organisms is None:
            raise InputError(f"{begun.name} is the bare automaton. Choose another world with --in.")
        if begun.sweep or begun.sample:
            raise InputError(f"{begun.name} has variants. Take one, with --set sweep=false.")
        keys = {".".join(map(str, path)): value for path, value in kept_off(begun)} | {
            "name": "assay",
            "description": "",
            "steps": begun.start.step + self.steps,
            "replicates": self.replicates,
            "log": {"every": min(begun.log.every, MAX_LOG_EVERY), "lives": False},
            "checkpoint.keep": False,
        }
        world = load_scenario(source, keys | dict(self.overrides))
        due = tuple(event for event in world.events if happens_by(event, world.steps))
        world = world.model_copy(update={"events": due})
        check_laws(world)
        for key in ("steps", "replicates"):
            is_given = getattr(self, key) != self._field_defaults[key]
            if is_given and getattr(world, key) != keys[key]:
                raise InputError(f"--{key} and --set {key} disagree. Give only one of them.")
        return world

    def _where(self) -> Source:
        world = self._usual_world() if self.world is None else self.world
        is_path = isinstance(world, str | Path) and world not in shipped_names()
        if is_path and Layout(Path(str(world)).expanduser()).is_batch:
            return _branch_of(Layout(Path(str(world)).expanduser()), self.run, self.at)
        if self.at is not None or self.run is not None:
            raise InputError("--at and --run choose from a run folder. Name one with --in.")
        return world

    def _usual_world(self) -> Source:
        if any(each.genome is not None for each in self.specimens):
            return "eden"
        had = (t.key for t in TRAITS if any(getattr(each, t.name) for each in self.specimens))
        return {"extends": "earth", "organisms": dict.fromkeys(had, True)}

    def _events(self, world: Scenario, specimens: Sequence[Specimen]) -> Iterator[dict[str, Any]]:
        assert world.organisms
        listed = as_listed(world.organisms)
        known = with_rungs(listed, [*listed.rivals(), *invaders_of(world)])
        taken = [rival.label for rival in known]
        for n, specimen in enumerate(specimens, 1):
            try:
                if specimen.learner:
                    rival = learner_of(specimen, known)
                else:
                    label = learner_to_place(Place(specimen=specimen), world.organisms, [])
                    rungs = [each for each in known if each.label == label]
                    rival = rungs[min(Place(specimen=specimen).heritage.mind, len(rungs)) - 1]
            except ValueError as error:
                raise InputError(str(error)) from None
            taken.append(label := unused_label(specimen.name[:90], taken))
            learner = rival.model_dump() | {"label": label}
            place = {"specimen": specimen, "n": self.n, "learner": learner, "band": self.band}
            yield {"name": RELEASE.format(n), "at": world.start.step, "place": place}


def _branch_of(layout: Layout, run: str | None, at: int | None) -> dict[str, Any]:
    """Every replicate begins in the one world, and goes on with a seed of its own."""
    from alife.past.checkpoints import checkpoint_at  # which loads the kernels
    from alife.past.replay import Past

    past = Past(layout, run)
    step = past.checked(past.last_step if at is None else at)
    return {"start": {"from": str(checkpoint_at(past, step))}, "steps": step + 1}


def _knocked_out(specimen: Specimen, world: Scenario) -> list[Specimen]:
    """Return a mutant for each rule, with the body that it would have had without that rule."""
    rules, mutants = (specimen.genome or "").splitlines(), []
    if len(rules) > MAX_KNOCK_OUTS:
        raise InputError(f"--knock-outs takes a genome of up to {MAX_KNOCK_OUTS} rules.")
    regrowth = Regrowth(specimen, world)
    for n in range(len(rules)):
        mutant = regrowth.with_genome(rules[:n] + rules[n + 1 :])
        mutants.append(mutant.changed(name=f"without rule {n + 1}"))
    bits = body_rule_bits(specimen.body_rule) if specimen.body_rule else 0
    for bit in (each for each in range(N_RULE_BITS) if bits >> each & 1):
        name, rule = f"without {'BS'[bit // S0]}{bit % S0}", body_rule_text(bits ^ 1 << bit)
        mutants.append(specimen.changed(name=name, note=note_of_edit(specimen), body_rule=rule))
    if not mutants:
        raise InputError(f"{specimen.name} has no rule to knock out, in a genome or a body rule.")
    return mutants
