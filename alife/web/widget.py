"""The widget that carries requests from the templates in `front` to a world, and answers back."""

from pathlib import Path
from typing import Any

import ipyvue
import traitlets

from alife.web.spectator import Watch

FRONT = Path(__file__).with_name("front")
_PARTS = ("world-map", "card", "chart", "chooser", "transport", "experiments", "keeping")


def _read(name: str) -> str:
    return (FRONT / name).read_text(encoding="utf-8")


class Screen(ipyvue.VueTemplate):
    """Closing it frees its world."""

    visit = traitlets.Instance(Watch)
    news = traitlets.Int().tag(sync=True)  # when this changes, the browser asks again

    def __init__(self, **traits: Any) -> None:
        parts = {f"alife-{part}": _read(f"{part}.vue") for part in _PARTS}
        template = f"{_read('screen.vue')}<style>{_read('style.css')}</style>"
        super().__init__(template=template, components=parts, **traits)

    def vue_ask(self, message: object) -> None:
        sights, picture, file = self.visit.answer(message)
        self.send({"method": "show", "args": [sights]}, [picture, file])

    def close(self) -> None:
        self.visit.close()
        super().close()

    def __repr__(self) -> str:
        return "<a page of alife, which shows in a notebook that is running>"
