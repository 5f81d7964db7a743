"""Take viewer.png and viewer-histories.png, two screenshots of the page of `alife view`."""

from pathlib import Path

from docs.pictures import eden
from docs.pictures.files import finished_run, save_png
from tests.browsing import Visitor, chromium, served

STRIKE_STEP, STRUCK_STEPS, CONTROL_STEPS = 1000, 2200, 2500
SETTLING = 6000  # milliseconds for the page to finish drawing, and for its notices to fade


def photograph(visitor: Visitor, name: str) -> None:
    visitor.page.mouse.move(0, 0)
    visitor.page.evaluate("() => document.activeElement.blur()")
    visitor.page.wait_for_timeout(SETTLING)
    save_png(visitor.page.screenshot(full_page=True), name)


def follow_an_organism(visitor: Visitor) -> None:
    visitor.turn_to("Inspect")
    visitor.press("Follow the largest")
    visitor.button("Let go").wait_for()


def go_back(visitor: Visitor) -> None:
    """Go to the step of the strike with the keys of a chart, 100 steps at a time from the start."""
    for step in range(0, STRIKE_STEP + 1, 100):
        visitor.page.locator(".chart svg").first.press("PageUp" if step else "Home")
        visitor.page.locator(".alife .step").get_by_text(f"{step:,}", exact=True).wait_for()


def strike(visitor: Visitor) -> None:
    """Kill most organisms, play on, and name the history with the strike and the one without."""
    page = visitor.page
    visitor.turn_to("Experiment")
    page.get_by_label("Share").fill("90")
    visitor.press("Strike")
    page.get_by_label("Speed").press("End")
    visitor.press("Play")
    visitor.wait_for_step(STRUCK_STEPS)
    visitor.press("Pause")
    visitor.turn_to("Histories")
    for n, name in enumerate(["control", "struck"]):
        page.get_by_label("Name").nth(n).fill(name)
        page.keyboard.press("Enter")
        page.locator(".chart").last.get_by_text(name).wait_for()


def draw(runs: Path) -> None:
    folder = finished_run(runs, "eden", eden.STEP)
    with chromium() as browser:
        with served(folder) as (address, _):
            follow_an_organism(visitor := Visitor(browser, address))
            photograph(visitor, "viewer.png")
        with served(folder, "--at", CONTROL_STEPS) as (address, _):
            go_back(visitor := Visitor(browser, address))
            strike(visitor)
            photograph(visitor, "viewer-histories.png")
