"""`alife view`, in Chromium."""

import base64
import io
import re
import signal

import numpy as np
import psutil
import pytest
from browsing import TABLET, Relay, served
from folders import TINY, run_here, tiny, wait_until
from PIL import Image
from playwright.sync_api import expect
from visiting import assert_run_leads_to, write_tiny
from worlds import small_tissues

import alife
from alife.organisms.roles.table import USUAL_ROLES
from alife.web.hosts.desktop import _file_that_leads_to
from alife.world.pictures import palette

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=alert(1)>{{7*7}}"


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
        assert chart.locator("polyline").last.get_attribute("points").split()[3][:3] == "60,"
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
    for _ in range(10):  # which make one event
        page.get_by_label("Light slider").press("ArrowRight")
    expect(page.locator(".passing")).to_contain_text("light")
    visitor.enter("Spores", "0.2")
    visitor.enter("Rule", "B2/S23")
    visitor.press("Strike")
    page.get_by_label("Learner", exact=True).select_option("random")
    visitor.press("Place")
    for pen, start in (("Erase", (0.3, 0.2)), ("Draw", (0.3, 0.8))):
        visitor.press(pen)
        expect(visitor.button(pen)).to_have_attribute("aria-pressed", "true")
        visitor.drag(start, (0.7, 0.5))
    visitor.turn_to("Keep")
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
        field.fill(good)
        expect(alert).to_have_count(0)


def test_each_tab_has_its_own_world_and_keeps_it_through_a_reload_and_back(visit, address):
    first, second = visit(address), visit(address)
    for each in (first, second):
        each.restart_paused()
    first.step(4)
    second.step(1)
    picture, page = first.picture(), first.page
    points = page.locator("polyline").first.get_attribute("points")
    for leave_and_return in (
        page.reload,
        lambda: (page.goto(f"{address}/style.css"), page.go_back()),
    ):
        leave_and_return()
        expect(page.locator(".step")).to_have_text("4")
        assert first.picture() == picture and page.title() == "tiny · alife"
        assert page.locator("polyline").first.get_attribute("points") == points
    assert second.number("step") == 1


def test_undo_brings_back_a_world_after_a_restart(visitor):
    page = visitor.page
    visitor.step(3)
    page.get_by_label("Scenario", exact=True).select_option("plague")
    expect(page.get_by_label("Seed")).to_have_value("")
    visitor.enter("Seed", "5")
    expect(page.locator(".step")).to_have_text("0")
    page.locator(".frame").focus()
    page.keyboard.press("Control+z")
    expect(page.locator(".step")).to_have_text("3")
    expect(page.get_by_label("Seed")).to_have_value("1")


def test_under_a_prefix_it_outlasts_a_cut_a_lost_answer_and_a_slow_line(visit, outside):
    with (
        served(write_tiny(), **outside.environment) as (link, _),
        Relay(link) as relay,
    ):
        visitor = visit(relay.address)
        page, notice = visitor.page, visitor.page.get_by_text("The connection is lost")
        visitor.wait_for_step(5)
        relay.is_cut = True
        expect(notice).to_be_visible()
        page.wait_for_timeout(2000)
        stopped_at, relay.is_cut = visitor.number("step"), False
        visitor.wait_for_step(stopped_at + 5)
        expect(notice).to_have_count(0)

        visitor.restart_paused()
        relay.loses_answers = True
        visitor.press("Step")
        expect(notice).to_be_visible()
        relay.delay = 9  # seconds, which is longer than the page waits
        page.wait_for_timeout(1500)
        relay.loses_answers, relay.delay = False, 1.5
        expect(page.locator(".step")).to_have_text("1")
        relay.delay = 0
        page.wait_for_timeout(2000)  # for the requests that are still on their way
        visitor.step()
        assert visitor.number("step") == 2
        assert page.request.get(link.rsplit("/", 2)[0]).status == 403


def test_behind_a_hub_that_checks_its_users_no_link_is_needed(visit, outside):
    with (
        served(write_tiny(), "--no-private", **outside.environment) as (address, _),
        Relay(address) as relay,
    ):
        assert relay.address.endswith(f"{Relay.PREFIX}/")
        visit(relay.address).wait_for_step(2)


def test_the_file_that_a_desktop_opens_leads_to_the_page(visit, outside, workdir, monkeypatch):
    with served(write_tiny(), **outside.environment) as (link, _):
        monkeypatch.setenv("HOME", str(workdir))
        with _file_that_leads_to(link) as file:
            visitor = visit(file.as_uri())
            visitor.page.wait_for_url(link)
        visitor.faults.remove(file.as_uri())
        visitor.wait_for_step(2)


def test_dragging_along_a_chart_and_painting_a_region(visitor):
    page = visitor.page
    visitor.step(10)
    box = page.locator(".chart svg").first.bounding_box()
    page.mouse.move(box["x"] + 0.18 * box["width"], box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.08 * box["width"], box["y"] + 20, steps=5)
    page.mouse.up()
    expect(page.locator(".step")).to_have_text("4")
    expect(page.get_by_text("This is the past")).to_be_visible()
    visitor.press("Regions")
    page.get_by_label("Region", exact=True).select_option("forest")
    visitor.drag((0.4, 0.3), (0.6, 0.4))
    expect(page.locator(".legend")).to_contain_text("forest")
    assert "forest" in visitor.download("Scenario").read_text()


def test_from_a_species_to_a_creature_of_ones_own(visit, outside):
    run_here("out", small_tissues())
    with served("out", **outside.environment) as (address, _):
        visitor = visit(address)
        page = visitor.page
        visitor.turn_to("Species")
        with visitor.redrawing():
            page.locator(".tree button:not(.extinct)").first.click()
        expect(page.locator(".guide")).to_contain_text("alive")
        visitor.press("Take a specimen")
        page.get_by_label("Rules").fill("any cell -> shell")
        visitor.press("Grow")
        expect(page.locator(".workshop .roles")).to_have_text(re.compile(r"^\d+ shell$"))
        with page.expect_download() as download:
            visitor.press("Download")
        download.value.save_as("mine.yaml")
        visitor.press("fern")
        expect(page.get_by_label("Rules")).not_to_have_value("any cell -> shell")
        page.get_by_label("Upload").set_input_files("mine.yaml")
        expect(page.get_by_label("Rules")).to_have_value("any cell -> shell")
        visitor.enter("How many", "1")
        visitor.turn_to("Keep")
        expect(page.locator(".keeping li")).to_contain_text("release 1 of")


@pytest.mark.parametrize("size", [(1024, 768), (1080, 700), (820, 600)])
def test_the_card_and_the_charts_fit(visit, address, size):
    visitor = visit(address, {"viewport": dict(zip(("width", "height"), size, strict=True))})
    visitor.restart_paused()
    visitor.page.mouse.click(*spot_of_a_body(visitor))
    expect(visitor.page.locator(".card h2")).to_be_in_viewport()
    assert visitor.page.locator(".chart svg").first.bounding_box()["width"] > 230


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
        for part in (".chips", ".refusal"):
            expect(page.locator(f".alife {part}").first).to_contain_text(MARKUP)
        visitor.turn_to("Inspect")
        visitor.press("Follow the largest")
        for part in (".legend", ".chart", ".card"):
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
        assert card.locator(f"path[stroke='{USUAL_ROLES['leaf'].colour}']").count() == 1
        visitor.turn_to("Experiment")
        page.get_by_label("Share").press("End")
        visitor.press("Strike")
        visitor.turn_to("Inspect")
        expect(card).to_contain_text("It was killed")
        expect(card.locator("li")).to_have_count(40)
        visitor.leave()


def test_the_card_of_a_body_with_glands(visit, outside):
    keys = {"world": {"width": 21, "height": 16}, "organisms.tissues.chain": {"length": 3}}
    world = alife.World(keys, cells=np.zeros((16, 21), bool))
    genome = "any cell -> gland 1, at most 1; any cell -> gland 3, at most 1"
    world.place([(8, 5), (8, 6), (8, 7), (8, 8)], genome=genome, learner="still", energy=2)
    world.run(2)
    world.save("glands.npz")
    with served("glands.npz", **outside.environment) as (address, _):
        visitor = visit(address)
        page, card = visitor.page, visitor.page.locator(".card")
        visitor.turn_to("Inspect")
        visitor.press("Follow the largest")
        expect(card.locator("svg.body text")).to_have_text(["1", "3"])
        expect(card.get_by_title("gland 1: at work")).to_have_text("1")
        expect(card.get_by_title("not at work")).to_have_text(["2", "3"])
        page.get_by_label("Colour by").select_option("chain 2")
        expect(page.locator(".legend")).to_contain_text("chain 2 on a cell")
        visitor.press("Show its species")
        expect(page.locator(".guide")).to_contain_text("% converting")
        visitor.leave()
