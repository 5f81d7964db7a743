"""Whatever happens to a folder's files, readers tell the truth or refuse, and `alife run` mends."""

import itertools
import json
import random
import re
import shlex
import shutil
import zipfile
from contextlib import chdir, contextmanager, nullcontext
from functools import cache
from pathlib import Path
from unittest import mock

import pandas as pd
import pyarrow.parquet as pq
import pytest
from folders import PLAIN_TABLES, TINY, assert_same_tables, command, contents, run_here
from stepping import in_place_of_advance

import alife
from alife.cli.app import app
from alife.logs.tables import LOG_TABLES, TABLES
from alife.store import files, lock
from alife.store.files import DamageError
from alife.world.simulation import Simulation

pytestmark = pytest.mark.usefixtures("workdir", "no_fsync")

STUDY = TINY | {
    "start": TINY["start"] | {"pattern": "seed.rle"},
    "organisms": TINY["organisms"] | {"learners": ["greedy", "random"]},
    "events": [{"at": 7, "set": {"world.noise": 2}}],
    "steps": 14,
    "checkpoint": {"every": 5},
    "replicates": 2,
}
RUN = "tiny-r1"
WRITERS = {"plot out map": "a.png", "report out": "a.html", "export out lives": "a.csv"}
COMMANDS = [
    "compare out --no-figures",
    "plot out",
    "report out",
    "export out bands",
    f"export out phylogeny --run {RUN}",
    "export out film --out film.gif",
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """`whole` is a finished batch. `other` has files of the same names, from another world."""
    home = tmp_path_factory.mktemp("harm")
    for name, pattern in (("whole", "8o$2o2b4o!"), ("other", "3o$o2b5o!")):
        (home / "seed.rle").write_text(f"x = 8, y = 2\n{pattern}\n")
        (home / "study.yaml").write_text(json.dumps(STUDY | {"seed": 1 + (name == "other")}))
        run_here(home / name, home / "study.yaml")
    return home


@pytest.fixture
def out(home, workdir):
    return shutil.copytree(home / "whole", Path("out"))


def harm(how, path, home, chance):
    content, name = path.read_bytes(), path.relative_to("out").as_posix()
    at = chance.randrange(1, len(content))
    if how == "delete":
        path.unlink()
    elif how == "empty":
        path.write_bytes(b"")
    elif how == "truncate":
        path.write_bytes(content[:at])
    elif how == "zero its end":
        path.write_bytes(content[:at].ljust(len(content), b"\0"))
    elif how == "another batch's" or "tiny-r" not in name:
        namesakes = sorted(home.glob(f"other/{name.split('/')[0]}/**/{path.name}"))
        shutil.copy(namesakes[0] if namesakes else home / "other/batch.json", path)
    else:
        other_run = "tiny-r0" if RUN in name else RUN
        like_it = home.glob(f"whole/{name.split('/')[0]}/**/*{path.suffix}")
        shutil.copy(chance.choice(sorted(p for p in like_it if other_run in str(p))), path)


HARMS = ["delete", "empty", "truncate", "zero its end", "another batch's", "another run's"]


def readings(folder):
    """Ways to read a folder, by name."""
    opened = cache(lambda: alife.load(folder))
    found = {table: lambda table=table: opened()[table] for table in TABLES}
    found["compare"] = lambda: alife.compare(opened())
    found["one run"] = lambda: alife.load(folder, RUN, slice(8, None), "organisms").levels
    for run in ("tiny-r0", RUN):
        found[f"field {run}"] = lambda run=run: pd.DataFrame(opened().field(run).owners)
    return found


def output_of(line, path):
    """What a command writes, with each figure's numbers in place of its pixels, to save time."""

    def numbers_in(figure, *_):
        lines = [each.get_xydata() for axes in figure.axes for each in axes.lines]
        images = [each.get_array() for axes in figure.axes for each in axes.images]
        return b"".join(each.tobytes() for each in (*lines, *images))

    with (
        mock.patch("alife.figures.drawing.canvas.as_bytes", numbers_in),
        mock.patch("alife.figures.report._as_png", numbers_in),
    ):
        app(shlex.split(f"{line} --out {path}"), standalone_mode=False)
    return Path(path).read_bytes()


@pytest.fixture(scope="module")
def truth(home):
    with chdir(shutil.copytree(home / "whole", home / "truth/out").parent):
        outputs = {line: output_of(line, path) for line, path in WRITERS.items()}
        return outputs | {name: read() for name, read in readings("out").items()}


@contextmanager
def unless_refused_for(path):
    try:
        yield
    except DamageError as refusal:
        assert path.name in str(refusal) and str(refusal).endswith("alife run out/")


def any_file(chance):
    """Each kind is as likely as any other, however many parts the tables have."""
    kinds = ["batch.json", ".spare/**/*.*", "runs/*", "state/*/*.npz", "state/*/s*.*"]
    pattern = chance.choice([*kinds, *["*/*.0*.parquet"] * 4])
    return chance.choice(sorted(Path("out").glob(pattern)))


@pytest.mark.parametrize("seed", range(12))
def test_a_folder_harmed_at_random(home, out, truth, seed):
    chance = random.Random(seed)
    path = any_file(chance)
    harm(HARMS[seed % len(HARMS)], path, home, chance)
    for name, read in readings(out).items():
        with unless_refused_for(path):
            pd.testing.assert_frame_equal(read(), truth[name], check_exact=True, obj=name)
    for line, written in WRITERS.items() if seed < len(HARMS) else ():  # these are slower
        with unless_refused_for(path):
            assert output_of(line, written) == truth[line]
    run_here(out, "out/")
    assert_same_files(out, home / "whole")
    run = re.search(r"tiny-r\d", path.as_posix())
    kept = [each.as_posix() for each in contents(out / "set-aside")]
    assert all(
        each.endswith(path.name) or (run and f"set-aside/{run[0]}/" in each) for each in kept
    )


def assert_same_files(folder, expected):
    """To the byte, but for the times that statuses and archives hold."""

    def files_in(root):
        paths = [path for path in contents(root) if "set-aside" not in path.parts]
        return {path.relative_to(root): path for path in paths}

    def members(path):
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    ours, theirs = files_in(folder), files_in(expected)
    assert ours.keys() == theirs.keys()
    for name, path in ours.items():
        if name.suffix == ".npz":
            assert members(path) == members(theirs[name])
        elif name.parts[0] != "runs":
            assert path.read_bytes() == theirs[name].read_bytes(), name
    runs = (pd.read_parquet(each / "runs").drop(columns="seconds") for each in (folder, expected))
    pd.testing.assert_frame_equal(*runs)


@pytest.mark.parametrize("table", [each for each in PLAIN_TABLES if each in LOG_TABLES])
def test_each_harm_to_each_part_of_a_table_is_named(home, out, table):
    chance, parts = random.Random(0), sorted(out.glob(f"{table}/{RUN}.*"))
    assert parts
    for part, how in itertools.product(parts, HARMS):
        sound = part.read_bytes()
        harm(how, part, home, chance)
        if part.exists() and part.read_bytes() == sound:  # both batches have the same events
            continue
        with pytest.raises(DamageError, match=f"table {table}, run {RUN}: .*{part.name}"):
            alife.load(out)[table]
        part.write_bytes(sound)


@pytest.mark.parametrize("line", COMMANDS)
def test_every_command_refuses_a_lost_part_of_any_table(out, capsys, line):
    (out / "events" / f"{RUN}.0000000006.parquet").unlink()
    before = contents(".")
    command(line, code=2)
    said = capsys.readouterr()
    assert f"table events, run {RUN}" in said.err and "alife run out/" in said.err
    assert not said.out and contents(".") == before


@pytest.mark.parametrize("line", COMMANDS[:4])
def test_every_command_refuses_a_part_that_keeps_its_size(home, out, capsys, line):
    for table in ("bands", "learners"):
        harm("zero its end", min(out.glob(f"{table}/{RUN}.*")), home, random.Random(0))
    command(line, code=2)
    assert f"run {RUN}" in capsys.readouterr().err


def test_sound_runs_can_still_be_read_by_name(home, out):
    min(out.glob(f"bands/{RUN}.*")).unlink()
    assert alife.load(out, "tiny-r0").bands.equals(alife.load(home / "whole", "tiny-r0").bands)


def of_the_run(folder):
    """Return the bytes of each of RUN's files, by its name in the folder."""
    found = {path.relative_to(folder): each for path, (each, _) in contents(folder).items()}
    return {n: each for n, each in found.items() if RUN in str(n) and "set-aside" not in n.parts}


def test_only_the_damaged_run_is_set_aside_whole_and_done_again(home, out, jobs, capsys):
    (out / "learners" / f"{RUN}.0000000011.parquet").unlink()
    before, old = contents(out), of_the_run(out)
    command("run out --no-figures")
    assert f"Mended 1 run: {RUN}." in capsys.readouterr().out
    assert jobs == [(RUN, 0), (RUN, 5), (RUN, 10)]
    assert all(RUN in str(path) for path, now in contents(out).items() if before.get(path) != now)
    assert of_the_run(out / "set-aside" / RUN) == old
    assert_same_files(out, home / "whole")

    (out / "runs" / f"{RUN}.parquet").unlink()
    second = of_the_run(out)
    run_here(out, out)
    assert of_the_run(out / "set-aside" / RUN) == old
    assert of_the_run(out / "set-aside" / f"{RUN}.1") == second


def test_a_lost_scenario_is_written_again_without_running(home, out, jobs):
    (out / "state" / RUN / "scenario.yaml").unlink()
    (out / "state" / RUN / "seed.rle").write_text("edited")
    run_here(out, out)
    assert not jobs and (out / "set-aside/state" / RUN / "seed.rle").read_text() == "edited"
    assert_same_files(out, home / "whole")


@pytest.mark.parametrize(
    "lost", [PLAIN_TABLES, ["state", "bands"], ["runs", "state", "batch.json"]]
)
def test_whole_subfolders_are_lost(home, out, lost):
    for name in lost:
        shutil.rmtree(out / name) if name != "batch.json" else (out / name).unlink()
    with pytest.raises(DamageError):
        alife.compare(out)
    with pytest.warns(UserWarning, match="no old rows") if "latitudes" in lost else nullcontext():
        run_here(out, out)
    assert_same_files(out, home / "whole")


def test_a_branch_that_has_lost_its_status(home):
    run_here("whole", {"name": "twig", "steps": 22, "start": {"from": str(home / "whole")}})
    out = shutil.copytree("whole", Path("out"))
    (out / "runs/twig-r1.parquet").unlink()
    run_here(out, out)
    assert_same_files(out, Path("whole"))
    assert [each.name for each in (out / "set-aside").iterdir()] == ["twig-r1"]


def test_a_run_that_was_extended_twice_gives_the_same_numbers_in_other_parts():
    for steps in (7, 13):
        run_here("out", TINY | {"steps": steps})
    min(Path("out/levels").iterdir()).unlink()
    longer = TINY | {"steps": 22}
    assert_same_tables(run_here("out", longer).folder, run_here("whole", longer).folder)


def test_a_status_of_format_1_does_not_switch_the_checksums_off(out):
    path = out / "runs" / f"{RUN}.parquet"
    pq.write_table(pq.read_table(path).replace_schema_metadata(), path)
    with pytest.raises(DamageError, match="different batches"):
        alife.compare(out)


def test_another_batch_s_manifest_is_set_aside(home, out, jobs):
    foreign = shutil.copy(home / "other/batch.json", out / "batch.json").read_bytes()
    run_here(out, out)
    assert (out / "set-aside/batch.json").read_bytes() == foreign and not jobs
    assert_same_files(out, home / "whole")


def test_with_no_manifest_left_the_scenario_mends_it():
    brief = TINY | {"steps": 3}
    run_here("whole", brief)
    out = shutil.copytree("whole", Path("out"))
    shutil.rmtree(out / ".spare")
    (out / "batch.json").unlink()
    with pytest.raises(DamageError, match="alife run SCENARIO --out out"):
        alife.load(out)
    with pytest.raises(alife.InputError, match="different scenario"):
        run_here(out, brief | {"seed": 2})
    assert_same_tables(run_here(out, brief).folder, "whole", ["runs", "bands"])


@pytest.mark.parametrize(
    "name",
    [
        f"bands/{RUN}.0000000011 (conflicted copy).parquet",
        f"bands/{RUN}.0000000003.parquet",
        "bands/tiny-r7.0000000000.parquet",
        "runs/tiny-r7.parquet",
    ],
)
def test_a_stray_file_is_set_aside(home, out, jobs, name):
    stray = shutil.copy(min(out.glob("bands/*")), out / name).read_bytes()
    with pytest.raises(DamageError, match=re.escape(name)):
        alife.compare(out)
    run_here(out, out)
    assert (out / "set-aside" / name).read_bytes() == stray and not jobs
    assert_same_files(out, home / "whole")


def compute_differently(monkeypatch):
    def advance(world, advance=Simulation.advance):
        advance(world)
        world.population.table["energy"] *= 1 + 1e-6 * (world.step > 10)

    in_place_of_advance(monkeypatch, advance)


@pytest.mark.parametrize("lost", [f"bands/{RUN}.0000000011.parquet", f"runs/{RUN}.parquet"])
def test_other_numbers_are_told_once_and_the_old_files_kept(out, capsys, monkeypatch, lost):
    (out / lost).unlink()
    old = of_the_run(out)
    compute_differently(monkeypatch)
    command("run out", code=1)
    said = capsys.readouterr()
    assert "gave other numbers" in said.err and "Mended" not in said.out
    assert f"{RUN}: its old files are in {out / 'set-aside' / RUN}" in said.err
    assert of_the_run(out / "set-aside" / RUN) == old
    assert alife.load(out).runs["status"].tolist() == ["finished"] * 2
    command("run out --no-figures")


@pytest.mark.parametrize("n_moves", [0, 1, 5, 25, 50, 60, 90])
def test_a_batch_that_is_killed_while_it_mends_loses_nothing_and_still_compares(
    out, monkeypatch, n_moves
):
    def move(source, target, moves=itertools.count()):  # noqa: B008
        if next(moves) == n_moves:
            raise KeyboardInterrupt
        files.move(source, target)

    min(out.glob(f"levels/{RUN}.*")).unlink()
    old = of_the_run(out)
    compute_differently(monkeypatch)
    monkeypatch.setattr(lock, "move", move)
    with pytest.raises(KeyboardInterrupt):
        run_here(out, out)
    with pytest.raises(alife.AlifeError, match="gave other numbers"):
        run_here(out, out)
    assert of_the_run(out / "set-aside" / RUN) == old


def test_a_file_that_changes_after_loading(home, out):
    results = alife.load(out)
    assert len(results.bands)
    harm("another run's", min(out.glob("levels/*")), home, random.Random(0))
    with pytest.raises(DamageError, match="table levels"):
        results["levels"]
