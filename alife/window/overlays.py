"""What is drawn over the view: band names, rays, the stamp and a question."""

import textwrap

import pygame
from pygame import Rect, Surface

from alife.render import palette
from alife.render.camera import Camera
from alife.render.picture import Lens
from alife.terms import Array
from alife.watching import marks
from alife.watching.details import Details
from alife.watching.stage import Snapshot
from alife.window.dialogue import Question
from alife.window.lettering import BODY, FAINT, TITLE, TYPED, WARNING, Pen


def band_names(view: Surface, pen: Pen, lens: Lens, snapshot: Snapshot) -> None:
    """Each band's name and rule, where it meets the left edge of the picture."""
    taken = Rect(0, -1, 0, 0)
    for band, edge, y in marks.band_labels(lens, snapshot.band_of_row):
        words = filter(None, snapshot.label_of(band))
        text = "  ".join(pen.shortened(each, BODY, 150) for each in words)
        label = pen.line(text, BODY).get_rect().inflate(28, 6)
        label.midright = (edge - 12, y)
        label.left = max(label.left, 8)
        label.clamp_ip(view.get_rect())
        if label.top >= taken.bottom:
            taken = plate(view, label, radius=10)
            pygame.draw.circle(view, palette.distinct(band), (label.left + 11, label.centery), 4)
            pen.write(view, text, midleft=(label.left + 20, label.centery))


def rays(view: Surface, camera: Camera, details: Details) -> None:
    lines, tips = marks.rays(camera, details.rays)
    look = marks.BOLD if details.genome is None else marks.AMONG_ROLES
    for start, end in lines:
        pygame.draw.aaline(view, look.colour, start, end)
    for tip in tips:
        pygame.draw.aacircle(view, look.colour, tip, max(camera.scale * look.tip, 1.5))
    dots(view, camera, details.cells, look, rim=palette.PAPER)


def dots(
    view: Surface,
    camera: Camera,
    cells: Array,
    look: marks.Look = marks.BOLD,
    rim: str | None = None,
) -> None:
    radius = max(camera.scale * look.dot, 1.5)
    for point in marks.spots(camera, cells):
        if rim:
            pygame.draw.aacircle(view, rim, point, radius + 1.5)
        pygame.draw.aacircle(view, look.colour, point, radius)


def question_card(view: Surface, pen: Pen, question: Question, refusal: str) -> None:
    complaints = textwrap.wrap(refusal, 76)[:5]
    area = Rect(0, 0, 640, 78 + 44 * (question.text is not None) + 17 * len(complaints))
    area.center = view.get_rect().center
    inner = plate(view, area).inflate(-40, -28)
    title = pen.shortened(question.title, TITLE, inner.width)
    top = pen.write(view, title, TITLE, topleft=inner.topleft).bottom + 10
    if question.text is not None:
        box = Rect(inner.left, top, inner.width, 32)
        pygame.draw.rect(view, palette.PANEL, box, border_radius=5)
        text, start = question.text[-62:], (box.left + 10, box.centery)
        if question.is_suggestion:
            pygame.draw.rect(view, palette.RULE, pen.line(text, TYPED).get_rect(midleft=start))
        end = pen.write(view, text, TYPED, midleft=start).right if text else start[0]
        pygame.draw.rect(view, palette.ACCENT, (end + 1, box.top + 7, 2, 18))
        top = box.bottom + 8
    for index, line in enumerate(complaints):
        pen.write(view, line, WARNING, topleft=(inner.left, top + 17 * index))
    pen.write(view, question.hint, FAINT, bottomleft=inner.bottomleft)


def plate(view: Surface, area: Rect, radius: int = 8) -> Rect:
    pygame.draw.rect(view, palette.PAPER, area, border_radius=radius)
    pygame.draw.rect(view, palette.FAINT_TEXT, area, width=1, border_radius=radius)
    return area
