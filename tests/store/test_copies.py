"""A folder that is copied, read, deleted or replaced while its batch runs."""

import errno
import os
import random
import shutil
from collections import namedtuple
from pathlib import Path

import pytest
from folders import TINY, assert_same_tables, command, contents, run_here, tiny

import alife
from alife.store import files as disk
from alife.store import lock
from alife.store.files import DamageError

pytestmark = pytest.mark.usefixtures("workdir", "no_fsync")

SHORT, LONG = (tiny({"steps": n, "events": [], "mechanisms": []}) for n in (7, 14))
TABLES = ("runs", "bands", "lives")


History = namedtuple("History", "folder short long states")  # the two are `bands`


def before_each_move(monkeypatch, action):
    """Every change to a run folder is a move. This is called after the last check before it."""

    def move(source, target):
        action(target)
        disk.move(source, target)

    monkeypatch.setattr(lock, "move", move)


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """The files of a folder after each change, while it is run and then extended."""
    folder, states = tmp_path_factory.mktemp("live") / "out", []

    def look(_=None):
        found = {path.relative_to(folder): each[0] for path, each in contents(folder).items()}
        states.append({name: each for name, each in found.items() if name.suffix != ".draft"})

    with pytest.MonkeyPatch.context() as patch:
        before_each_move(patch, look)
        short = run_here(folder, SHORT).bands
        long = run_here(folder, LONG).bands
    look()
    return History(folder, short, long, [each for each in states if Path("batch.json") in each])


def lay_out(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def assert_whole_up_to_a_checkpoint(copy, history):
    results, short, bands = alife.load(copy), history.short, history.long
    status, step = results.runs.loc[0, ["status", "steps"]]
    expected = bands[bands["step"] <= (-1 if status == "waiting" else step)]
    if len(results.bands) or len(expected):
        assert results.bands.equals(expected) or (step == 7 and results.bands.equals(short))


def test_at_every_moment_the_folder_is_whole_up_to_a_checkpoint(history):
    for index, state in enumerate(history.states):
        assert_whole_up_to_a_checkpoint(lay_out(state, Path(f"copy{index}")), history)


@pytest.mark.filterwarnings("ignore:a damaged run was made again")
@pytest.mark.parametrize("seed", range(6))
def test_a_slow_copy_is_whole_or_refused_and_goes_on_to_the_same_tables(history, seed):
    """Each file is taken at a moment of its own."""
    chance, states = random.Random(seed), history.states
    first = chance.randrange(len(states) - 1)
    moments = states[first : first + chance.choice([10, 30, 100])]
    taken = {name: chance.choice(moments).get(name) for name in sorted(set().union(*moments))}
    copy = lay_out({name: each for name, each in taken.items() if each}, Path("copy"))
    try:
        assert_whole_up_to_a_checkpoint(copy, history)
    except DamageError as refusal:
        assert "alife run copy/" in str(refusal)
    assert_same_tables(run_here(copy, LONG).folder, history.folder, TABLES)


@pytest.mark.posix
@pytest.mark.parametrize(
    ("at", "is_kept"),
    [("batch.json", False), ("bands", True), ("checkpoint.npz", False), ("figures", False)],
)
def test_a_batch_whose_folder_is_replaced_writes_nothing_there(monkeypatch, capsys, at, is_kept):
    left = {}

    def replace_folder(target):
        if at in target.parts and not left:
            left["started"] = True
            Path("out").rename("kept") if is_kept else shutil.rmtree("out")
            run_here("out", tiny({"steps": 1, "seed": 2}))
            Path("out/state/tiny-r0/.checkpoint.npz.next").write_text("the second batch's")
            left.update(contents=contents("out"), names=set(Path("out").rglob("*")))

    Path("tiny.yaml").write_text(SHORT.model_dump_json())
    before_each_move(monkeypatch, replace_folder)
    command("run tiny.yaml --out out", code=1)
    assert "out is not the folder that this batch began in" in capsys.readouterr().err
    assert contents("out") == left["contents"] and set(Path("out").rglob("*")) == left["names"]
    if is_kept:
        assert run_here("kept", SHORT).runs["status"].item() == "finished"


@pytest.mark.posix
def test_a_batch_whose_folder_is_deleted_does_not_make_it_again(monkeypatch):
    before_each_move(monkeypatch, lambda target: "lives" in target.parts and shutil.rmtree("out"))
    with pytest.raises(alife.AlifeError, match="deleted, moved or taken over"):
        run_here("out", TINY)
    assert not Path("out").exists()


def sharing_violation(path):
    """What Windows raises for a file that is open elsewhere."""
    return PermissionError(errno.EACCES, "Access is denied", os.fspath(path))


def test_a_batch_waits_for_a_reader_on_windows(history, monkeypatch):
    denied = []

    def replace(source, target, replace=Path.replace):
        if (target.exists() or source.suffix == ".parquet") and source not in denied[-1:]:
            denied.append(source)
            raise sharing_violation(target)
        return replace(source, target)

    run_here("out", SHORT)
    monkeypatch.setattr(Path, "replace", replace)
    assert_same_tables(run_here("out", LONG).folder, history.folder, TABLES)
    assert {".parquet", ".draft", ".next"} == {path.suffix for path in denied}


def test_a_reader_that_never_lets_go_stops_the_batch_and_harms_nothing(history, monkeypatch):
    def replace(source, target, replace=Path.replace):
        if target.name == "checkpoint.npz":
            raise sharing_violation(target)
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        patch.setattr(disk, "SECONDS_FOR_A_READER", 0.05)
        with pytest.raises(alife.AlifeError, match=r"checkpoint.npz.*Close any program"):
            run_here("out", LONG)
    assert_whole_up_to_a_checkpoint("out", history)
    assert_same_tables(run_here("out", LONG).folder, history.folder, TABLES)


def test_a_reader_waits_for_a_file_that_is_being_replaced_on_windows(history, monkeypatch):
    expected, denied = alife.load(history.folder).bands, []

    def read_bytes(path, read_bytes=Path.read_bytes):
        if denied.count(path) < 2:
            denied.append(path)
            raise sharing_violation(path)
        return read_bytes(path)

    monkeypatch.setattr(Path, "read_bytes", read_bytes)
    monkeypatch.setattr(disk, "SECONDS_FOR_A_WRITER", 60)
    assert alife.load(history.folder).bands.equals(expected) and denied
