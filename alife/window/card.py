"""The card of the organism that is followed and, with tissues, a second for its anatomy."""

import textwrap
from collections.abc import Iterable

import pygame
from pygame import Rect, Surface

from alife.render import palette
from alife.watching.details import Details, Portrait
from alife.watching.genome import Rule
from alife.window.lettering import BODY, FAINT, STRONG, TABLE, TITLE, Pen
from alife.window.overlays import plate

CARD_WIDTH = 404
TABLE_LETTERS, RULE_LETTERS = 54, 60
PORTRAIT_SIDE = 132
GENOME_TOP, RULE_LINE = PORTRAIT_SIDE + 32, 15
WORKING, IDLE = BODY._replace(size=11), FAINT._replace(size=11)


def draw(view: Surface, pen: Pen, details: Details) -> None:
    _organism(view, pen, details)
    if details.genome is not None:
        _anatomy(view, pen, details, details.genome)


def _organism(view: Surface, pen: Pen, details: Details) -> None:
    genes = {name: f"{value:.3g}" for name, value in details.genes.items()}
    learned = [
        piece
        for line in details.learned.splitlines()[:60]
        for piece in textwrap.wrap(line[:500], TABLE_LETTERS)
    ]
    n_pairs = sum((len(each) + 1) // 2 for each in (details.facts, genes))
    height = min(106 + 17 * n_pairs + 14 * len(learned), view.get_height() - 20)
    area = plate(view, Rect(view.get_width() - CARD_WIDTH - 10, 10, CARD_WIDTH, height))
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


def _anatomy(view: Surface, pen: Pen, details: Details, genome: list[Rule]) -> None:
    lines = genome_lines(genome, (view.get_height() - 44 - GENOME_TOP) // RULE_LINE)
    area = plate(view, Rect(10, 10, CARD_WIDTH, 24 + GENOME_TOP + RULE_LINE * len(lines)))
    card, left = view.subsurface(area.inflate(-24, -20).clip(view.get_rect())), PORTRAIT_SIDE + 14
    _portrait(card, Rect(0, 2, PORTRAIT_SIDE, PORTRAIT_SIDE), details.portrait)
    pen.write(card, details.facts["species"], TITLE, topleft=(left, 2))
    for index, (label, colour) in enumerate(details.portrait.key):
        x, y = left + index % 2 * 110, 28 + index // 2 * 17
        pygame.draw.aacircle(card, colour, (x + 5, y + 7), 5)
        pen.write(card, label, topleft=(x + 16, y))
    pen.write(card, "Diet so far", STRONG, topleft=(left, PORTRAIT_SIDE - 32))
    pen.write(card, details.diet, topleft=(left, PORTRAIT_SIDE - 14))
    heading = pen.write(card, "Genome", STRONG, topleft=(0, GENOME_TOP - 20))
    if genome:
        note = f"{sum(rule.is_at_work for rule in genome)} of {len(genome)} at work (dotted)"
        pen.write(card, note, FAINT, topleft=(heading.right + 10, heading.top))
    for index, (text, is_at_work, dot) in enumerate(lines):
        top = GENOME_TOP + RULE_LINE * index
        if dot:
            pygame.draw.aacircle(card, dot, (5, top + 6), 4)
        pen.write(card, text, WORKING if is_at_work else IDLE, topleft=(16, top))


def genome_lines(genome: list[Rule], room: int) -> list[tuple[str, bool, str | None]]:
    """Each one's text, whether it is at work, and its dot. Idle rules are the first left out."""
    texts = [*map(_wrapped, genome)]
    kept = sorted(range(len(genome)), key=lambda n: not genome[n].is_at_work)
    while kept and sum(len(texts[n]) for n in kept) + (len(kept) < len(genome)) > room:
        kept.pop()
    lines = [
        (text, genome[n].is_at_work, genome[n].colour if genome[n].is_at_work and not k else None)
        for n in sorted(kept)
        for k, text in enumerate(texts[n])
    ]
    if n_more := len(genome) - len(kept):
        lines.append((f"and {n_more} more, for which the window is too short", False, None))
    return lines or [("It has no rules.", False, None)]


def _wrapped(rule: Rule) -> list[str]:
    outcome = f"\N{RIGHTWARDS ARROW} {rule.outcome}".replace(" ", "\N{NO-BREAK SPACE}")
    return textwrap.wrap(f"{rule.condition} {outcome}", RULE_LETTERS, subsequent_indent="    ")


def _portrait(card: Surface, area: Rect, portrait: Portrait) -> None:
    pygame.draw.rect(card, palette.PANEL, area, border_radius=8)
    scale = area.width / 2 / portrait.reach
    for radius, rim in ((0.58, palette.TEXT), (0.47, None)):
        for x, y, colour in portrait.spots:
            centre = area.centerx + x * scale, area.centery + y * scale
            pygame.draw.aacircle(card, rim or colour, centre, radius * scale)
