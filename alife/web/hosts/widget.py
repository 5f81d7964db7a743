"""The widget passes the browser's requests to a Screen, and the Screen's answers back."""

from typing import Any

import anywidget
import traitlets

from alife.web.hosts import FRONT


def _read(name: str) -> str:
    return (FRONT / name).read_text(encoding="utf-8")


class Widget(anywidget.AnyWidget):
    """A widget shows the page or its map in a notebook. Closing it frees its world."""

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
        """Answer a request from the page in a notebook, or send it a file to download.

        Every view of the widget receives the reply, so the reply's key `to` names the request that
        it is for.
        """
        if "file" in request:
            file = self.screen.file(request["file"])
            self.send({"to": request["file"]}, [file.content] if file else [])
        else:
            payloads, picture = self.screen.answer(request)
            self.send({"to": request.get("ticket"), "payloads": payloads}, [picture])

    def close(self) -> None:
        self.screen.close()
        super().close()

    def __repr__(self) -> str:
        return "<a page of alife, which shows in a notebook that is running>"
