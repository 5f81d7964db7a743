"""Python exits after a page was made, and no helping process waits on descriptor 0."""

import json
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

PAGE = """
import time
from alife import web

page = web.page({"world": {"width": 31, "height": 16}, "organisms": False})
"""
SHOWN = """
while page.screen.viewer.snapshot is None:
    page.screen.answer({"size": [99, 99]})
    time.sleep(0.05)
"""
# Runs a module, and says what descriptor 0 is when the first thread is about to start.
WATCHED = """
import os, runpy, sys, threading

def start(thread):
    os._exit(7 if os.path.samestat(os.fstat(0), os.stat(os.devnull)) else 8)

threading.Thread.start = start
sys.argv = sys.argv[1:]
runpy.run_module(sys.argv[0], run_name="__main__")
"""


@pytest.mark.parametrize("ending", ["", "page.close()", SHOWN, SHOWN + "page.close()"])
def test_python_exits_after_a_page_was_made(ending):
    result = subprocess.run([sys.executable, "-c", PAGE + ending], capture_output=True, timeout=240)
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.posix
@pytest.mark.parametrize(
    "module", ["alife.experiments.workers.precompile 0 1", "alife.experiments.workers.process"]
)
def test_the_pipe_has_left_descriptor_0_before_a_thread_waits_on_it(module):
    command = [sys.executable, "-c", WATCHED, *module.split()]
    assert subprocess.run(command, input=b"[]\n", timeout=240).returncode == 7


def test_a_compiler_ends_with_its_parent():
    endless = "import time; from alife.experiments.workers import precompile as r; "
    endless += "r.tasks = lambda _: [lambda: time.sleep(999)]; r.main()"
    orders = json.dumps([]).encode() + b"\n"
    result = subprocess.run([sys.executable, "-c", endless, "0", "1"], input=orders, timeout=240)
    assert result.returncode == 0
