"""`alife view --browser`, in Chromium."""

import base64
import io
import signal

import numpy as np
import psutil
import pytest
from browsing import TABLET, served
from folders import TINY, run_here, tiny, wait_until
from PIL import Image
from playwright.sync_api import expect
from visiting import assert_run_leads_to, write_tiny

import alife
from alife.render import palette

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=alert(1)>{{7*7}}"
# Each world that has taken a step keeps a file, until it is freed.
LODGER = """
import pathlib, tempfile, weakref
import alife

class Lodger(alife.Mechanism):
    def apply(self, now):
        if now.step == 1:
            key = pathlib.Path(tempfile.mkdtemp(dir={folder!r}))
            weakref.finalize(self, key.rmdir)
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("served")
    (home / "worlds").mkdir()
    (home / "lodger.py").write_text(LODGER.format(folder=str(home / "worlds")))
    return home


@pytest.fixture(scope="module")
def address(home, outside):
    scenario = write_tiny(home / "tiny.yaml", mechanisms="lodger.py:Lodger")
    with served(scenario, **outside.environment) as (address, _):
        yield address


@pytest.fixture
def visitor(visit, address):
    visitor = visit(address)
    visitor.restart_paused()
    return visitor


def spot_of_a_body(visitor):
    """At step 0, when bodies are far apart."""
    png = base64.b64decode(visitor.picture().partition(",")[2])
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))
    down, across = np.argwhere((pixels == palette.rgb(palette.LEVELS[2])).all(axis=2))[0]
    return visitor.spot(across / pixels.shape[1], down / pixels.shape[0])


def test_watching(visitor):
    page = visitor.page
    with visitor.redrawing():
        visitor.step(3)
    expect(page.locator(".step")).to_have_text("3")
    for chart in page.locator(".chart").all():
        assert sum(map(int, chart.locator("li small").all_inner_texts())) == visitor.number("count")
        assert len(chart.locator("polyline").first.get_attribute("points").split()) == 4
    for colouring in ("mind", "form", "energy", "lineage", "learner", "level"):
        with visitor.redrawing():
            page.get_by_label("Colour by").select_option(colouring)
    whole = visitor.picture()
    with visitor.redrawing():
        page.mouse.move(*visitor.spot(0.5, 0.5))
        page.mouse.wheel(0, -200)
    with visitor.redrawing():
        visitor.drag((0.5, 0.5), (0.4, 0.4))
    visitor.press("Fit")
    wait_until(lambda: visitor.picture() == whole)
    with visitor.redrawing():
        visitor.press("Globe")
    with visitor.redrawing():
        pass  # it turns by itself
    page.get_by_label("Speed").press("End")
    expect(page.get_by_text("flat out")).to_be_visible()
    visitor.press("Map", "Play")
    visitor.wait_for_step(100)


def test_the_card_follows_an_organism_to_its_death(visitor):
    page, card = visitor.page, visitor.page.locator(".card")
    page.mouse.click(*spot_of_a_body(visitor))
    for text in ("Organism", "level3", "greedy", "willingness", "What it has learned"):
        expect(card).to_contain_text(text)
    assert card.locator("g").bounding_box()["width"] > 20  # its body
    visitor.step()
    expect(card).to_contain_text("age1")
    visitor.turn_to("Experiment")
    page.get_by_label("Share").press("End")
    visitor.press("Strike")
    expect(page.locator(".passing")).to_contain_text("killed")
    visitor.turn_to("Inspect")
    expect(card).to_contain_text("It was killed")


def test_what_was_done_while_it_ran_is_kept_and_repeated(visitor):
    page = visitor.page
    visitor.enter("Seed", "8")
    expect(visitor.button("Restart")).to_be_enabled()
    visitor.press("Play")
    visitor.wait_for_step(2)
    visitor.press("north temperate")
    page.get_by_label("Light slider").press("End")
    visitor.enter("Spores", "0.2")
    visitor.enter("Rule", "B2/S23")
    visitor.press("Strike")
    page.get_by_label("Learner", exact=True).select_option("random")
    visitor.press("Place")
    for pen, start in (("Erase", (0.3, 0.2)), ("Draw", (0.3, 0.8))):
        visitor.press(pen)
        expect(visitor.button(pen)).to_have_attribute("aria-pressed", "true")
        visitor.drag(start, (0.7, 0.5))
    expect(page.locator(".keeping li")).to_have_count(7)
    visitor.step(3)
    assert_run_leads_to(visitor.download("Scenario"), visitor.download("Checkpoint"))
    assert np.ptp(Image.open(visitor.download("Picture"))) > 0


def test_a_bad_value_gets_a_message_beside_it_and_the_world_lives_on(visitor):
    for label, bad, message, good in (
        ("Light", "-1", "at least 0", "2"),
        ("Rule", "B9/S", "B9/S", "B2/S2"),
        ("How many", "some", "whole number", "2"),
        ("Seed", "x", "whole number", "3"),
    ):
        visitor.enter(label, bad)
        alert, field = (
            visitor.page.get_by_role("alert"),
            visitor.page.get_by_label(label, exact=True),
        )
        expect(alert).to_contain_text(message)
        assert -20 < alert.bounding_box()["y"] - field.bounding_box()["y"] < 80
        visitor.step()
        visitor.enter(label, good)
        expect(alert).to_have_count(0)


def test_each_tab_has_its_own_world_until_it_closes(visit, address, home):
    def wait_for_worlds(n):
        wait_until(lambda: len(list((home / "worlds").iterdir())) == n, patience=60)

    wait_for_worlds(0)
    first, second = visit(address), visit(address)
    for each in (first, second):
        each.restart_paused()
    first.step(4)
    second.step(1)
    assert first.number("step") == 4
    wait_for_worlds(2)
    first.leave()
    wait_for_worlds(1)
    second.step(1)


def test_a_tablet(visit, address):
    visitor = visit(address, TABLET)
    visitor.restart_paused()
    page = visitor.page
    assert page.locator(".alife").evaluate("(page) => page.scrollWidth") <= 820
    page.touchscreen.tap(*spot_of_a_body(visitor))
    expect(page.locator(".card")).to_contain_text("level3")


def test_a_finished_run_opens_with_its_history_and_its_names_as_text(visit, outside):
    climate = [{"name": MARKUP, "share": 0.5}, {"name": "south", "share": 0.5}]
    organisms = TINY["organisms"] | {"learners": [{"name": "greedy", "label": MARKUP}]}
    run_here("out", tiny({"description": MARKUP, "climate": climate, "organisms": organisms}))
    with served("out", **outside.environment) as (address, server):
        visitor = visit(address)
        page = visitor.page
        expect(page.locator(".step")).to_have_text("25")
        assert len(page.locator("polyline").first.get_attribute("points").split()) == 8
        page.get_by_label("Colour by").select_option("learner")
        visitor.enter("Rule", MARKUP)
        visitor.turn_to("Inspect")
        visitor.press("Follow the largest")
        for part in (".legend", ".chart", ".chips", ".card", ".refusal"):
            expect(page.locator(f".alife {part}").first).to_contain_text(MARKUP)
        assert page.locator(".alife img").count() == 0

        sockets = psutil.Process(server.pid).net_connections()
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
        server.send_signal(signal.SIGINT)
        assert server.wait(timeout=60) == 0


def test_the_card_of_a_body_with_tissues(visit, outside):
    keys = {"world": {"width": 21, "height": 16}, "organisms": {"tissues": True}}
    world = alife.World(keys, cells=np.zeros((16, 21), bool))
    genome = "shell -> muscle\n" * 38 + "any cell with 1 -> mouth\nany cell -> leaf"
    body = world.place([(8, 5), (8, 6), (8, 7), (8, 8)], genome=genome)
    world.save("long.npz")
    with served("long.npz", **outside.environment) as (address, _):
        visitor = visit(address)
        page, card = visitor.page, visitor.page.locator(".card")
        visitor.restart_paused()
        expect(page.get_by_label("Colour by")).to_have_value("role")
        visitor.turn_to("Inspect")
        visitor.press("Follow the largest")
        for text in (body.species, "2 leaf", "2 mouth", "nothing yet", "2 of 40 at work"):
            expect(card).to_contain_text(text)
        expect(card.locator("li.working").last).to_have_text("any cell → leaf")
        assert card.locator(f"path[stroke='{palette.ROLES[1]}']").count() == 1
        visitor.turn_to("Experiment")
        page.get_by_label("Share").press("End")
        visitor.press("Strike")
        visitor.turn_to("Inspect")
        expect(card).to_contain_text("It was killed")
        expect(card.locator("li")).to_have_count(40)
        visitor.leave()
