"""The page in a real Chromium: its frames, and how soon it answers. Both share this machine."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from browsing import Visitor, chromium, served
from timing import Row

EARTH_AGE, EDEN_AGE, LARGE_AGE = 300, 3000, 100  # steps taken first, so that the worlds are crowded
SECONDS = 10
CLICKS = 40

# A frame counts only if it shows a new step.
FRAMES = """async (seconds) => {
  let frames = 0;
  const observer = new MutationObserver(() => frames++);
  const anything = { childList: true, characterData: true, subtree: true };
  observer.observe(document.querySelector(".alife .step"), anything);
  await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  observer.disconnect();
  return frames / seconds;
}"""

# From a click on Map or Globe until the server's picture of that is drawn, which marks the button.
ANSWER = """async () => {
  const button = document.querySelector(".world-map .group [aria-pressed=false]");
  const began = performance.now();
  button.click();
  while (button.ariaPressed !== "true") await new Promise(requestAnimationFrame);
  return performance.now() - began;
}"""


def flat_out_to(visitor: Visitor, step: int) -> None:
    visitor.page.get_by_label("Speed").press("End")
    visitor.wait_for_step(step)


def frames(browser: Any, scenario: str, age: int) -> Iterator[Row]:
    """Count the frames in a second at the speed that the page opens with, which allows 20."""
    with served(scenario) as (address, _):
        visitor = Visitor(browser, address)
        speed = visitor.page.get_by_label("Speed")
        usual = speed.input_value()
        flat_out_to(visitor, age)
        speed.fill(usual)
        for view, name in (("Map", "the map"), ("Globe", "the turning globe")):
            visitor.press(view)
            rate = visitor.page.evaluate(FRAMES, SECONDS)
            yield f"The page playing `{scenario}`: {name}", f"{rate:.0f} frames a second"
        visitor.leave()


def answer(visitor: Visitor) -> float:
    time.sleep(0.1)
    return visitor.page.evaluate(ANSWER)


def told(delays: list[float]) -> str:
    return f"{median(delays):.0f} ms, and {max(delays):.0f} ms at worst of {len(delays)}"


def answers_on_large(browser: Any) -> Row:
    with served("large") as (address, _):
        visitor = Visitor(browser, address)
        flat_out_to(visitor, LARGE_AGE)
        delays = [answer(visitor) for _ in range(CLICKS)]
        visitor.leave()
    return "The page answering a click while `large` runs flat out", told(delays)


def answers_while_compiling(browser: Any) -> Row:
    with TemporaryDirectory() as empty, served("earth", ALIFE_CACHE_DIR=empty) as (address, _):
        visitor, delays = Visitor(browser, address), []
        while visitor.number("step") == 0:
            delays.append(answer(visitor))
        visitor.leave()
    return "The page answering a click while kernels compile", told(delays)


def measure() -> Iterator[Row]:
    with chromium() as browser:
        yield from frames(browser, "earth", EARTH_AGE)
        yield from frames(browser, "eden", EDEN_AGE)
        yield answers_on_large(browser)
        yield answers_while_compiling(browser)
