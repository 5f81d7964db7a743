"""The page in JupyterLab, and the map in Mesa's SolaraViz. Both run the manual's examples."""

import json
import re
import socket
from pathlib import Path

import pytest
from browsing import free_port, started
from folders import wait_until
from playwright.sync_api import expect
from visiting import assert_run_leads_to, write_tiny

pytestmark = pytest.mark.browser

MANUAL = "".join(page.read_text("utf-8") for page in Path(__file__).parents[2].glob("docs/*/*.md"))


def example(title):
    """On a small world."""
    code = re.search(rf'```python title="{title}"\n(.*?)```', MANUAL, re.DOTALL)[1]
    return code.replace('"earth"', repr(str(write_tiny().absolute())))


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_in_a_notebook(visit, outside, workdir):
    cell = {"cell_type": "code", "source": example("notebook"), "metadata": {}, "outputs": []}
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    cells = [cell | {"execution_count": None}]
    notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
    Path("page.ipynb").write_text(json.dumps(notebook))
    options = [
        *("--no-browser", "--allow-root", f"--port={free_port()}", "--IdentityProvider.token=key"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    folders = {f"JUPYTER_{each}_DIR": str(workdir / each) for each in ("CONFIG", "DATA", "RUNTIME")}
    with started("jupyterlab", *options, **folders, **outside.environment) as (address, _):
        visitor = visit(f"{address}/lab/tree/page.ipynb?token=key")
        page = visitor.page
        page.get_by_text("| Idle").wait_for()
        page.locator(".jp-Cell .cm-content").click()
        page.keyboard.press("Control+Enter")
        visitor.restart_paused()
        visitor.enter("Light", "0.25")  # whose keys Jupyter must not take for its own
        visitor.press("Strike")
        with visitor.redrawing():
            visitor.step(2)
        visitor.turn_to("Keep")
        expect(page.locator(".keeping li")).to_have_count(2)
        assert_run_leads_to(visitor.download("Scenario"), visitor.download("Checkpoint"))


def test_in_a_users_solaraviz(visit, outside):
    Path("app.py").write_text(example("app.py"))
    options = ["--production", "--no-open", "--no-check-version", "--port", port := free_port()]
    quiet = outside.environment | {"SOLARA_TELEMETRY_MIXPANEL_ENABLE": "False"}
    with started("solara", "run", "app.py", *options, **quiet) as (address, _):
        wait_until(lambda: is_listening(port))
        visitor = visit(address)
        page = visitor.page
        expect(page.locator(".legend")).to_contain_text("Largest lineages")
        first = visitor.picture()
        with visitor.redrawing():
            page.get_by_role("button", name="Step").click()
        page.get_by_role("button", name="Reset").click()
        wait_until(lambda: visitor.picture() == first)
        with visitor.redrawing():
            visitor.press("Globe")
