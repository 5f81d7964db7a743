"""Specimens against each other, and against their own knock-outs."""

import json
from pathlib import Path

import pytest
from folders import LEARNER, command, contents, run_here, tiny

import alife
from alife import Specimen
from alife.experiments.assays import Assay
from alife.scenario.design.sweep import variants

pytestmark = pytest.mark.usefixtures("workdir")

# Only its leaves keep it alive in this light, and no cell of it ever fits the first rule.
PLANT = """\
body: |
  L L .
  L L L
  . L L
genome: |
  mouth -> shell
  any cell -> leaf
learner: still
"""
GARDEN = """\
world: {width: 41, height: 20}
climate: [{name: all, rule: B3/S23, spores: 0.2, light: 0.1}]
organisms: {tissues: true, learners: still}
"""
SMALL = "--in garden.yaml --steps 120 --n 6"


@pytest.fixture(autouse=True)
def files(workdir):
    for name, text in {"plant": PLANT, "twin": PLANT, "garden": GARDEN}.items():
        Path(f"{name}.yaml").write_text(text)


def rows_of(line, capsys):
    capsys.readouterr()
    command(f"assay {line} --json")
    return {row["specimen"]: row for row in json.loads(capsys.readouterr().out)}


def test_a_specimen_against_its_copy_comes_out_even(capsys):
    rows = rows_of(f"plant.yaml twin.yaml {SMALL} --replicates 24 --out out", capsys)
    assert rows["twin"]["share_low"] < 0.5 < rows["twin"]["share_high"] < 0.7
    assert rows["plant"]["share"] + rows["twin"]["share"] == pytest.approx(1)
    assert rows["twin"]["corrected_verdict"] == "not established"
    cells = alife.load("out").learners.query("step > 60").groupby(["run", "learner"], observed=True)
    cells = cells["body_cells"].sum().unstack()
    assert rows["twin"]["share"] == pytest.approx((cells["twin"] / cells.sum(axis=1)).mean())


@pytest.mark.slow
def test_knock_outs_tell_a_rule_that_matters_from_one_that_does_not(capsys):
    line = f"plant.yaml --knock-outs {SMALL} --replicates 8 --set log.lives=true"
    rows = rows_of(line, capsys)
    assert {name: row["corrected_verdict"] for name, row in rows.items()} == {
        "nothing removed": "not established",
        "without rule 1": "not established",
        "without rule 2": "lower",
    }
    lost = rows["without rule 2"]
    assert lost["cost"] > 0.8 and lost["change"] == "- any cell -> leaf" and "L" not in lost["body"]
    folder = Path("runs/knock-outs-plant")
    lives = alife.load(folder).lives
    assert lives["genome"].nunique() == 3 and set(lives["level"]) == {1}
    logs = contents(folder / "learners")
    assert rows_of(line, capsys) == rows and contents(folder / "learners") == logs
    command(f"report {folder}")
    assert "The specimens compared" in (folder / "report.html").read_text("utf-8")


def test_knock_outs_meet_the_animal_as_it_is():
    hunter = Specimen.load("hunter")
    met = {
        each.scenario.events[-1].place.specimen.name: [
            event.place.specimen for event in each.scenario.events[-2:]
        ]
        for each in variants(Assay([hunter], knock_outs=True).scenario())
    }
    assert len(met) == 8 and {intact.body for intact, _ in met.values()} == {hunter.body}
    changed = {name: other.body for name, (_, other) in met.items() if other.body != hunter.body}
    # The other rules give this body no role, or have a stand-in.
    assert list(changed) == ["without rule 2", "without rule 4"]
    assert changed["without rule 2"].count("U") > hunter.body.count("U")
    assert "U" not in changed["without rule 4"]
    assert met["nothing removed"][1].note == hunter.note
    assert met["without rule 1"][1].note.startswith("Edited from hunter")


def test_each_digit_of_a_body_rule_in_a_runs_own_past(capsys):
    Path("mine.py").write_text(LEARNER)
    keys = {"organisms.learners": "mine.py:Mine", "events": []}
    trunk = run_here(
        "trunk", tiny(keys | {"organisms.body_rule": {"start": "B23/S12", "mutation": 0}})
    )
    command("export trunk specimen --at 9 --out old.yaml")
    rows = rows_of("old.yaml --knock-outs --in trunk --at 9 --n 2 --steps 4 --replicates 2", capsys)
    assert list(rows)[1:] == ["without B2", "without B3", "without S1", "without S2"]
    first = alife.load("runs/knock-outs-old").bands.query("step == 9").groupby("run", observed=True)
    assert set(first["organisms"].sum()) == {len(trunk.world(9).agents)}


def test_those_that_all_die_out(capsys):
    dark = "--set climate.all.light=0 --set organisms.energy.cell_upkeep=5"
    command(f"assay plant.yaml twin.yaml {SMALL} --replicates 2 {dark}")
    assert "all the specimens had died: 2" in capsys.readouterr().out


def test_runs_of_ones_own_with_too_little_room_are_left_out_and_counted():
    places = [
        {"specimen": "plant.yaml", "n": 200, "learner": {"name": "still", "label": label}}
        for label in ("first", "second")
    ]
    keys = {"steps": 4, "events": [{"at": 0, "place": each} for each in places]}
    figure = run_here("out", alife.load_scenario("garden.yaml", keys)).plot("assay")
    assert figure.numbers[["runs", "runs_crowded"]].to_numpy().tolist() == [[0, 1], [0, 1]]
    assert "not all the copies found room: 1" in figure.get_suptitle()


def test_specimens_learn_and_inherit_as_their_learner_does_in_that_world():
    for name, level in (("small", 3), ("large", 4)):
        Path(f"{name}.yaml").write_text(f"body: [oo., ooo, .oo]\nlevel: {level}\nlearner: bayes")

    def energy(name, organisms, events=()):
        keys = {"world": {"width": 41, "height": 24}, "organisms": organisms, "events": events}
        Path(f"{name}.yaml").write_text(json.dumps(keys))
        sizes = "--n 6 --steps 50 --replicates 1"
        command(f"assay small.yaml large.yaml --in {name}.yaml {sizes} --out {name}")
        return alife.load(name).bands["energy"].tolist()

    off, rivals = {"learning": False, "inherit": False}, {"learners": ["bayes"]}
    frozen = energy("all", rivals | off)
    assert energy("rival", {"learners": [{"name": "bayes"} | off]}) == frozen
    assert energy("event", rivals, [{"at": 0, "set": {"organisms": off}}]) == frozen
    on = {"learners": [{"name": "bayes", "learning": True, "inherit": True}]}
    assert energy("own", on | off) == energy("usual", rivals) != frozen


def test_it_is_extended_and_the_worlds_own_releases_need_not_fit(capsys):
    flood = (
        "events: [{at: 8, place: {specimen: plant.yaml, n: 200, learner: {name: still, label: x}}}]"
    )
    Path("garden.yaml").write_text(GARDEN + flood)
    line = "plant.yaml twin.yaml --in garden.yaml --n 3 --replicates 2"
    for steps in (20, 30):
        rows = rows_of(f"{line} --steps {steps} --out out", capsys)
        assert list(rows) == ["plant", "twin"] and rows["twin"]["runs"] == 2
    command("assay plant.yaml twin.yaml --in out --at 0", code=2)
    assert "an assay that has not begun" in capsys.readouterr().err


def event_of(key, value):
    return f"--set 'events=[{{at: 5, set: {{{key}: {value}}}}}]'"


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("plant.yaml", "add --knock-outs"),
        ("plant.yaml twin.yaml --knock-outs", "takes one specimen"),
        ("plant.yaml twin.yaml --at 3", "Name one with --in"),
        ("plant.yaml twin.yaml --in earth", "no genomes here"),
        ("plant.yaml twin.yaml --in tournament", "has variants"),
        ("plant.yaml twin.yaml --band arctic", 'no band "arctic"'),
        ("plant.yaml twin.yaml --confidence 2", "confidence must be"),
        (f"plant.yaml twin.yaml {event_of('organisms.tissues.mutation', 1)}", "keeps off"),
        (f"plant.yaml twin.yaml {event_of('organisms.merging', True)}", "keeps off"),
        (f"plant.yaml twin.yaml {event_of('organisms.arising', True)}", "keeps off"),
        (f"plant.yaml twin.yaml {event_of('Organisms.Arising.after', 2)}", "keeps off"),
        (f"plant.yaml twin.yaml {event_of('organisms.level_mutation', 0.1)}", "keeps off"),
        ("plant.yaml twin.yaml --set organisms.tissues.mutation=0.2", "keeps off"),
        ("plant.yaml twin.yaml --set organisms.mutation=0.2", "keeps off"),
        ("plant.yaml twin.yaml --set organisms.arising=true", "keeps off"),
        ("plant.yaml twin.yaml --set start.founders=9", "keeps off"),
        (
            "plant.yaml twin.yaml --set organisms.learners=[still] "
            + event_of("organisms.learners.still.learning", False),
            "would miss the specimens",
        ),
        ("plant.yaml twin.yaml --steps 9 --set steps=30", "disagree"),
        ("plant.yaml twin.yaml --seed 9 --set seed=30", "only one of them"),
        ("plant.yaml twin.yaml --in garden.yaml --n 50", "of the 50 copies of twin"),
        ("plant.yaml --knock-outs --in garden.yaml --n 200", "there is room for only"),
        ("plant.yaml garden.yaml", "is no specimen"),
        ("plant.yaml nobody", "no such specimen in the zoo"),
        ("bare.yaml --knock-outs", "no rule to knock out"),
    ],
)
def test_what_makes_no_assay(capsys, line, complaint):
    Specimen.load("plant.yaml").changed(genome="").save("bare.yaml")
    command(f"assay {line}", code=2)
    assert complaint in capsys.readouterr().err and not Path("runs").exists()
