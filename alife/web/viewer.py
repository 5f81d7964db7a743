"""The viewer is the part of the page that only looks: the map, and the followed organism's card."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from alife.automaton.projection import NO_CELL
from alife.errors import InputError
from alife.terms import Array
from alife.web.brushes import Point, Stamp, nearby
from alife.web.card import fate_of
from alife.web.overlay import overlay
from alife.web.protocol import Index, Payload, Pixel, Typed, control
from alife.web.snapshot import Focus, Snapshot
from alife.world.pictures.camera import Camera, Size
from alife.world.pictures.picture import Renderer
from alife.world.simulation import Simulation, Turnover

TURN_RATE = 8.0  # degrees a second
FOLLOW_RATE = 8.0  # how briskly the camera closes in on an organism, each second
FOLLOW_SLACK = 4  # pixels that it may be off before the camera moves
FOLLOW_SCALE = 11.0  # pixels to a cell: close enough to see the rays
ROLES_SCALE = 18.0  # and to see its roles
PATTERN_SCALE = 14.0


class Viewer:
    """A viewer draws the page's map from snapshots of a world, and never touches the world.

    Its controls, such as zoom and pan, work only once it has had a snapshot.
    """

    camera: Camera

    def __init__(self) -> None:
        self.snapshot: Snapshot | None = None
        self.focus = Focus({})
        self.is_held = False  # whether the camera keeps still, as it must under a pen
        self._size: Size = (900, 400)
        self._is_turning, self._is_tracking = True, False
        self._lens: Renderer | None = None
        self._drawn: Snapshot | None = None
        self._card: Payload | None = None  # which stays when its organism has died
        self._fates: dict[int, str] = {}  # of those that were followed in the present world
        self._aim: tuple[Point, Stamp | None] | None = None

    @property
    def _shown(self) -> Snapshot:
        assert self.snapshot is not None
        return self.snapshot

    def watch(self, world: Simulation) -> None:
        """Listen for deaths in a new world, so the page can say how a followed organism died."""

        def note_fate(turnover: Turnover) -> None:
            if (own := self.focus.followed) is not None and (fate := fate_of(turnover, own)):
                self._fates[own] = fate

        self._fates = {}
        world.listen(note_fate)

    def show(self, snapshot: Snapshot | None) -> bool:
        """Take a snapshot of the world as the one for the page to draw, and say if it is new."""
        if snapshot is None or snapshot is self.snapshot:
            return False
        last, self.snapshot = self.snapshot, snapshot
        if last is None or last.lattice != snapshot.lattice:
            is_globe = last is not None and self.camera.globe
            self.camera = _first_camera(snapshot, self._size)
            self.project(is_globe)
        if (card := snapshot.card) and card["id"] == self.focus.followed:
            if self._card and self._card["birth"] != card["birth"]:
                self.follow(None)  # in another history, the same id is somebody else
            else:
                self._card = card
        return True

    def resize(self, size: Size) -> None:
        self._size = size
        if self.snapshot and self.camera.size != size:
            resized = replace(self.camera, size=size)
            self.camera = resized.zoomed(resized.whole.scale / self.camera.whole.scale)

    def drift(self, seconds: float) -> None:
        """Move the map's camera by `seconds` worth of tracking an organism or turning the globe."""
        if self.snapshot is None or self.is_held:
            return
        camera, cells = self.camera, self.snapshot.cells
        if self._is_tracking and cells is not None and self.snapshot.card is self._card:
            x, y = camera.lattice.centres(cells[:1])
            east, south = camera.lattice.shorter_way(x - camera.x)[0], y[0] - camera.y
            if np.hypot(east, south) * camera.scale > FOLLOW_SLACK:
                share = min(FOLLOW_RATE * seconds, 1)
                self.camera = camera.at(camera.x + share * east, camera.y + share * south)
        elif camera.globe and self._is_turning:
            self.camera = camera.turned(-TURN_RATE * seconds * camera.whole.scale / camera.scale)

    def follow(self, organism_id: int | None) -> None:
        if organism_id != self.focus.followed:
            self.focus, self._card = self.focus._replace(followed=organism_id), None
        self._is_tracking = organism_id is not None

    def redraw(self) -> None:
        self._drawn = None

    def picture(self) -> bytes:
        """Return the page's map as a PNG, or empty bytes if it is the same as at the last call."""
        if (snapshot := self.snapshot) is None:
            return b""
        if self._lens is None or not self._lens.fits(self.camera, snapshot.band_of_row):
            self._lens, self._drawn = Renderer(self.camera, snapshot.band_of_row), None
        if snapshot is self._drawn:
            return b""
        self._drawn = snapshot
        return self._lens.png(snapshot.inked)

    def payloads(self) -> Payload:
        if (snapshot := self.snapshot) is None or self._lens is None:
            return {"view": None}
        card, is_globe = self._card, self.camera.globe
        if card and snapshot.card is None and snapshot.focus.followed == card["id"]:
            absence = f"It is not alive at step {snapshot.view['step']:,}."
            card = card | {"fate": self._fates.get(card["id"], absence)}
        point, stamp = self._aim or ((-1, -1), None)
        row = self.cell_at(point) // snapshot.lattice.width
        camera = {"globe": is_globe, "turning": self._is_turning}
        camera |= {"is_moving": is_globe and self._is_turning and not self.is_held}
        return snapshot.payloads | {
            "view": snapshot.view | camera,
            "overlay": overlay(self._lens, snapshot, self.stamped(point, stamp)),
            "card": card,
            "aimed_band": int(snapshot.band_of_row[row]) if row >= 0 else None,
        }

    def cell_at(self, point: Point) -> int:
        if not all(0 <= at < side for at, side in zip(point, self.camera.size, strict=True)):
            return NO_CELL
        return int(self.camera.cells_at(np.array(point[:1]), np.array(point[1:]))[0])

    def stamped(self, point: Point, stamp: Stamp | None) -> Array:
        """Return, sorted, the cells that a Life pattern would cover if stamped at a map's pixel."""
        if stamp is None or (cell := self.cell_at(point)) == NO_CELL:
            return np.zeros(0, np.int64)
        return np.unique(stamp.cells(self.camera.lattice, cell, self._shown.torus))

    @control
    def aim(self, point: tuple[Pixel, Pixel] | None, stamp: Stamp | None) -> None:
        """Note where the mouse is on the map, to show its band and where a stamp would fall."""
        self._aim = point and (point, stamp)

    @control
    def zoom(
        self, factor: Annotated[float, Field(gt=0, le=100)], x: Pixel | None, y: Pixel | None
    ) -> None:
        about = None if x is None or y is None or self._is_tracking else (x, y)
        self.camera = self.camera.zoomed(factor, about)

    @control
    def pan(self, right: Pixel, down: Pixel) -> None:
        self._is_turning &= not self.camera.globe  # or it would slip from the hand
        self._is_tracking, self.camera = False, self.camera.panned(right, down)

    @control
    def show_all(self) -> None:
        self._is_tracking, self.camera = False, self.camera.whole

    @control
    def project(self, globe: bool) -> None:
        if globe != self.camera.globe:
            camera = replace(self.camera, globe=globe)
            self.camera = camera if self._is_tracking else camera.whole

    @control
    def turn(self, turning: bool) -> None:
        self._is_turning = turning

    @control
    def colour(self, by: Index) -> None:
        if by >= len(offered := self._shown.view["colourings"]):
            raise InputError("This world has no such colouring. Choose one from the list.")
        colours = self.focus.colours | {tuple(offered): offered[by]}
        self.focus = self.focus._replace(colours=colours, lit=None)

    @control
    def light_up(self, species: Typed | None) -> None:
        self.focus = self.focus._replace(lit=species)

    @control
    def pick(self, x: Pixel, y: Pixel, reach: Annotated[int, Field(ge=0, le=40)]) -> None:
        """Follow the nearest organism within `reach` pixels, or nobody if there is none."""
        owners, cells = self._shown.inked.owners, nearby(self.camera, (x, y), reach)
        found = [] if owners is None else [each for each in owners[cells].tolist() if each >= 0]
        self.follow(found[0] if found else None)
        if found:
            self._close_in((x, y))

    @control
    def pick_largest(self) -> None:
        if (owners := self._shown.inked.owners) is not None and owners.max() >= 0:
            ids, sizes = np.unique(owners[owners >= 0], return_counts=True)
            self.follow(int(ids[sizes.argmax()]))
            self._close_in(None)

    @control
    def let_go(self) -> None:
        if self.focus.followed is not None:
            self.follow(None)
            self.show_all()

    def _close_in(self, about: Point | None) -> None:
        scale = ROLES_SCALE if "role" in self._shown.view["colourings"] else FOLLOW_SCALE
        self.camera = self.camera.zoomed(max(scale / self.camera.scale, 1), about)


def _first_camera(snapshot: Snapshot, size: Size) -> Camera:
    camera = Camera.over_map(snapshot.lattice, size)
    if snapshot.extent is None:
        return camera
    fitting = min(
        pixels / (cells + 20) for pixels, cells in zip(size, snapshot.extent, strict=True)
    )
    return camera.zoomed(max(min(fitting, PATTERN_SCALE) / camera.scale, 1))
