from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import alife
from alife.scenario.loading import SHIPPED, parse_assignment
from alife.scenario.memory import check_memory

BOMB = "a: &a [1, 1, 1, 1, 1, 1, 1, 1, 1]\n" + "".join(
    f"{new}: &{new} [{', '.join([f'*{old}'] * 9)}]\n"
    for old, new in zip("abcdefgh", "bcdefghi", strict=True)
)

MISTAKES = {
    "steps: many": 's.yaml:1: steps: expected a whole number, but found "many"',
    "steps: 2.5": "steps: expected a whole number",
    "steps: -1": "steps: must be at least 0",
    "steps: .inf": "steps: expected a whole number",
    "steps: 1e999999999": "of ordinary size",
    "steps:": "steps: expected a whole number, but found nothing",
    "steps: 10,000": "For thousands, write 10000",
    "seed: 1\nworld:\n  widht: 5": "s.yaml:3: world.widht: there is no such key. Did you mean",
    "world: {widht: 5}": 'Did you mean "width"?',
    "world: {width:61}": "Put a space after the colon",
    "neutral: true": 'Did you mean "organisms.tissues.neutral"?',
    "parameters: {rain: 1}\nsweep: {rain: [1, 2]}": 'Did you mean "parameters.rain"?',
    "organisms: {mutation: 2 * rain}": "To make it a formula, begin it with =.",
    "events: [{name: cull, at: 5, kill: {share: 50}}]": "events.cull.kill.share: must be at most",
    "geography:\n  regions:\n  - {colour: #e0c080}\n  - {name: b}": 's.yaml:3: write "#e0c080"',
    "world:\n    width: 5\n  height: 5": "s.yaml:3: this is not valid YAML. Check the indentation",
    "seed: 1\nname:": "s.yaml:2: name: expected text",
    "world: 5": "world: expected keys such as width",
    "world: {topology: shpere}": 'Did you mean "sphere"?',
    "world: {width: 100000, height: 100000}": "too big to hold in memory",
    "world: {width: 300, neighbourhood: moore}": "organisms need the triangular neighbourhood",
    "world: {neighbourhood: moore}\norganisms: off": "needs an even width on the sphere",
    "world: {rocks: 1000000}": "room for at most",
    "climate: erth": 'Did you mean "earth"?',
    "climate: {equater: {light: 1}}": 'Did you mean "equator"?',
    "climate: []": "climate: needs at least 1",
    "climate: [{name: a, share: 0.5}, {name: b, share: 0.4}]": "shares add up to 0.9",
    "climate: [{name: a, share: 0.5}, {name: a, share: 0.5}]": "another band has this name",
    "climate: [{share: 1}]": "climate.0.name: this is required",
    "climate:\n  - name: a\n    rule: B37/S23": "s.yaml:3: climate.a.rule: ",
    "climate: [{name: a, rule: missing.rule}]": "missing.rule: no such file",
    "organisms: {learners: bayse}": 'no learner named "bayse". Did you mean "bayes"?',
    "organisms: {learners: []}": "list from 1 to 64 learners",
    "organisms:\n  learners: bayes, greedy": "put several learners in brackets",
    "organisms: {learners: mine.py}": "my_learner.py:MyLearner",
    "organisms: {learners: 'mine.py:Mine'}": "there is no file",
    "organisms: {merging: maybe}": "expected true, false or species",
    "organisms: {learning: maybe}": "expected true or false",
    "organisms: {speed: [1, 2]}": "one value for each level",
    "start: {pattern: missing.rle}": "s.yaml:1: there is no file",
    "start: {founders: 100000}": "room for at most",
    "start:\n  density: 0,35": "s.yaml:2: start.density: this looks like a decimal comma",
    "start: {density: 0,35}": "decimal comma",
    "sweep: {organisms.mutation: [0,01, 0,05]}": "decimal comma",
    "sweep: {organisms.mutation: []}": "empty list",
    "sweep:\n  organisms.mutation: [0.1, 2]": "s.yaml:2: organisms.mutation: must be at most 1",
    f"sweep: {{seed: &n {list(range(1, 30))}, steps: *n, log.every: *n}}": "over the limit",
    "replicates: 1000000": "over the limit",
    "world:\n\twidth: 5": "s.yaml:2: there is a tab here",
    "steps: 1\nsteps: 2": 's.yaml:2: the key "steps" is given twice',
    "steps: 1\nSteps: 2": "given twice",
    "world.width: 5\nworld: {width: 7}": "given twice",
    "": "the file is empty",
    "# only a comment": "the file is empty",
    "- a list": 'a scenario is a list of "key: value" lines',
    "steps:5": 'a scenario is a list of "key: value" lines',
    "world: {width: 5": "not valid YAML",
    "steps: 1\n---\nsteps: 2": "not valid YAML",
    "extends: s.yaml": "in a loop",
    "extends: nowhere": "s.yaml:1: extends: there is no file",
    "extends: [earth]": "one scenario's name or path",
    "a: " + "[" * 10_000: "nested more than 20 deep",
    "a: &a [*a]": "aliases expand",
    BOMB: "aliases expand",
    "#" * 300_000: "over the limit of 262,144 bytes",
    "\x00\x01\x02": "not YAML text",
    'description: "\\ud800"': "s.yaml:1: this text is in an unknown encoding",
    'climate: [{name: a, rule: "a\\0.rule"}]': "cannot be a path",
    "climate: [{name: a, Name: b}]": "given twice",
    "world: {neighborhood: moore, neighbourhood: triangular}": "given twice",
    f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 101}]": "more than 10,000,000 characters",
    f"description: {'x' * 5000}": "over the limit of 4,096 characters",
    f"a: {{{'b.' * 15}c: {{{'d.' * 15}e: 1}}}}": "nested more than 20 deep",
    "sweep: {seed: [1, 2]}\nreplicates: 50001": "100,002 runs, over the limit of 100,000",
    "world: {width: 3, height: 700000000}": "The limit is 2,000,000,000 cells",
    f"climate: [&b {{name: a}}{', *b' * 180}]": "at most 180",
    f"organisms.learners: [{'random, ' * 65}]": "from 1 to 64 learners",
    "organisms.full_size: 65": "must be at most 64",
    "organisms.vision: 61": "must be at most 60",
}


@pytest.mark.parametrize(
    ("text", "message"), MISTAKES.items(), ids=[text[:40] for text in MISTAKES]
)
def test_a_mistake_gets_a_message_that_names_it(workdir, text, message):
    Path("s.yaml").write_text(text)
    with pytest.raises(alife.InputError) as refusal:
        alife.load_scenario("s.yaml")
    assert message in str(refusal.value)


def test_a_name_in_a_legacy_encoding_is_refused(workdir):
    Path("s.yaml").write_bytes("steps: 5\nname: пруд\n".encode("cp1251"))
    with pytest.raises(alife.InputError, match=r"s\.yaml:2: .*Save the file as UTF-8"):
        alife.load_scenario("s.yaml")


def test_a_sweep_with_too_many_variants_to_print_is_refused():
    with pytest.raises(alife.InputError, match="more than a trillion variants"):
        alife.load_scenario({"sweep": {f"k{n}": list(range(10)) for n in range(5000)}})


def test_many_keys_are_refused_without_comparing_each_pair():
    with pytest.raises(alife.InputError, match="no such key"):
        alife.load_scenario({f"k{n}": 1 for n in range(50_000)})


def test_a_long_chain_of_extends_is_refused(workdir):
    for n in range(30):
        Path(f"{n}.yaml").write_text(f"extends: {n + 1}.yaml")
    with pytest.raises(alife.InputError, match="more than 20 scenarios long"):
        alife.load_scenario("0.yaml")


def test_a_field_too_big_for_this_machine_is_refused(monkeypatch):
    monkeypatch.setattr("alife.scenario.memory.memory_limit", lambda: 10**8)
    check_memory(alife.load_scenario("earth"))
    with pytest.raises(alife.InputError, match="GB of memory"):
        alife.World("large")


@pytest.mark.parametrize(
    "assignment",
    ["steps", "=5", "steps=[", "world.wdith=5", "\udcff=5", "log={every: 1, Every: 2}"],
)
def test_a_bad_assignment_is_refused(assignment):
    with pytest.raises(alife.InputError, match="--set"):
        alife.load_scenario("earth", parse_assignment(assignment))


PIECES = [
    *":-,[]{}&*!|>'\"%#?.\n\t\0",
    ": ",
    "- ",
    "<<: ",
    "1e9",
    "-0",
    "null",
    "no",
    "&a ",
    "*a",
    "!!",
]
PIECES += [
    "sweep",
    "name",
    "extends",
    "climate",
    "learners",
    "settings",
    "pattern",
    "a.py:B",
    "²",
    "~x",
]


@settings(max_examples=400)
@given(st.sampled_from(["arena", "evolution", "lush"]), st.data())
def test_a_mangled_file_loads_or_is_refused_cleanly(tmp_path_factory, name, data):
    text = "\n".join(
        line for line in (SHIPPED / f"{name}.yaml").read_text().splitlines() if line[0] != "#"
    )
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(text)))
        text = (
            text[:start]
            + data.draw(st.sampled_from(PIECES))
            + text[start + data.draw(st.integers(0, 8)) :]
        )
    path = tmp_path_factory.getbasetemp() / "mangled.yaml"
    path.write_text(text, encoding="utf-8")
    try:
        assert isinstance(alife.load_scenario(path), alife.Scenario)
    except alife.InputError as refusal:
        assert str(refusal)
