"""What is drawn over the view: band names, rays, the stamp, the details and a question."""

import textwrap
from collections.abc import Iterable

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
from alife.window.lettering import BODY, FAINT, STRONG, TABLE, TITLE, TYPED, WARNING, Pen

CARD_WIDTH = 404
TABLE_LETTERS = 54


def band_names(view: Surface, pen: Pen, lens: Lens, snapshot: Snapshot) -> None:
    """Each band's name and rule, where it meets the left edge of the picture."""
    climate, taken = snapshot.scenario.climate, Rect(0, -1, 0, 0)
    for band, edge, y in marks.band_labels(lens, snapshot.band_of_row):
        text = pen.shortened(climate[band].rule, BODY, 150)
        if len(climate) > 1:
            text = f"{pen.shortened(climate[band].name, BODY, 150)}  {text}"
        label = pen.line(text, BODY).get_rect().inflate(28, 6)
        label.midright = (edge - 12, y)
        label.left = max(label.left, 8)
        label.clamp_ip(view.get_rect())
        if label.top >= taken.bottom:
            taken = _card(view, label, radius=10)
            pygame.draw.circle(view, palette.distinct(band), (label.left + 11, label.centery), 4)
            pen.write(view, text, midleft=(label.left + 20, label.centery))


def rays(view: Surface, camera: Camera, details: Details) -> None:
    lines, tips = marks.rays(camera, details.rays)
    for start, end in lines:
        pygame.draw.aaline(view, palette.ACCENT, start, end)
    for tip in tips:
        pygame.draw.aacircle(view, palette.ACCENT, tip, max(camera.scale / 6, 1.5))
    dots(view, camera, details.cells, rim=palette.PAPER)


def dots(view: Surface, camera: Camera, cells: Array, rim: str | None = None) -> None:
    radius = max(camera.scale * 0.3, 1.5)
    for point in marks.spots(camera, cells):
        if rim:
            pygame.draw.aacircle(view, rim, point, radius + 1.5)
        pygame.draw.aacircle(view, palette.ACCENT, point, radius)


def details_card(view: Surface, pen: Pen, details: Details) -> None:
    genes = {name: f"{value:.3g}" for name, value in details.genes.items()}
    learned = [
        piece
        for line in details.learned.splitlines()[:60]
        for piece in textwrap.wrap(line[:500], TABLE_LETTERS)
    ]
    n_pairs = sum((len(each) + 1) // 2 for each in (details.facts, genes))
    height = min(106 + 17 * n_pairs + 14 * len(learned), view.get_height() - 20)
    area = _card(view, Rect(view.get_width() - CARD_WIDTH - 10, 10, CARD_WIDTH, height))
    card = view.subsurface(area.inflate(-24, -16).clip(view.get_rect()))
    pen.write(card, f"Organism {details.id}", TITLE, topleft=(0, 2))
    top = _pairs(card, pen, details.facts.items(), 28)
    pen.write(card, "Genes", STRONG, topleft=(0, top + 10))
    top = _pairs(card, pen, genes.items(), top + 29)
    pen.write(card, "What it has learned", STRONG, topleft=(0, top + 10))
    for index, line in enumerate(learned):
        pen.write(card, line, TABLE, topleft=(0, top + 29 + 14 * index))


def _pairs(card: Surface, pen: Pen, pairs: Iterable[tuple[str, str]], top: int) -> int:
    """Names and values in two columns. Returns where they end."""
    bottom = top
    for index, (name, value) in enumerate(pairs):
        left, bottom = index % 2 * 190, top + (index // 2 + 1) * 17
        pen.write(card, pen.shortened(name, FAINT, 95), FAINT, topleft=(left, bottom - 17))
        pen.write(card, pen.shortened(value, BODY, 88), topleft=(left + 98, bottom - 17))
    return bottom


def question_card(view: Surface, pen: Pen, question: Question, refusal: str) -> None:
    complaints = textwrap.wrap(refusal, 76)[:5]
    area = Rect(0, 0, 640, 78 + 44 * (question.text is not None) + 17 * len(complaints))
    area.center = view.get_rect().center
    inner = _card(view, area).inflate(-40, -28)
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


def _card(view: Surface, area: Rect, radius: int = 8) -> Rect:
    pygame.draw.rect(view, palette.PAPER, area, border_radius=radius)
    pygame.draw.rect(view, palette.FAINT_TEXT, area, width=1, border_radius=radius)
    return area
