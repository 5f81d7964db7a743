"""The widget carries requests from the scripts in `front` to a screen, and answers back."""

from typing import Any

import anywidget
import traitlets

from alife.web.hosts import FRONT


def _read(name: str) -> str:
    return (FRONT / name).read_text(encoding="utf-8")


class Widget(anywidget.AnyWidget):
    """The page or its map in a notebook. Closing it frees its world."""

    _esm, _css = _read("widget.js"), _read("style.css")
    _scripts = traitlets.Dict({path.name: _read(path.name) for path in FRONT.glob("*.js")}).tag(
        sync=True
    )
    screen: Any = traitlets.Any()  # a Screen
    news = traitlets.Int().tag(sync=True)  # when this changes, the browser asks again

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.on_msg(self._answer)

    def _answer(self, _widget: object, request: Any, _buffers: object) -> None:
        """Answer a request, or send a file. Every view gets it, so it says whose it is."""
        if "file" in request:
            file = self.screen.file(request["file"])
            self.send({"to": request["file"]}, [file.content] if file else [])
        else:
            sights, picture = self.screen.answer(request)
            self.send({"to": request.get("ticket"), "sights": sights}, [picture])

    def close(self) -> None:
        self.screen.close()
        super().close()

    def __repr__(self) -> str:
        return "<a page of alife, which shows in a notebook that is running>"
