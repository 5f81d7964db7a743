"""A scenario in a zip, as the page gives it and as people pack it again."""

import json
import zipfile
from pathlib import Path

import pytest
from folders import LEARNER, PATTERN, TINY, command

import alife
from alife.errors import InputError
from alife.scenario.reading import zipped
from alife.web.opening import open_source

pytestmark = pytest.mark.usefixtures("workdir")

FILES = {"scenario.yaml": "steps: 7\nstart: {pattern: maps/é.rle}\n", "maps/é.rle": PATTERN}


def pack(files, name="given.zip", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(name, "w", method) as archive:
        for file, content in files.items():
            archive.writestr(file, content)
    return Path(name)


def assert_holds_the_files(path):
    scenario = alife.load_scenario(path)
    assert (scenario.name, scenario.steps) == (path.stem, 7)
    assert Path(scenario.start.pattern).read_text() == PATTERN


@pytest.mark.parametrize("top", ["", "./", "given/", "given/given/", "given\\"])
def test_folders_and_litter_around_the_files_change_nothing(top):
    litter = ["__MACOSX/given/._scenario.yaml", ".DS_Store", f"{top}._scenario.yaml", "empty/"]
    files = {top + name: content for name, content in FILES.items()}
    assert_holds_the_files(pack(files | dict.fromkeys(litter, ""), "Given (1).ZIP"))


def test_an_accent_as_macos_stores_it():
    path = pack({name.replace("é", "???"): content for name, content in FILES.items()})
    path.write_bytes(path.read_bytes().replace(b"???", "e\N{COMBINING ACUTE ACCENT}".encode()))
    assert_holds_the_files(path)


def test_which_file_is_the_scenario():
    assert alife.load_scenario(pack({"study.yml": "steps: 3"})).steps == 3
    both = {"base.yaml": "steps: 4", "scenario.yaml": "extends: base.yaml"}
    assert alife.load_scenario(pack(both)).steps == 4
    assert alife.load_scenario({"extends": "given.zip"}).steps == 4


def test_a_zip_is_run_extended_and_made_again_without_it():
    own = {"organisms": {"learners": "mine.py:Mine"}, "sweep": {"seed": [1, 2]}, "steps": 4}
    path = pack({"scenario.yaml": json.dumps(TINY | own), "mine.py": LEARNER})
    command("run given.zip --dry-run")
    assert not Path("runs").exists()
    command("run given.zip --workers 1 --no-figures")
    zipped._unpack.cache_clear()  # as in another process, which unpacks it elsewhere
    command("run given.zip --workers 1 --no-figures --set steps=6")
    assert alife.run(alife.load_scenario(path, {"steps": 8}), workers=1) == Path("runs/tiny")
    assert open_source("given.zip").name == "tiny"
    path.unlink()
    again = alife.run("runs/tiny", out="again", workers=1)
    assert list(alife.load(again).runs["steps"]) == [8, 8]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "given.zip: it holds no scenario.yaml"),
        ({"batch.json": "", "state/a/scenario.yaml": ""}, "run folder must be unpacked"),
        ({"a.yaml": "", "b.yaml": ""}, "2 YAML files, such as a.yaml and b.yaml"),
        (FILES | {"./scenario.yaml": ""}, '"scenario.yaml" twice'),
        (FILES | {"maps": ""}, "cannot be unpacked"),
        *(
            (FILES | {name: ""}, "leads outside the zip")
            for name in ("../a", "a/../../b", "..\\a", "/a", "C:/a", "a/C:b")
        ),
        ({"scenario.yaml": "seed: 1\nstepz: 3"}, r"^given.zip.scenario.yaml:2: .*stepz"),
        ({"scenario.yaml": ""}, r"^given.zip.scenario.yaml: the file is empty"),
        ({"scenario.yaml": FILES["scenario.yaml"]}, r"no file .*given.zip.maps.é.rle"),
    ],
)
def test_refusals(files, message):
    with pytest.raises(InputError, match=message):
        alife.load_scenario(pack(files))


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_UNPACKED_BYTES"])
def test_a_huge_zip_is_refused(monkeypatch, limit):
    monkeypatch.setattr(zipped, limit, 1)
    with pytest.raises(InputError, match=r"over .*1 (files|bytes)"):
        alife.load_scenario(pack(FILES))


def test_a_compression_that_has_no_limit_is_refused():
    with pytest.raises(InputError, match="unusual compression"):
        alife.load_scenario(pack(FILES, method=zipfile.ZIP_BZIP2))


def test_a_damaged_zip_is_refused_or_read_whole():
    whole = pack(FILES).read_bytes()
    for place in range(0, len(whole), 3):
        path = Path(f"{place}.zip")
        path.write_bytes(whole[:place])
        with pytest.raises(InputError, match="cut short or damaged"):
            alife.load_scenario(path)
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
        try:
            assert_holds_the_files(path)
        except InputError as error:
            assert path.name in str(error)
