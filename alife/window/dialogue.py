"""The questions that the window asks: which rule, which file, and whether to throw work away."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from alife.errors import InputError
from alife.render.projection import NO_CELL
from alife.watching import saving
from alife.watching.stage import Stage
from alife.watching.viewer import Viewer

MAX_TYPED = 1000

Answers = dict[str, Callable[[], None]]  # by the name of the key


@dataclass
class Question:
    title: str
    hint: str
    answers: Answers
    text: str | None = None  # None if it is answered with one key
    is_suggestion: bool = True  # whether typing replaces the text


class Dialogue:
    """At most one question is open. One that is refused stays open, so it can be put right."""

    def __init__(self, viewer: Viewer) -> None:
        self.question: Question | None = None
        self.closed = False  # the window
        self._viewer = viewer

    def key(self, name: str) -> None:
        question = self.question
        assert question is not None
        if name == "escape":
            self._dismiss()
        elif name in question.answers:
            question.answers[name]()
        elif name in ("backspace", "right", "end") and question.text:
            question.text = question.text[:-1] if name == "backspace" else question.text
            question.is_suggestion = False

    def type(self, text: str) -> None:
        if (question := self.question) and question.text is not None:
            question.text = ("" if question.is_suggestion else question.text) + text
            question.text, question.is_suggestion = question.text[:MAX_TYPED], False

    def ask_rule(self) -> None:
        """For the band under the pointer, or else for all."""
        snapshot, cell = self._viewer.snapshot, self._viewer.cell_at(self._viewer.pointer)
        one_band = cell != NO_CELL and len(snapshot.scenario.climate) > 1
        row = cell // snapshot.lattice.width
        self._ask_rule_of(int(snapshot.band_of_row[row]) if one_band else None)

    def ask_where_to_save(self, then_close: bool = False) -> None:
        scenario = self._viewer.snapshot.scenario
        is_plain = scenario.organisms is None and len(scenario.climate) == 1
        self._ask_file(".rle" if is_plain else saving.CHECKPOINT, then_close)

    def ask_to_close(self) -> None:
        if not self._viewer.unsaved:
            self.closed = True
            return
        answers: Answers = {"s": partial(self.ask_where_to_save, True), "d": self._close}
        hint = "S saves them, D discards them, Esc goes back"
        self._ask(Question("There are unsaved changes.", hint, answers))

    def _ask(self, question: Question) -> None:
        self.question, self._viewer.playing = question, False
        self._viewer.let_go()
        self._viewer.say("")

    def _dismiss(self) -> None:
        self.question = None

    def _close(self) -> None:
        self.closed = True

    def _typed(self) -> str:
        return (self.question and self.question.text) or ""

    def _ask_rule_of(self, band: int | None) -> None:
        climate = self._viewer.snapshot.scenario.climate
        title = "Rule everywhere" if band is None else f"Rule of {climate[band].name}"
        hint, rule = "Enter sets it, Esc goes back", climate[band or 0].rule
        answers: Answers = {"return": partial(self._set_rule, band)}
        if len(climate) > 1:
            order = [None, *range(len(climate)), None]
            answers["tab"] = partial(self._ask_rule_of, order[order.index(band) + 1])
            hint = f"Tab picks another band, {hint}"
        self._ask(Question(title, hint, answers, rule))

    def _set_rule(self, band: int | None) -> None:
        self._viewer.edit(partial(Stage.set_rule, text=self._typed(), band=band), self._dismiss)

    def _ask_file(self, suffix: str, then_close: bool) -> None:
        is_checkpoint = suffix == saving.CHECKPOINT
        title = "Save a checkpoint as" if is_checkpoint else "Save the live cells as a pattern"
        other = ".rle" if is_checkpoint else saving.CHECKPOINT
        answers: Answers = {
            "return": partial(self._check_file, then_close),
            "tab": partial(self._ask_file, other, then_close),
        }
        hint = (
            f"Tab for a {'pattern' if is_checkpoint else 'checkpoint'}, Enter saves, Esc goes back"
        )
        self._ask(Question(title, hint, answers, saving.free_name(self._viewer.name, suffix)))

    def _check_file(self, then_close: bool) -> None:
        try:
            path = saving.target(self._typed())
        except InputError as error:
            self._viewer.say(str(error), is_error=True)
            return
        if not os.path.lexists(path):
            self._save(path, then_close)
            return
        answers: Answers = {
            "y": partial(self._save, path, then_close),
            "n": partial(self.ask_where_to_save, then_close),
        }
        self._ask(Question(f"{path} exists.", "Y replaces it, N picks another name", answers))

    def _save(self, path: Path, then_close: bool) -> None:
        then = self._close if then_close else self._dismiss
        self._viewer.ask(partial(Stage.save, path=path), then)
