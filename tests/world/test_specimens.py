"""Creatures to keep: taking, saving, editing and placing them."""

import pickle
import shutil
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from folders import LEARNER, command, run_here, tiny
from invariants import assert_sound, stock_and_books
from worlds import small, small_tissues

import alife
from alife import Specimen
from alife.scenario.keys.code import LEARNERS
from alife.scenario.keys.events import Event
from alife.scenario.reading.named_files import MAX_BYTES
from alife.web import experiments
from alife.world.checkpoint import capture
from alife.world.events import apply_event

pytestmark = pytest.mark.usefixtures("workdir")

CRAB = """\
name: crab
body: |
  M2 M2 .
  M2 U  S3
  .  L  o
level: 3
genome: |
  any cell with 4-6 own neighbours -> muscle
  plain -> mouth 2
learner: rules
genes: {willingness: 0.25, doubt: 3}
memory:
  subjects: 0 1 2 -1 4 5
"""
NOBODY = {"start.founders": 0, "organisms.arising": False}


@pytest.fixture
def crab():
    Path("crab.yaml").write_text(CRAB)
    return Specimen.load("crab.yaml")


def empty(keys=None):
    return alife.World(small_tissues(NOBODY | (keys or {})))


def shape_of(organism):
    """Each cell's role by its place, for one that lies over no edge."""
    cells = np.array(organism.cells)
    return dict(zip(map(tuple, (cells - cells.min(axis=0)).tolist()), organism.roles, strict=True))


def memory_of(organism):
    """Less the place that a clan has in its own world's table."""
    memory, row = organism._group.memory, organism._record["memory_row"]
    views = memory.layout.views(memory.rows)
    return {name: view[row].tobytes() for name, view in views.items() if name != "clan"}


@pytest.mark.parametrize("has_tissues", [False, True])
@pytest.mark.parametrize("learner", [*LEARNERS, "mine.py:Mine"])
def test_saved_loaded_and_placed_it_is_the_same(learner, has_tissues):
    Path("mine.py").write_text(LEARNER)
    keys = {"organisms.learners": learner, "organisms.mutation": 0.5, "organisms.mind": True}
    keys |= {"mechanisms": ["mine.py:Drought"], "start.founder_levels": [3, 4]}
    make = (lambda k: alife.World(small_tissues(k))) if has_tissues else small
    keys |= {} if has_tissues else {"organisms.body_rule": {"mutation": 0.9}}
    world = make(keys)
    world.run(12)
    inland = [o for o in world.agents if np.ptp(o.cells, axis=0).max() < 9 and min(o.cells)[0] > 0]
    original = max(inland, key=lambda o: (o.speed > 0, max(o.cells)[0] < 19, o.age))
    original.specimen().save("kept.yaml")
    copy = make(keys | NOBODY).place(Specimen.load("kept.yaml"), at=(3, 3))
    for name in (
        "level",
        "mind_level",
        "body_rule",
        "genome",
        "speed",
        "vision",
        "learner",
        "genes",
    ):
        assert getattr(copy, name) == getattr(original, name), name
    assert shape_of(copy) == shape_of(original) and memory_of(copy) == memory_of(original)
    assert copy.explain() == original.explain()
    unnamed = {"name": "x", "note": ""}
    assert copy.specimen().changed(**unnamed) == original.specimen().changed(**unnamed)
    copy.model.run(3)
    assert_sound(copy.model)


def test_a_setting_that_it_names_may_be_at_its_default():
    specimen = Specimen.load("grazer").changed(settings={"elite": 1})
    assert empty({"organisms.learners": "genetic"}).place(specimen).learner == "genetic"
    other = {"name": "genetic", "settings": {"elite": False}}
    with pytest.raises(alife.InputError, match=r"settings\.elite"):
        empty({"organisms.learners": [other]}).place(specimen, learner="genetic")


def test_its_file_reads_back_and_says_what_was_written(crab):
    crab.save("again.yaml")
    assert Specimen.load(Path("again.yaml")) == crab == pickle.loads(pickle.dumps(crab))
    assert str(crab) == "format: 2\n" + CRAB.replace("doubt: 3", "doubt: 3.0")
    placed = empty().place(crab, at=(5, 40))
    assert placed.cells[:3] == [(5, 40), (5, 0), (6, 40)] and placed.genes["doubt"] == 3
    assert placed.roles == ["mouth"] * 3 + ["muscle", "shell", "leaf", "plain"]
    assert placed.specimen().body == crab.body


@pytest.mark.parametrize(
    "saved",
    [
        CRAB.replace("\n", "\r\n").encode("utf-8-sig"),
        CRAB.encode("utf-16"),
        CRAB.replace("\n", "  \n").replace("level", "Level").encode(),
        CRAB.replace("M2 U  S3", "m2us3").replace("0 1 2 -1 4 5", "[0, 1, 2, -1, 4, 5]").encode(),
        CRAB.replace("name: crab", "# my crab").encode(),
    ],
)
def test_a_file_as_people_save_it(crab, saved):
    Path("crab.yaml").write_bytes(saved)
    assert Specimen.load("crab.yaml") == crab


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("U ", "X ", r'yaml:2: body: "X" is no cell'),
        ("U ", "U2", "muscle has no kinds"),
        ("L  o", ".  . . o", "cell 5 of line 3 does not hang together"),
        ("L  o", "o" * 60, "at most 64 cells"),
        ("plain -> mouth 2", "plain -> moth", r"yaml:9: genome: .*Did you mean"),
        ("level: 3", "levle: 3", 'Did you mean "level"'),
        ("level: 3", "format: 3\nwings: 2", "Upgrade alife"),
        ("learner: rules", "learner: os:system", "names no code"),
        ("learner: rules", "learner: trap.py:Trap", "names no code"),
        ("0 1 2", "0,5 1 2", "decimal comma"),
        ("body", "steps", "is no specimen"),
        ("level: 3", "#" * MAX_BYTES, "over the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_is_refused(old, new, complaint):
    Path("trap.py").write_text("open('sprung', 'w')")
    Path("crab.yaml").write_text(CRAB.replace(old, new))
    for read in (Specimen.load, lambda name: small_tissues({"start.specimens": name})):
        with pytest.raises(alife.InputError, match=complaint):
            read("crab.yaml")
    assert not Path("sprung").exists()


def in_a_file_and_in_a_scenario(body):
    """Return two ways to read a specimen whose `body` is written like this."""
    Path("one.yaml").write_text(f"body: {body}\nlevel: 2")
    inline = f"body: {body}".replace("\n", "\n      ")
    Path("world.yaml").write_text(f"start:\n  founders: 1\n  specimens:\n    - {inline}")
    return (
        lambda: Specimen.load("one.yaml"),
        lambda: alife.load_scenario("world.yaml").start.specimens[0],
    )


@pytest.mark.parametrize("layout", [">\n  {}", ">-\n  {}", "\n  {}", "{}", "'{}'", '"{}"', "[{}]"])
def test_rows_that_yaml_would_join_are_refused(layout):
    for read in in_a_file_and_in_a_scenario(layout.format("oo\n  oo")):
        with pytest.raises(alife.InputError, match=r"Write `body: \|`"):
            read()


@pytest.mark.parametrize(
    ("written", "body"),
    [
        ("o o o", "o o o"),
        (">\n  o o o\n# a row", "o o o"),
        ("|  # two rows\n  oo\n  oo\n", "o o\no o"),
        ("'oo\n\n  oo\n\n  '", "o o\no o"),
        ("[oo,\n  oo]", "o o\no o"),
    ],
)
def test_rows_that_stay_apart_are_read(written, body):
    assert [read().body for read in in_a_file_and_in_a_scenario(written)] == [body, body]


@pytest.mark.parametrize(
    ("changes", "laws", "complaint"),
    [
        ({}, {"organisms.tissues": False}, "genome: there are no genomes here"),
        ({"genome": None}, {"organisms.tissues": False}, "cells have no roles here"),
        ({}, {"organisms.max_level": 2}, "above organisms.max_level"),
        ({"body_rule": "B2/S2"}, {}, "no body rules here"),
        ({"mind_level": 5}, {}, "one ladder"),
        ({"learner": "Mine"}, {}, "neither built in nor in this world"),
        ({"learner": None}, {}, "Say which"),
        ({"learner": "bayes"}, {}, "genes.doubt: it would have no such gene"),
        ({"genes": {"willingness": 2}}, {}, "from 0 to 1"),
        ({"settings": {"doubt": 1}}, {"organisms.learners": "greedy"}, "move it to the"),
        ({"memory": {"subject": 1}}, {}, 'Did you mean "subjects"'),
        ({"memory": {"subjects": "0 1 2 3 4 13"}}, {}, "from -1 to 12"),
        ({"memory": {"subjects": "0 1 2 3 4 0.5"}}, {}, "must fit the type int32"),
        ({"memory": {"n_moves": "1e99"}}, {}, "must fit the type float32"),
        ({"memory": {"n_moves": "nan"}}, {}, "NaN"),
        ({"memory": {"usual_view": "0 " * 13}}, {"organisms.food": True}, "13 numbers, and here"),
        ({"shared": {"laws": 1}}, {}, "nothing of this name"),
        ({"learner": "clan", "genes": {}, "memory": {"clan": 512}}, {}, "nothing of this name"),
        ({"mechanisms": {"plague": {"sick": 1}}}, {}, "this world has no such mechanism"),
    ],
)
def test_what_does_not_fit_is_named_and_nothing_changes(crab, changes, laws, complaint):
    world, specimen = empty(laws), crab.changed(**changes)
    before = {name: array.tobytes() for name, array in capture(world._simulation)[1].items()}
    with pytest.raises(alife.InputError, match=complaint):
        world.place(specimen)
    assert before == {name: a.tobytes() for name, a in capture(world._simulation)[1].items()}
    with pytest.raises(alife.InputError, match=complaint):
        event = {"at": 40, "place": {"specimen": specimen}}
        run_here("out", small_tissues(NOBODY | laws | {"events": [event]}))
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"level": 5}, "the specimen says this"),
        ({"level": 1}, "the specimen says this"),
        ({"Level": 1}, "write this argument as `level`"),
        ({"N": 4}, "is for an event"),
        ({"genome": ""}, "the specimen says this"),
        ({"learner": "greedy"}, 'its learner is "rules"'),
        ({"at": (18, 3)}, "over the field's edge"),
        ({"at": (4, 4)}, "part of another organism"),
    ],
)
def test_an_argument_that_does_not_fit(crab, options, complaint):
    world = empty()
    world.place(crab, at=(3, 3))
    with pytest.raises(alife.InputError, match=complaint):
        world.place(crab, **options)


SHARING = {"organisms.learners": "process", "start.founder_levels": [3]}


def two_of_one_label(keys=SHARING):
    """Return a world, a specimen of it from a step ago, and one from now."""
    world = small(keys)
    world.run(5)
    earlier = next(iter(world.agents)).specimen()
    world.run(1)
    later = next(iter(world.agents)).specimen()
    assert earlier.shared != later.shared
    return world, earlier, later


def test_a_placed_specimen_and_the_living_both_keep_what_they_share():
    world, earlier, later = two_of_one_label()
    native = next(iter(world.agents))
    placed = [world.place(each) for each in (earlier, earlier, later)]
    assert [each.learner for each in placed] == ["process#2", "process#2", "process"]
    assert placed[0].specimen().shared == earlier.shared
    assert native.specimen().shared == later.shared
    with pytest.raises(alife.InputError, match="would lose its `shared`"):
        world.place(earlier, learner="process")
    guest = world.place(earlier, learner={"name": "process", "label": "guest"})
    assert guest.specimen().shared == earlier.shared
    world.run(2)
    world.save("world.npz")
    assert alife.World.load("world.npz").place(earlier).learner == "process#3"
    for each in list(world.agents):
        each.remove()
    assert world.place(earlier).learner == "process"


def test_the_new_label_of_a_frozen_learner_is_frozen():
    _, earlier, _ = two_of_one_label()
    world = small(SHARING | {"organisms.learners": [{"name": "process", "learning": False}]})
    placed = world.place(earlier)
    world.run(2)
    assert placed.learner == "process#2" and placed.specimen().shared == earlier.shared


def test_founders_and_events_never_lose_what_a_specimen_shares():
    _, earlier, later = two_of_one_label()
    with pytest.raises(alife.InputError, match="would lose its `shared`"):
        small({"start.specimens": [earlier, later], "start.founder_levels": 1})
    world = small(SHARING | {"events": [{"at": 2, "place": {"specimen": earlier}}]})
    with pytest.raises(alife.InputError, match="would lose its `shared`"):
        world.run(3)


def test_a_batch_that_would_lose_it_is_refused_before_it_runs():
    _, earlier, later = two_of_one_label()
    guest = {"specimen": earlier, "learner": {"name": "process", "label": "guest"}}
    first, keys = {"at": 2, "place": guest}, SHARING | {"steps": 9}
    for more in (
        {"events": [{"at": 8, "place": {"specimen": earlier}}]},
        {"events": [first, first | {"at": 8}]},
        {"events": [first | {"every": 3}]},
        {"start.specimens": [earlier, later], "start.founder_levels": 1},
    ):
        with pytest.raises(alife.InputError, match="would lose its `shared`"):
            run_here("out", alife.load_scenario(small(keys).config, more))
        assert not Path("out").exists()
    anew = {"at": 5, "kill": {"share": 1}, "place": {"specimen": later}}
    fine = {"events": [first, first, anew], "organisms.arising": False}
    events = run_here("out", small(keys | fine).config).events
    assert events.query("action == 'place'")["detail"].tolist() == ["placed 1"] * 3


def test_a_release_on_the_page_keeps_it():
    world, earlier, _ = two_of_one_label()
    action = experiments.release(world._simulation, earlier, "2", None)
    apply_event(world._simulation, Event(at=world.steps, **action))
    placed = max(world.agents, key=lambda each: each.unique_id)
    assert (placed.learner, placed.specimen().shared) == ("process#2", earlier.shared)


def test_a_run_keeps_its_specimens_when_their_files_are_gone(crab):
    crab.changed(name="prawn", level=2, learner="greedy", genes={}, memory={}).save("prawn.yaml")
    event = {"at": 12, "place": {"specimen": "crab.yaml", "n": 4, "band": "south"}}
    keys = {"start": {"specimens": ["crab.yaml", "prawn.yaml"], "founders": 7, "founder_levels": 1}}
    scenario = small_tissues(keys | {"events": [event], "organisms.lifespan": 9, "steps": 11})
    first = alife.World(scenario)
    assert first.agents.get("level") == [3, 3, 3, 2, 2, 2]
    assert stock_and_books(first)[0] == pytest.approx(stock_and_books(first)[1])
    whole = run_here("whole", alife.load_scenario(scenario, {"steps": 20}))
    run_here("out", scenario)
    for name in ("crab.yaml", "prawn.yaml"):
        Path(name).unlink()
    shutil.move("out", "moved")
    command("run moved --steps 20 --no-figures")
    results = alife.load("moved")
    assert results.bands.equals(whole.bands) and results.events["detail"].tolist() == ["placed 4"]
    assert results.lives.query("origin == 'founded'")["born"].tolist() == [0] * 6
    assert set(results.lives.query("origin == 'placed'")["genome"]) == {crab.genome}
    forked = results.world(11).fork()
    forked.run_model()
    assert np.array_equal(forked.owners, whole.field().owners)


def test_a_sweep_over_specimens_goes_by_their_names(crab):
    crab.changed(name="bare", genes={}, memory={}).save("bare.yaml")
    keys = {"events": [{"at": 0, "place": {"specimen": "crab.yaml"}}], "steps": 1}
    keys["sweep"] = {"events.0.place.specimen": ["crab.yaml", "bare.yaml"]}
    results = run_here("out", small_tissues(NOBODY | keys))
    assert results.runs["events.0.place.specimen"].tolist() == ["crab", "bare"]
    assert results.lives.query("id == 1")["gene_willingness"].tolist() == pytest.approx([0.25, 0.2])


def test_export(capsys):
    world = run_here("out", small_tissues()).world(30)
    some = list(world.agents)[7]
    command(f"export out specimen --at 30 --id {some.unique_id} --out one.yaml")
    assert Specimen.load("one.yaml") == some.specimen().changed(name="one")
    command(f"export out specimen --at 30 --species {some.species.upper()} --out one.yaml")
    assert f"a {some.species}," in Specimen.load("one.yaml").note
    Path("mine.yaml").write_text("steps: 5")
    run_here("plain", tiny())
    for line, complaint in [
        ("out specimen --id 1000000", "is not alive at step 45"),
        ("out specimen --species Nobody", "Choose from"),
        ("plain specimen --species Nobody", "has no species"),
        ("out specimen --out mine.yaml", "is no specimen"),
        ("out specimen --globe", "only with `film`"),
    ]:
        command(f"export {line}", code=2)
        assert complaint in capsys.readouterr().err
    command("export plain specimen")
    assert capsys.readouterr().out.startswith("format: 2\nname: organism")


def test_export_prefers_a_species_that_has_evolved_to_a_more_abundant_root():
    results = run_here("out", small_tissues({"start.founder_levels": 1, "steps": 22}))
    command("export out specimen --out one.yaml")
    cells = Counter(each.species for each in results.world().agents for _ in each.cells)
    roots = {*results.types.query("parent.isna()")["species"]}
    (main, _), *others = cells.most_common()
    assert main in roots
    evolved = next(name for name, _ in others if name not in roots)
    assert f"a {evolved}," in Specimen.load("one.yaml").note


def test_its_picture_keeps_a_name_as_text(crab):
    picture = ElementTree.fromstring(crab.changed(name="<script>&\x01")._repr_svg_())
    assert next(each.text for each in picture if each.text) == "<script>&"
    assert sum(each.tag.endswith("polygon") for each in picture) == 7


def test_the_weights_of_master_are_listed_with_no_padding():
    """They go by feature, by test, by product and by surroundings, as saved specimens have them."""
    weights = {"weights": " ".join(map(str, range(13 * 16)))}
    specimen = Specimen.load("grazer").changed(learner="master", genes={}, memory=weights)
    placed = empty({"organisms.learners": "master"}).place(specimen)
    rows = placed._group.memory.rows["weights"][placed._record["memory_row"]]
    assert (rows[1, 0], rows[15, 12], rows[0, 13]) == (13, 207, 0)


@pytest.mark.parametrize("other", [["effort", "light"], ["light"], []])
def test_what_it_learned_of_one_sense_is_never_taken_for_another(other):
    def world(senses):
        return alife.World(tiny({"organisms.learners": "bayes", "organisms.senses": senses}))

    own = world(["light", "effort"])
    own.run(3)
    next(iter(own.agents)).specimen().save("kept.yaml")
    kept = Specimen.load("kept.yaml")
    assert own.place(kept).specimen().memory == kept.memory
    with pytest.raises(alife.InputError, match=r"learned with \[light, effort\]"):
        world(other).place(kept)
    assert world(other).place(kept.changed(memory={}, shared={})).alive
