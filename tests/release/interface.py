"""The public interface as plain data. Each release can run this too."""

import inspect
from importlib import import_module
from pathlib import Path

import mesa
import typer
from release.results import BUSY, LEARNERS, OWN_LEARNER

import alife
import alife.lab
from alife.cli import app

TABLES = ("runs", "bands", "latitudes", "levels", "learners", "lives", "ages", "organisms")
LATER_TABLES = ("measures", "climate", "events", "genes", "forms")
HAS_MECHANISMS = hasattr(alife, "Mechanism")  # as all but the first release have

# With every section that is off by default switched on.
EVERYTHING = {
    "seasons": True,
    "organisms": {"learners": ["bayes"], "reference": "oracle", "arising": False}
    | dict.fromkeys(("body_rule", "mind", "food"), True)
    | dict.fromkeys(("level_mutation", "lifespan", "armour", "compact_light"), 1),
    "world": {"regrowth": 0.5},
    "start": {"pens": True},
    "mechanisms": ["plague"],
    "events": [
        {"at": 1, "kill": {}, "draw": [[0, 0]], "erase": [[1, 1]], "set": {"world.noise": 1}},
        {"at": 2, "place": {"learner": "bayes", "mind_level": 2, "body_rule": "B2/S1"}},
    ],
}


def _parameters(function):
    return [
        {"name": each.name, "kind": each.kind.name}
        | ({} if each.default is each.empty else {"default": repr(each.default)})
        for each in inspect.signature(function).parameters.values()
    ]


def _members(kind):
    """Those that alife itself defines, and not Mesa or pydantic."""
    own = [base for base in kind.__mro__ if base.__module__.startswith("alife")]
    names = {name for base in own for name in (*vars(base), *getattr(base, "_fields", ()))}
    names |= set(getattr(kind, "__dataclass_fields__", ()))
    return sorted(name for name in names if not name.startswith(("_", "model_")))


def _describe(name, thing):
    """For each name its parameters, or None if it cannot be called."""
    if not inspect.isclass(thing):
        return {name: _parameters(thing) if callable(thing) else None}
    made_by_users = not issubclass(thing, Exception | mesa.Agent | alife.Results | alife.Scenario)
    found = {name: _parameters(thing.__init__) if made_by_users else None}
    for member in _members(thing):
        value = getattr(thing, member, None)
        is_method = inspect.isfunction(value) or inspect.ismethod(value)
        found[f"{name}.{member}"] = _parameters(value) if is_method else None
    return found


class Spy(alife.Learner):
    """Notes what a learner is handed."""

    handed = {}

    def act(self, turn):
        return 0, 0

    def learn(self, turn, outcome):
        self.handed.update(turn=turn, outcome=outcome)


if HAS_MECHANISMS:

    class Watcher(alife.Mechanism):
        """Notes what a mechanism is handed."""

        def apply(self, now):
            Spy.handed["now in apply"] = now

        def measure(self, now):
            Spy.handed["now in measure"] = now
            return {}


def _handed():
    changes = {"organisms.learners": f"{__name__}:Spy"}
    changes |= {"mechanisms": [f"{__name__}:Watcher"]} if HAS_MECHANISMS else {}
    world = alife.World(alife.load_scenario(BUSY, changes))
    world.step()
    if not HAS_MECHANISMS:
        return Spy.handed
    world.measures()
    return Spy.handed | {"environment": alife.parallel_env(BUSY)}


def names():
    found = {}
    for package in (alife, alife.lab, *([import_module("alife.web")] if HAS_MECHANISMS else [])):
        for name in package.__all__:
            found |= _describe(f"{package.__name__}.{name}", getattr(package, name))
    for role, thing in _handed().items():
        own = {*_members(type(thing)), *vars(thing)}
        for name in sorted(name for name in own if not name.startswith("_")):
            method = getattr(type(thing), name, None)
            found[f"{role}.{name}"] = _parameters(method) if inspect.isfunction(method) else None
    return found


def commands(command=None, path="alife"):
    """For each command its arguments in order, and the defaults of its flags."""
    command = command or typer.main.get_command(app)
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    options = [each for each in command.params if each not in arguments]
    found = {
        path: {
            "arguments": [[each.name, each.required] for each in arguments],
            "flags": {
                flag: "required" if each.required else repr(each.default)
                for each in options
                for flag in (*each.opts, *each.secondary_opts)
            },
        }
    }
    for name, inner in getattr(command, "commands", {}).items():
        found |= commands(inner, f"{path} {name}")
    return found


def _leaves(node, key):
    if isinstance(node, list) and node and isinstance(node[0], dict):
        node = dict(enumerate(node))
    if not isinstance(node, dict) or not node:
        return {key: node}
    inner = (_leaves(value, f"{key}.{part}".lstrip(".")) for part, value in node.items())
    return {key: value for leaves in inner for key, value in leaves.items()}


def scenario_keys():
    """Every key, with its default."""
    scenario = alife.load_scenario({"organisms": {"learners": [{"name": "bayes"}]}})
    usual = alife.load_scenario({}).organisms.learners
    keys = _leaves(scenario.model_dump(mode="json"), "") | {"organisms.learners": usual}
    if HAS_MECHANISMS:
        keys |= _leaves(alife.load_scenario(EVERYTHING).model_dump(mode="json"), "switched on")
    return keys


def columns():
    """Each table's columns with their kinds. Runs in the current folder."""
    Path("mine.py").write_text(OWN_LEARNER)
    changes = {"name": "columns", "organisms.learners": [*LEARNERS, "mine.py:Mine"], "steps": 5}
    changes |= {"start.founders": 45}
    if HAS_MECHANISMS:
        changes |= {
            "mechanisms": ["plague", "thermal"],
            "events": [{"at": 2, "kill": {"level": 1}}],
        }
    results = alife.load(alife.run(alife.load_scenario(BUSY, changes), progress=False))
    frames = {table: results[table] for table in TABLES + LATER_TABLES * HAS_MECHANISMS}
    frames |= {f"compare {each}": alife.compare(results, each) for each in ("share", "organisms")}
    return {
        table: {name: _kind(column) for name, column in rows.items()}
        for table, rows in frames.items()
    }


def _kind(column):
    return column.dtype.name if column.dtype.kind in "biuf" else "text"
