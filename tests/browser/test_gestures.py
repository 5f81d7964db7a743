"""Histories, keys, fingers and a poor line, in Chromium."""

import numpy as np
import pytest
from browsing import TABLET, Relay, served
from folders import command
from playwright.sync_api import expect
from visiting import write_tiny

import alife
from alife import lab

pytestmark = pytest.mark.browser


def test_a_duplicated_tab_gets_a_copy(visitor):
    visitor.step(3)
    twin, count = visitor.duplicate(), visitor.number("count")
    expect(twin.page.locator(".step")).to_have_text("3")
    assert twin.picture() == visitor.picture()
    twin.page.get_by_label("Share").press("End")
    twin.press("Strike")
    expect(twin.page.locator(".count")).to_have_text("0")
    for each, expected in ((visitor, count), (twin, 0)):
        each.page.reload()
        expect(each.page.locator(".step")).to_have_text("3")
        assert each.number("count") == expected
    assert count > 0 and not twin.faults


def test_a_slow_download_arrives_and_the_page_works_meanwhile(visit, address):
    with Relay(address) as relay:
        visitor = visit(relay.address)
        visitor.restart_paused()
        relay.file_delay = 10  # seconds, which is longer than the page waits for an answer
        visitor.turn_to("Keep")
        with visitor.page.expect_download() as download:
            visitor.press("Checkpoint")
        visitor.step(2)
        relay.file_delay = 0
        download.value.save_as("slow.npz")
        assert alife.World.load("slow.npz").steps == 0


def test_presses_while_the_line_is_cut_are_dropped(visit, address):
    with Relay(address) as relay:
        visitor = visit(relay.address)
        visitor.restart_paused()
        notice, count = visitor.page.get_by_text("The connection is lost"), visitor.number("count")
        relay.is_cut = True
        visitor.press("Step", "Strike", "Strike", "Step")
        expect(notice).to_be_visible()
        relay.is_cut = False
        expect(notice).to_have_count(0)
        assert (visitor.number("step"), visitor.number("count")) == (0, count)
        visitor.step()
        assert visitor.number("step") == 1


def test_a_finger_scrolls_over_a_chart_and_drags_along_it(visit, address):
    visitor = visit(address, TABLET | {"viewport": {"width": 820, "height": 600}})
    visitor.restart_paused()
    visitor.step(20)
    page, chart = visitor.page, visitor.page.locator(".chart svg").first
    chart.scroll_into_view_if_needed()
    box, scrolled = chart.bounding_box(), page.evaluate("scrollY")
    visitor.swipe((box["x"] + 20, box["y"] + 20), 3, 150)
    visitor.wait_for(f"scrollY < {scrolled} - 50")
    visitor.step()
    assert visitor.number("step") == 21
    chart.scroll_into_view_if_needed()
    page.wait_for_timeout(1000)  # for the page to come to rest
    box = chart.bounding_box()
    visitor.swipe((box["x"] + 0.4 * box["width"], box["y"] + 20), -0.2 * box["width"], 0)
    expect(page.locator(".step")).to_have_text("10")


def test_undo_just_after_a_slider_takes_back_the_slider(visitor):
    page = visitor.page
    visitor.press("Strike")
    expect(page.locator(".passing")).to_contain_text("killed")
    page.get_by_label("Light slider").press("ArrowRight")
    page.keyboard.press("Control+z")
    expect(page.locator(".passing")).to_contain_text("Undid “climate.equator.light")
    expect(page.get_by_label("Light", exact=True)).to_have_value("1.5")
    visitor.turn_to("Keep")
    expect(page.locator(".keeping li")).to_contain_text(["strike"])


def test_histories_are_named_switched_and_downloaded(visitor):
    page = visitor.page
    visitor.enter("Seed", "2")  # a world that has not yet played
    expect(visitor.button("Restart")).to_be_enabled()
    visitor.step(6)
    for step in ("5", "4"):
        page.locator(".chart svg").first.press("ArrowLeft")
        expect(page.locator(".step")).to_have_text(step)
    visitor.press("Strike")
    expect(page.locator(".chart").first.locator(".faint polyline")).to_have_count(5)
    page.locator(".chart li button").first.click()
    expect(page.locator(".own .picked")).to_have_count(1)
    visitor.turn_to("Histories")
    for n, name in enumerate(["control", "<b>struck"]):
        page.get_by_label("Name").nth(n + 1).fill(name)
        page.keyboard.press("Enter")
        expect(page.locator(".chart").last).to_contain_text(name)
    visitor.button("Show").last.click()
    expect(page.locator(".step")).to_have_text("6")
    with page.expect_download() as download:
        visitor.press("Download these 2")
    download.value.save_as("both.yaml")
    command("run both.yaml --out both --no-figures")
    runs = alife.load("both").runs
    assert dict(zip(runs["variant"], runs["steps"], strict=True)) == {"control": 6, "<b>struck": 4}


def test_a_blank_plane_is_worked_by_keys(visit, outside):
    with served("--blank", **outside.environment) as (address, _):
        visitor = visit(address)
        page, keys = visitor.page, visitor.page.keyboard
        expect(page.locator(".count")).to_have_text("0")
        page.mouse.move(*visitor.spot(0.5, 0.5))
        for key in "s][r":
            keys.press(key)
        expect(page.get_by_label("Pattern", exact=True)).to_have_value("glider")
        page.mouse.click(*visitor.spot(0.5, 0.5))
        expect(page.locator(".count")).to_have_text("5")
        keys.press("n")
        expect(page.locator(".step")).to_have_text("1")
        keys.press("Delete")
        expect(page.locator(".count")).to_have_text("0")
        keys.press("Control+z")
        expect(page.locator(".count")).to_have_text("5")
        keys.press("-")
        expect(page.locator(".speed")).to_contain_text("10 a second")
        keys.press("u")
        keys.type("B36/S23\n")
        expect(page.locator(".band")).to_contain_text("B36/S23")
        saved = lab.load_pattern(visitor.download("Pattern"))
        fate = lab.classify(saved)
        assert (saved.rule, np.sum(saved.cells), fate.dx, fate.dy) == ("B36/S23", 5, -1, 1)


def test_another_scenario_opens_with_its_own_seed(visit, outside):
    with served(write_tiny(seed=44), **outside.environment) as (address, _):
        visitor = visit(address)
        visitor.restart_paused()
        visitor.page.get_by_label("Scenario", exact=True).select_option("plague")
        visitor.press("Open")
        expect(visitor.page.get_by_label("Seed")).to_have_value(
            str(alife.load_scenario("plague").seed)
        )
