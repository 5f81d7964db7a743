"""Build the scenario of an assay, in which equal numbers of some specimens compete.

Each specimen gets a label of its own. An assay is refused if the specimens could change, meet
outsiders, or lack room.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from alife.errors import InputError
from alife.organisms.roles.declarations import RoleDeclarations
from alife.organisms.traits.body_rule import body_rule_bits, body_rule_text
from alife.organisms.traits.listed import TRAITS
from alife.scenario.design.sweep import variants
from alife.scenario.keys.code import unused_label
from alife.scenario.keys.events import Event, Place, happens_by, steps_of
from alife.scenario.keys.invaders import invaders_of, learner_of, learner_to_place
from alife.scenario.keys.organisms import with_rungs
from alife.scenario.keys.scenario import Scenario
from alife.scenario.keys.specimens import without_shared_keys
from alife.scenario.loading import Source, load_scenario, shipped_names
from alife.scenario.reading.layers import overlay
from alife.scenario.timeline.changes import read_changes, scenario_value_at
from alife.store.layout import FolderLayout
from alife.terms import N_RULE_BITS, S0
from alife.values import KeyPath
from alife.world.specimens.regrowing import Regrowth, note_of_edit
from alife.world.specimens.specimen import Specimen

MAX_SPECIMENS, MAX_KNOCK_OUTS = 16, 200
MAX_LOG_EVERY = 40  # so that a share rests on several rows
CONTROL = "nothing removed"  # the name of the variant in which no rule is knocked out
RELEASE = "assay {}"  # the name of the event that releases each specimen, counted from 1


def _keys_switched_off(world: Scenario) -> Iterator[tuple[KeyPath, Any]]:
    """Yield each scenario key that an assay switches off, with the value that does so.

    These are the keys by which the competing specimens could change or meet outsiders.
    """
    biology = world.organisms
    assert biology
    yield ("organisms", "mutation"), 0
    yield ("organisms", "merging"), False
    if biology.level_mutation is not None:
        yield ("organisms", "level_mutation"), 0
    for trait in TRAITS:
        if hasattr(getattr(biology, trait.key), "mutation"):
            yield ("organisms", trait.key, "mutation"), 0
    if not world.start.from_:  # nobody but the specimens
        yield ("organisms", "arising"), False
        yield ("start", "founders"), 0
        yield ("start", "specimens"), []


def _check_keys_stay_off(world: Scenario) -> None:
    """Refuse an assay if `--set` or an event turns on what it keeps off, such as mutation."""
    paths = [path for path, _ in _keys_switched_off(world)]
    for path in paths:
        if scenario_value_at(world, path):
            raise InputError(
                f"--set gives {'.'.join(map(str, path))}, which an assay keeps off. Leave it out, "
                "or release the specimens by events in a scenario of your own."
            )
    for event in world.events:
        _check_event(event, world, [*paths, ("organisms", "level_mutation")])


def _check_event(event: Event, world: Scenario, off: list[KeyPath]) -> None:
    """Refuse an event that would spoil an assay, a contest between specimens.

    It must not switch on any scenario key in `off`. Nor may it change a listed learner, since the
    specimens have learners of their own and would not be affected.
    """
    if event.name == RELEASE.format(1):
        raise InputError("that run is an assay that has not begun. Choose a later step with --at.")
    advice = 'Take that event out, or all of them with --set "events=[]".'
    for key, (path, value) in read_changes(world, event.set).items():
        for each in off:
            if value and path[: len(each)] == each:
                raise InputError(
                    f"an event at step {event.at:,} sets {'.'.join(map(str, each))}, which an "
                    f"assay keeps off. {advice}"
                )
        if path[:2] == ("organisms", "learners") and not world.start.from_:
            raise InputError(
                f"an event at step {event.at:,} sets {key}, which would miss the specimens, since "
                f"each has a label of its own. Let it set organisms.{path[-1]}. Or: {advice}"
            )


def check_room(assay: Scenario, n_specimens: int) -> None:
    """Refuse an assay unless every copy of every specimen finds room in every run.

    A lack of room would favour the specimen that is released first.
    """
    from alife.world.events import apply_event
    from alife.world.replay import with_checkpoints
    from alife.world.start import begin  # which loads the kernels

    scenario = next(iter(variants(assay))).scenario  # knock-outs all have the same shape
    names = [RELEASE.format(n + 1) for n in range(n_specimens)]
    for seed in range(scenario.seed, scenario.seed + scenario.replicates):
        world = begin(with_checkpoints(scenario), seed)
        for event in scenario.events:
            if world.step not in steps_of(event) or event.before_log:
                continue
            records = apply_event(world, event)
            if event.name in names and event.place and records[0].organisms < event.place.n:
                assert event.place.specimen
                raise InputError(
                    f"with seed {seed} there is room for only {records[0].organisms:,} of the "
                    f"{event.place.n:,} copies of {event.place.specimen.name}. Lower --n, or "
                    "choose a larger --band or world."
                )


class Assay(NamedTuple):
    """An assay is a contest between specimens, which this class turns into a scenario.

    Its fields are the options of `alife assay`.
    """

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
        """Return the scenario that runs this assay, by releasing its specimens to compete.

        With `knock_outs`, each variant sets the one specimen against a mutant that lacks one of its
        rules, and a control sets it against an unchanged copy.
        """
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
        """Return the scenario of an assay's world before the competing specimens are added.

        Mutation and merging are switched off in it.
        """
        source = self._starting_scenario()
        begun = load_scenario(source, self.overrides)
        if begun.organisms is None:
            raise InputError(f"{begun.name} is the bare automaton. Choose another world with --in.")
        if begun.sweep or begun.sample:
            raise InputError(f"{begun.name} has variants. Take one, with --set sweep=false.")
        keys = {".".join(map(str, path)): value for path, value in _keys_switched_off(begun)} | {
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
        _check_keys_stay_off(world)
        for key in ("steps", "replicates"):
            is_given = getattr(self, key) != self._field_defaults[key]
            if is_given and getattr(world, key) != keys[key]:
                raise InputError(f"--{key} and --set {key} disagree. Give only one of them.")
        return world

    def _starting_scenario(self) -> Source:
        """Return the scenario of the world in which an assay is to be held.

        If the user named a run folder, it is a scenario that branches from one of its runs.
        """
        world = self._default_world() if self.world is None else self.world
        is_path = isinstance(world, str | Path) and world not in shipped_names()
        if is_path and FolderLayout(Path(str(world)).expanduser()).is_batch:
            return _branch_of(FolderLayout(Path(str(world)).expanduser()), self.run, self.at)
        if self.at is not None or self.run is not None:
            raise InputError("--at and --run choose from a run folder. Name one with --in.")
        return world

    def _default_world(self) -> Source:
        """Choose the scenario in which to hold an assay, for a user who named none.

        It is `cambrian` if any specimen has glands, and otherwise `eden` if any has a genome. Both
        get the specimens' own roles. Failing that it is `earth`, with their traits switched on.
        """
        if any(each.genome is not None for each in self.specimens):
            tissues: dict[str, Any] = {}
            for each in reversed(self.specimens):
                declared = each.model_dump(include={*RoleDeclarations.model_fields})
                tissues = overlay(tissues, declared)
            world = "cambrian" if "chain" in tissues else "eden"
            return {"extends": world, "organisms": {"tissues": tissues}} if tissues else world
        had = (t.key for t in TRAITS if any(getattr(each, t.name) for each in self.specimens))
        return {"extends": "earth", "organisms": dict.fromkeys(had, True)}

    def _events(self, world: Scenario, specimens: Sequence[Specimen]) -> Iterator[dict[str, Any]]:
        """Yield, for each specimen of an assay, the event that places its copies in the world.

        Each specimen's learner gets a label of its own, by which the logs tell them apart.
        """
        assert world.organisms
        listed = without_shared_keys(world.organisms)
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


def _branch_of(layout: FolderLayout, run: str | None, at: int | None) -> dict[str, Any]:
    """Return a scenario whose replicates all start from one stored step, each with its own seed."""
    from alife.world.replay import (
        Replay,
        checkpoint_at,  # which loads the kernels
    )

    past = Replay(layout, run)
    step = past.checked(past.last_step if at is None else at)
    return {"start": {"from": str(checkpoint_at(past, step))}, "steps": step + 1}


def _knocked_out(specimen: Specimen, world: Scenario) -> list[Specimen]:
    """Return the mutants of a specimen that each lack one genome rule or one body rule digit.

    A mutant that lacks a genome rule gets the body that it would have had without that rule.
    """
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
