"""Refusing a one-valued option that is given twice, of which Click would keep the last."""

from collections import Counter
from typing import Any

import typer
from typer.core import TyperCommand

from alife.errors import InputError


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option, n in Counter(given).items():
            if n > 1 and not option.multiple:
                names = " or ".join([*option.opts, *option.secondary_opts])
                raise InputError(f"{names} is given {n} times, but takes one value. Give it once.")
        return super().parse_args(ctx, args)


def refuse_repeats_in(app: typer.Typer) -> None:
    """Make every command of the app, and of its groups, refuse a repeated option."""
    for command in app.registered_commands:
        command.cls = _Command
    for group in app.registered_groups:
        if group.typer_instance:
            refuse_repeats_in(group.typer_instance)
