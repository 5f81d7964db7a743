"""Running the examples on a page of the manual, in the current folder.

A block whose title is a file's name is written to that file. Other `python` blocks run in one
namespace. A `console` block must print any output that it shows. A `sketch` is not run.
"""

import re
from pathlib import Path

from folders import command

BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def run_examples(page, capsys, run_command):
    """`run_command` gets each `alife` line of the `sh` blocks, less that word."""
    namespace = {"__name__": "__main__"}
    for language, title, text in BLOCK.findall(page.read_text("utf-8")):
        if title == "sketch":
            continue
        if title:
            Path(title).write_text(text, "utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), namespace)
        elif language == "console":
            for line, shown in re.findall(r"^\$ alife (.*)\n([^$]*)", text, re.MULTILINE):
                capsys.readouterr()
                command(line)
                assert capsys.readouterr().out == shown or not shown
        elif language == "sh":
            for line in re.findall(r"^alife (.*?)(?: +#.*)?$", text, re.MULTILINE):
                run_command(line)
