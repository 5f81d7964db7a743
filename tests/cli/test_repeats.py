"""An option that takes one value is refused when it is given twice, and `--set` adds up."""

import typer
from folders import command

import alife
from alife.cli.app import app
from alife.errors import InputError


def options_of(group, above=""):
    for name, each in group.commands.items():
        if hasattr(each, "commands"):
            yield from options_of(each, f"{above}{name} ")
        else:
            options = [p for p in each.params if p.param_type_name == "option" and not p.multiple]
            yield from ((f"{above}{name}", option) for option in options)


def test_every_option_of_every_command(workdir, capsys):
    options = list(options_of(typer.main.get_command(app)))
    assert {"run", "compare", "assay"} < {name for name, _ in options}
    assert any(name.startswith("rule ") for name, _ in options)
    for name, option in options:
        first, second = option.opts[0], [*option.opts, *option.secondary_opts][-1]
        values = ("", "") if option.is_flag else (" 1" * option.nargs, " 2" * option.nargs)
        command(f"{name} {first}{values[0]} {second}{values[1]}", code=2)
        assert "is given 2 times" in capsys.readouterr().err, (name, first)


def test_an_option_that_takes_several_values_and_a_value_that_looks_like_an_option(workdir, capsys):
    command("compare nowhere --band a --band=b --measure --measure", code=2)
    assert "nowhere" in capsys.readouterr().err


def test_view_applies_each_set_in_turn(monkeypatch):
    opened = []

    def open_source(source, overrides, *_):
        opened.append(alife.load_scenario(source, overrides))
        raise InputError("that is far enough")

    monkeypatch.setattr("alife.web.opening.open_source", open_source)
    additions = "--set organisms.learners+=greedy --set organisms.learners+=drift"
    command(f"view arena --port 0 {additions}", code=2)
    assert [each.name for each in opened[0].organisms.learners[2:]] == ["greedy", "drift"]
