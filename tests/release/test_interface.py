"""All that each release offered is still there. More may be added, if it is optional."""

import pytest
from release import interface
from release.record import RELEASES, recorded

import alife


@pytest.fixture(params=RELEASES)
def offered(request):
    return recorded(request.param, "interface")


def _takes_the_same_calls(released, now):
    positional = [each for each in released if each["kind"].startswith("POSITIONAL")]
    added = [each for each in now if each not in released]
    return (
        now[: len(positional)] == positional
        and all(each in now for each in released)
        and all("default" in each or each["kind"].startswith("VAR") for each in added)
    )


def test_names_and_signatures(offered):
    now = interface.names()
    assert offered["names"].keys() - now.keys() == set()
    for name, parameters in offered["names"].items():
        assert parameters is None or _takes_the_same_calls(parameters, now[name]), name


def test_features(offered):
    assert list(alife.FEATURES) == offered["features"]


def test_commands_and_flags(offered):
    now = interface.commands()
    for name, released in offered["commands"].items():
        arguments, flags, n = now[name]["arguments"], now[name]["flags"], len(released["arguments"])
        assert arguments[:n] == released["arguments"], name
        assert not any(required for _, required in arguments[n:]), name
        assert flags.items() >= released["flags"].items(), name
        assert "required" not in [flags[each] for each in flags.keys() - released["flags"]], name


def test_scenario_keys_and_defaults(offered):
    now = interface.scenario_keys()
    assert {key: now.get(key, "gone") for key in offered["scenario keys"]} == offered[
        "scenario keys"
    ]


def test_columns(workdir, offered):
    now = interface.columns()
    for table, released in offered["columns"].items():
        assert [each for each in now[table].items() if each[0] in released] == [*released.items()]
