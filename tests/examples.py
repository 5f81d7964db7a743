"""Run the examples on a page of the manual, in the current folder.

A block whose title is a file's name is written to that file. Other `python` blocks run in one
namespace, and each line of an `sh` block is a command. A block titled `output` shows what the
Python block or the last command before it prints.
"""

import re
import sys
from pathlib import Path
from types import ModuleType

import pytest
from folders import command

BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
# A picture's tooltip names the file that the examples drew.
BLOCK_OR_PICTURE = re.compile(BLOCK.pattern + r'|^!\[[^\n]*\]\((\S+) "(\S+)"\)', BLOCK.flags)
OUTPUTS = ("output", "typical output")


def run_examples(page, capsys, run_command, check_picture=None):
    """Return the page's text, with what was really printed in each block of output.

    `check_picture` gets the path of each picture that the examples draw, and the file they drew.
    """
    script = ModuleType("__main__")

    def run_block(block):
        language, title, text, shown, drawn = block.groups()
        if drawn:
            check_picture(page.parent / shown, Path(drawn))
            return block[0]
        if title in OUTPUTS:
            printed = re.sub(r" +\n", "\n", capsys.readouterr().out).strip("\n")
            return f'```text title="{title}"\n{printed}\n```'
        capsys.readouterr()
        if title == "sketch":  # the last release's manual did not run these
            pass
        elif title:
            Path(title).write_text(text, "utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), vars(script))
        elif language == "console":
            for line, shown in re.findall(r"^\$ alife (.*)\n([^$]*)", text, re.MULTILINE):
                capsys.readouterr()
                command(line)
                assert capsys.readouterr().out == shown or not shown
        elif language == "sh":
            for line in re.findall(r"^(.+?)(?: +#.*)?$", text, re.MULTILINE):
                capsys.readouterr()
                run_command(line)
        return block[0]

    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "__main__", script)  # where a page's classes are looked for
        return BLOCK_OR_PICTURE.sub(run_block, page.read_text("utf-8"))
