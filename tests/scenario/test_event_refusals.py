"""Events that cannot happen are refused when the scenario is read, with the line and the fix."""

from pathlib import Path

import pytest
from folders import command
from hypothesis import given, settings
from hypothesis import strategies as st

import alife

LIGHT = "set: {climate.equator.light: 1}"

REFUSED = {
    "{at: 5, set: {world.width: 9}}": "world.width cannot change in a living world: the field",
    "{at: 5, set: {steps: 9}}": "how a run is made",
    "{at: 5, set: {organisms.learners: bayes}}": "Bring in a new one with `place`",
    "{at: 5, set: {organisms.genes.willingness: 1}}": "genes of their own",
    "{at: 5, set: {organisms: false}}": "Use `place` or `kill`",
    "{at: 5, set: {climate.equator.name: belt}}": "keep their names",
    "{at: 5, set: {climate: [{name: all}]}}": "keep their names",
    "{at: 5, set: {mechanisms: [plague]}}": "through its settings",
    "{at: 5, set: {organisms.mutatoin: 1}}": 'Did you mean "mutation"',
    "{at: 5, set: {climat.equator.light: 1}}": 'Did you mean "climate"',
    "{at: 5, set: {climate.equater.light: 1}}": 'Did you mean "equator"',
    "{at: 5, set: {climate.equator.light: -1}}": "must be at least 0",
    "{at: 5, set: {climate.equator.rule: B9/S}}": "rule",
    "{at: 5, set: {climate.equator.share: 0.5}}": "shares add up to 1.3",
    "{at: 5, set: {organisms.max_level: 9}}": "cannot rise above 8",
    "{at: 5, set: {mechanisms.plague.settings.cost: 1}}": 'no entry "plague"',
    "{at: 5, draw: [4, 1]}": "write cells as [row, column]",
    "{at: 5, draw: [[4, 3, 1]]}": "put the lower column first: [4, 1, 3]",
    "{at: 5, erase: [[4, 9000]]}": "off the field",
    "{at: 5, set: 3}": "expected keys with values",
    "{at: 5, over: 3, set: {climate.equator.rule: B3/S23}}": "from one number to another",
    "{at: 5, over: 3, set: {organisms.merging: false}}": "from one number to another",
    "{at: 5, kill: {band: tropics}}": 'there is no band "tropics"',
    "{at: 5, kill: {learner: greedy}}": 'no learner has the label "greedy" by then',
    "{at: 5, kill: {share: 90}}": "must be at most 1",
    "{at: 5, place: {band: equater}}": 'Did you mean "equator"',
    "{at: 5, place: {learner: gredy}}": 'Did you mean "greedy"',
    "{at: 5, place: {learner: nowhere.py:Mine}}": "there is no file",
    "{at: 5, place: {learner: {name: greedy, label: bayes}}}": "Give this a `label`",
    "{at: 5, place: {level: 9}}": "above organisms.max_level",
    "{at: 5}": "does nothing",
    f"{{{LIGHT}}}": "at: this is required",
    "{at: 5, over: 2, kill: {share: 1}}": "only `set` can be a ramp",
    f"{{at: 5, until: 9, {LIGHT}}}": "use `over`",
    f"{{at: 5, every: 2, until: 4, {LIGHT}}}": "at least `at`",
    f"{{at: 5, every: 2, over: 3, {LIGHT}}}": "before it begins again",
    f"{{name: Dusk, at: 5, {LIGHT}}}": "another event has this name",
    f"{{at: 100, {LIGHT}}}": 'this and "dusk" both set climate.equator.light at step 100',
    "{at: 149, set: {climate.2.light: 1}}": "at step 149",
    "{at: 0, every: 70, set: {climate: lush}}": "at step 140",
}


LOW_TOP = {"at": 40, "set": {"organisms.max_level": 2}}
WIDE_NORTH = {"at": 40, "set": {"climate.0.share": 0.3, "climate.2.share": 0.1}}
EVEN = {"climate.0.share": 0.2, "climate.1.share": 0.2}


@pytest.mark.parametrize(
    ("events", "step", "message"),
    [
        ([LOW_TOP, {"at": 3, "every": 7, "place": {"level": 3}}], 45, "which is then 2"),
        ([WIDE_NORTH, {"at": 3, "every": 7, "set": EVEN}], 45, "add up to 0.9"),
        (
            [
                LOW_TOP,
                {"at": 50, "over": 8, "set": {"organisms.max_level": 10}},
                {"at": 53, "place": {"level": 6}},
            ],
            53,
            "which is then 5",
        ),
    ],
)
def test_a_clash_at_a_later_repeat_or_on_a_ramp(events, step, message):
    with pytest.raises(alife.InputError, match=f"at step {step} .*{message}"):
        alife.load_scenario({"events": events})
    if "every" in events[-1]:
        assert alife.load_scenario({"events": events, "steps": step}).steps == step


def write(event, more=""):
    first = f"{{name: dusk, at: 100, over: 50, {LIGHT}}}"
    Path("s.yaml").write_text(f"organisms: {{max_level: 8}}\nevents:\n- {first}\n- {event}\n{more}")


@pytest.mark.parametrize(("event", "message"), REFUSED.items())
def test_it_is_refused_with_its_line(workdir, event, message):
    write(event)
    with pytest.raises(alife.InputError, match=r"^s\.yaml:4: ") as refusal:
        alife.load_scenario("s.yaml")
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("costs: 1", 'Did you mean "cost"'),
        ("recovery: 2", "from 0 to 1"),
        ("resistance: 1", "gene"),
    ],
)
def test_a_mechanisms_settings_are_checked_before_anything_runs(workdir, capsys, change, message):
    write(f"{{at: 5, set: {{mechanisms.plague.settings.{change}}}}}", "mechanisms: plague")
    command("run s.yaml --dry-run", 2)
    assert message in capsys.readouterr().err
    with pytest.raises(alife.InputError, match=message):
        alife.World("s.yaml")


def test_an_arena_must_be_told_whom_to_place_and_the_bare_automaton_nobody():
    events = {"events": [{"at": 1, "place": {"n": 1}}]}
    with pytest.raises(alife.InputError, match="Choose from: bayes, random"):
        alife.load_scenario("arena", events)
    with pytest.raises(alife.InputError, match="has no organisms"):
        alife.load_scenario("earth", events | {"organisms": False})


def test_a_loaded_scenario_loads_as_itself(workdir):
    write("{at: 150, set: {Climate: {North_Polar: {Light: 10%}}, seasons: yes}, kill: {level: 2}}")
    scenario = alife.load_scenario("s.yaml")
    assert scenario.events[1].set["climate"] == {"north polar": {"light": 0.1}}
    assert (
        alife.load_scenario(scenario.model_dump(mode="json")).model_dump() == scenario.model_dump()
    )


@st.composite
def timings(draw):
    at, every = draw(st.integers(0, 40)), draw(st.none() | st.integers(1, 25))
    until = draw(st.none() | st.integers(at, 200)) if every else None
    return {"at": at, "every": every, "until": until, "over": draw(st.integers(0, every or 30))}


@settings(max_examples=300)
@given(timings(), timings())
def test_two_events_fight_just_when_their_steps_overlap(one, other):
    def busy(at, every, until, over):
        starts = range(at, 150 if until is None else min(until + 1, 150), every or 1000)
        return {start + n for start in starts for n in range(max(over, 1))}

    events = [each | {"set": {"world.noise": 1}} for each in (one, other)]
    try:
        alife.load_scenario({"steps": 150, "events": events})
    except alife.InputError as error:
        assert int(str(error).split("at step ")[1].split(".")[0]) in busy(**one) & busy(**other)
    else:
        assert not busy(**one) & busy(**other)


def test_the_line_is_that_of_the_key_at_fault(workdir):
    write("at: 5\n  set:\n    organisms.mutation: 0\n    world.rocks: 4")
    with pytest.raises(alife.InputError, match=r"^s\.yaml:7: events.1.set: world.rocks cannot"):
        alife.load_scenario("s.yaml")


def test_events_with_no_name_are_offered_by_position():
    events = [{"name": "dusk", "at": 1, "kill": {}}, {"at": 2, "kill": {}}]
    with pytest.raises(alife.InputError, match=r"Choose from: dusk, 1\."):
        alife.load_scenario({"events": events}, {"events.flood.at": 3})
