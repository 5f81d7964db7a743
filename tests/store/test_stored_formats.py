"""What each released format version wrote must always open. The fixtures are never remade."""

import shutil
from pathlib import Path

import pytest
from folders import OF_FORMAT_1, OF_SPECIES, command, contents, run_here
from invariants import assert_sound, stock_and_books

import alife
from alife.scenario.keys.code import LADDER
from alife.scenario.keys.scenario import DESIGN_KEYS
from alife.scenario.reading.messages import validate_keys
from alife.settings import LEARNER_SETTINGS
from alife.store import formats
from alife.store.formats import FORMAT_VERSION
from alife.store.layout import read_manifest

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def stored(request, tmp_path):
    return shutil.copytree(FIXTURES / f"format-{request.param}", tmp_path / "stored")


def of_format(version):
    return pytest.mark.parametrize("stored", [version], indirect=True)


def test_a_run_folder_opens_whole(stored):
    results = alife.load(stored / "run")
    assert all(len(results[table]) for table in OF_FORMAT_1)
    assert results.runs[["status", "steps"]].to_numpy().tolist() == [["finished", 25]]
    assert results.bands["step"].unique().tolist() == [0, 10, 20, 25]
    survivors = results.lives[results.lives["died"].isna()]
    assert set(survivors["id"]) == set(results.field().owners.flat) - {-1}


@of_format(FORMAT_VERSION)
def test_a_run_can_be_extended(stored):
    before = alife.load(stored / "run").bands.query("step <= 20")
    scenario = alife.load_scenario(stored / "run/state/tiny-r0/scenario.yaml", {"steps": 30})
    bands = alife.load(alife.run(scenario, out=stored / "run", progress=False)).bands
    assert bands["step"].unique().tolist() == [0, 10, 20, 30]
    assert bands.query("step <= 20").equals(before)


def test_a_checkpoint_opens_with_what_its_learners_knew(stored):
    world = alife.World.load(stored / "world.npz")
    assert set(world.agents.get("learner")) == set(LADDER)
    explained = (stored / "explained.txt").read_text("utf-8")
    assert "\n".join(organism.explain() for organism in world.agents) == explained
    world.run(10)
    assert_sound(world)
    stock, books = stock_and_books(world)
    assert stock == pytest.approx(books)


@of_format(1)
def test_old_rows_get_zeros_in_the_columns_added_since(stored):
    bands = alife.load(stored / "run").bands
    added = bands[["births_placed", "deaths_killed", "in_fed", "out_charged"]]
    assert [each.name for each in added.dtypes] == ["int64", "int64", "float64", "float64"]
    assert (added == 0).all(axis=None)


@pytest.mark.parametrize(("stored", "n_bins"), [(1, 4), (2, 30), (3, 30)], indirect=["stored"])
def test_an_old_folder_keeps_its_bins_and_has_nulls_for_where_organisms_were(stored, n_bins):
    results = alife.load(stored / "run")
    assert results.organisms.loc[:, "latitude":"species"].isna().all(axis=None)
    assert results.tracks.empty and results.crossings.empty
    log = alife.load_scenario(stored / "run/state/tiny-r0/scenario.yaml").log
    assert (log.latitude_bins, log.follow, log.crossings) == (n_bins, 0, False)


@pytest.mark.slow
def test_an_old_folder_is_reported_and_left_as_it_was(stored, workdir):
    before = contents(stored)
    command(f"report {stored / 'run'} --out report.html")
    command(f"compare {stored / 'run'} --no-figures")
    assert "1 finished" in Path("report.html").read_text("utf-8")
    assert contents(stored) == before


def test_migrations_are_applied_in_turn(monkeypatch):
    def appending(letter):
        return formats.Migration(
            header={letter: True},
            checkpoint=lambda arrays: {"path": arrays["path"] + letter},
            manifest=lambda manifest: manifest | {"path": manifest["path"] + letter},
            scenario=lambda scenario: scenario + letter,
        )

    monkeypatch.setattr(formats, "MIGRATIONS", {1: appending("a"), 2: appending("b")})
    monkeypatch.setattr(formats, "FORMAT_VERSION", 3)
    for version, expected in ((1, "ab"), (2, "b"), (3, "")):
        stored = {"kind": "checkpoint", "format": version, "path": "", "scenario": ""}
        stored["variants"] = [{"resolved": ""}]
        header, arrays = formats.migrate_archive(stored, {"path": ""})
        assert arrays["path"] == "".join(sorted(header.keys() & {"a", "b"})) == expected
        manifest = formats.migrate_manifest(stored)
        assert manifest["path"] == manifest["variants"][0]["resolved"] == expected
        assert header["scenario"] == expected


@of_format(1)
def test_old_lives_had_one_ladder_and_no_body_rules(stored):
    lives = alife.load(stored / "run").lives
    assert lives["mind_level"].equals(lives["level"])
    assert lives["body_rule"].isna().all()
    assert (
        alife.load(stored / "run", columns="mind_level").lives["mind_level"].equals(lives["level"])
    )


@pytest.mark.parametrize("stored", range(2, FORMAT_VERSION + 1), indirect=True)
def test_a_changed_world_goes_on_changing(stored):
    results = alife.load(stored / "run")
    assert all(len(results[table]) for table in ("measures", "climate", "events", "genes", "forms"))
    assert results.lives["body_rule"].notna().all()
    world = alife.World.load(stored / "run/state/tiny-r0/checkpoint.npz")
    assert world.config.climate[2].light == 1.0 and "newcomers" in world.agents.get("learner")
    world.run(20)
    assert world.config.climate[2].light == 0.5


@pytest.mark.parametrize("stored", range(3, FORMAT_VERSION + 1), indirect=True)
def test_a_world_with_tissues_opens_whole_and_goes_on(stored):
    results = alife.load(stored / "tissues")
    assert all(len(results[table]) for table in OF_SPECIES)
    world = alife.World.load(stored / "tissues/state/tiny-r0/checkpoint.npz")
    facts = results.lives[results.lives["died"].isna()][["id", "genome", "species"]]
    assert world.agents.get(["unique_id", "genome", "species"]) == facts.to_numpy().tolist()
    roles = results.roles.query("step == 25")
    assert [(world.roles == role).sum() for role in roles["role"]] == roles["body_cells"].tolist()
    assert roles["body_cells"].all() and results.types["parent"].count()

    branch = run_here(stored / "on", {"start": {"from": stored / "tissues"}, "steps": 45})
    world.run(20)
    assert_sound(world)
    assert (branch.field().owners == world.owners).all()


def test_a_migrated_scenario_leaves_nothing_to_today_s_defaults():
    """Any key that the migrations do not write in would change its meaning with its default."""
    manifests = sorted(FIXTURES.glob("format-*/*/batch.json"))
    for entry in (entry for path in manifests for entry in read_manifest(path)["variants"]):
        today = validate_keys(entry["resolved"]).model_dump(mode="json", exclude=DESIGN_KEYS)
        assert entry["resolved"] == today
    assert len(manifests) >= 8


def test_a_stored_world_keeps_its_settings_when_a_default_changes(stored, monkeypatch):
    monkeypatch.setitem(LEARNER_SETTINGS["rules"], "span", alife.Setting(7, 1, 1e9, evolves=False))
    assert alife.load_scenario().organisms.settings["rules"]["span"] == 7
    for scenario in (
        alife.World.load(stored / "world.npz").config,
        alife.load(stored / "run").world().config,
        alife.load_scenario(stored / "run/state/tiny-r0/scenario.yaml"),
    ):
        assert scenario.organisms.settings["rules"]["span"] == 200
