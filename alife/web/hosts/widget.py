"""The widget that carries requests from the scripts in `front` to a world, and answers back."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from alife.web.spectator import Watch

FRONT = Path(__file__).parents[1] / "front"


def _read(name: str) -> str:
    return (FRONT / name).read_text(encoding="utf-8")


class Screen(anywidget.AnyWidget):
    """Closing it frees its world."""

    _esm, _css = _read("widget.js"), _read("style.css")
    _scripts = traitlets.Dict({path.name: _read(path.name) for path in FRONT.glob("*.js")}).tag(
        sync=True
    )
    visit = traitlets.Instance(Watch)
    news = traitlets.Int().tag(sync=True)  # when this changes, the browser asks again

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.on_msg(self._answer)

    def _answer(self, _widget: object, request: Any, _buffers: object) -> None:
        """Every view of the widget gets it, so it says whose request it is for."""
        sights, picture, file = self.visit.answer(request)
        self.send({"to": request.get("ticket"), "sights": sights}, [picture, file])

    def close(self) -> None:
        self.visit.close()
        super().close()

    def __repr__(self) -> str:
        return "<a page of alife, which shows in a notebook that is running>"
