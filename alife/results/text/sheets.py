"""Lay out a comparison or an assay as tables of text, for the terminal and the report alike."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from alife.results.measures.comparison import AGE_SPANS, RUNS_OF, Row
from alife.results.reading.names import decimals_for, short_keys
from alife.results.reading.variants import as_setting
from alife.results.statistics.estimates import fewest_runs
from alife.results.statistics.verdicts import BASELINE, HIGHER, LOWER, MOST_RUNS, TOO_FEW
from alife.scenario.keys.code import RANDOM, REFERENCE

MAX_COLUMNS = 6  # the most trials that get a column each
MAX_SENTENCES = 6  # more findings than this are counted, and left to the tables

_OUTCOMES = {HIGHER: "wins", LOWER: "loses"}
_REWARD = "Reward per step, in the whole world and run"
_AGES = ["age 0-9", "10-39", "40+"]


class Sheet(NamedTuple):
    """A sheet is a table of text with a title. It prints with its columns aligned."""

    title: str
    headings: list[str]
    rows: list[list[str]]

    def __str__(self) -> str:
        widths = [max(map(len, column)) for column in zip(self.headings, *self.rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)) for row in (self.headings, *self.rows))
        return "\n".join([self.title, *(f"  {line.rstrip()}" for line in lines)])


def answer_sheet(table: pd.DataFrame) -> Sheet:
    """Return the answer of a search as a sheet."""
    cells = table.map(lambda number: "-" if pd.isna(number) else f"{number:.4g}")
    rows = [[name, *own] for name, *own in cells.itertuples()]
    return Sheet("The answer, with 95% intervals", ["name", *table.columns], rows)


def settings_of(table: pd.DataFrame, title_of: dict[tuple[str, str], str]) -> dict[str, Row]:
    """Map each variant's title to its sampled values as text, since its name does not give them."""
    keys = short_keys(key for key in table.attrs["sampled"] if key in table)
    return {
        title_of[row["scenario"], row["variant"]]: {
            short: as_setting(row[key]) for key, short in keys.items()
        }
        for row in (table.to_dict("records") if keys else ())
    }


def settings_sheets(settings: dict[str, Row]) -> list[Sheet]:
    """Return a list of one text table, which shows the settings sampled for each variant.

    The list is empty if nothing was sampled.
    """
    rows = [{"variant": title} | own for title, own in settings.items()]
    return [_sheet("The sampled settings", rows)] if rows else []


def _score_of(row: Row) -> str:
    return estimate(row, "score") + _runs_note(row["runs"], row["runs"] + row["undefined"])


def _runs_note(n: int, n_runs: int) -> str:
    """Return words like ` (4 of 6 runs)`, to follow a mean that only some of the runs have."""
    return f" ({n:,} of {n_runs:,} runs)" * (0 < n < n_runs)


def starred_lead(row: Row) -> str:
    """Format a learner's lead in score over the baseline learner, starred if it is significant."""
    return estimate(row, "difference", "+") + "*" * (row["corrected_verdict"] in (HIGHER, LOWER))


def trials_sheet(title: str, rows: list[Row], cell: Callable[[Row], str] = _score_of) -> Sheet:
    """Return a text table of scores, with a row for each learner and a column for each trial.

    If there are too many trials for that, each pair of trial and learner gets a row.
    """
    cells = {(row["learner"], row["title"]): cell(row) for row in rows}
    labels, trials = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
    labels = [label for label in labels if label not in (RANDOM, REFERENCE)] or labels
    if len(trials) > MAX_COLUMNS:
        lines = [[trial, label, text] for (label, trial), text in cells.items() if label in labels]
        return Sheet(title, ["variant", "learner", "score"], lines)
    lines = [[label, *(cells.get((label, trial), "") for trial in trials)] for label in labels]
    return Sheet(title, ["learner", *trials], lines)


def _record(row: Row) -> str:
    counts = row["wins"], row["ties"], row["losses"]
    return "-".join(map(str, counts)) if any(counts) else "-"


def _number(value: float, sign: str = "", decimals: int = 2) -> str:
    return "-" if pd.isna(value) else f"{value:{sign}z,.{decimals}f}"


def estimate(row: Row, name: str, sign: str = "", decimals: int = 2) -> str:
    """Format an estimate with its confidence interval, like `0.52 [0.40, 0.61]`.

    `row` holds the three numbers in the columns `name`, `name_low` and `name_high`.
    """
    parts = (name, f"{name}_low", f"{name}_high")
    value, low, high = (_number(row[part], sign, decimals) for part in parts)
    if row.get("censored") and name == "mean":
        value = f"at least {value}"
    return value if low == "-" else f"{value} [{low}, {high}]"


def _evidence(row: Row, decimals: int = 2) -> Row:
    """Format what a verdict rests on as cells of a text table: an interval, a p-value and runs."""
    low, high = (_number(row[f"corrected_{end}"], "+", decimals) for end in ("low", "high"))
    p, n = row["corrected_p_value"], row["more_runs"]
    return {
        "corrected interval": "-" if pd.isna(p) else f"[{low}, {high}]",
        "corrected p": "-" if pd.isna(p) else "<0.0001" if p < 0.0001 else f"{p:.2g}",
        "more runs": "-" if pd.isna(n) else f"over {MOST_RUNS:,}" if np.isinf(n) else f"{n:,.0f}",
    }


def evidence_of(row: Row) -> str:
    """Format the corrected interval and p-value of a learner's lead in a trial, as one cell."""
    interval, p, n = _evidence(row).values()
    return f"{interval} p {p}" + f", {n} more runs" * (n != "-")


def evidence_sheets(contrasts: list[Row], decimals: int = 2) -> list[Sheet]:
    """Return a list of one text table, of the corrected interval and p-value behind each verdict.

    The comparisons are of variants or of pairs of learners. If none was judged the list is empty.
    """
    lines = [
        (_pair_names(row) if "rival" in row else {"variant": row["title"]})
        | _evidence(row, decimals)
        for row in contrasts
        if pd.notna(row["p_value"])
    ]
    return [_sheet("What the verdicts rest on", lines)] if lines else []


def short_terms(terms: Iterable[str]) -> list[str]:
    """Shorten the keys in the names of a grid's effects, as to `merging x mutation`."""
    parts = [[part.partition("=") for part in term.split(" x ")] for term in terms]
    short = short_keys(key for term in parts for key, _, _ in term)
    return [" x ".join(short[key] + sign + value for key, sign, value in term) for term in parts]


def effects_sheet(rows: list[Row], title: str) -> Sheet:
    """Return the text table of a grid's main effects and interactions."""
    decimals = decimals_for([0, *(row["difference"] for row in rows)])
    lines = [
        {"term": term, "contrast": row["contrast"]}
        | {"difference": estimate(row, "difference", "+", decimals)}
        | _evidence(row, decimals)
        | {"verdict": row["corrected_verdict"]}
        for term, row in zip(short_terms(row["term"] for row in rows), rows, strict=True)
    ]
    return _sheet(title, lines)


def _percent(value: float) -> str:
    """Format a fraction as a percentage, which is 0% only for none and 100% only for all."""
    if pd.isna(value):
        return "-"
    return "<1%" if 0 < value < 0.01 else ">99%" if 0.99 < value < 1 else f"{value:.0%}"


def _sheet(title: str, rows: list[Row]) -> Sheet:
    """Make a printable table from a title and rows, each a dict of headings to text.

    If every row has the same variant or number of runs, that goes in the title instead.
    """
    headings = list(rows[0])
    for heading in ("variant", "runs"):
        if heading in headings and len({row[heading] for row in rows}) == 1:
            headings.remove(heading)
            text = rows[0][heading]
            runs = "1 run" if text == "1" else f"{'defined in ' * (' of ' in text)}{text} runs"
            title += f", {runs if heading == 'runs' else text}"
    return Sheet(title, headings, [[row[heading] for heading in headings] for row in rows])


def _standing(row: Row) -> Row:
    return {
        "runs": str(row["runs"]),
        "share": f"{estimate(row, 'share')} {row['trend']}".rstrip(),
        "interquartile mean": estimate(row, "iqm"),
        "extinct": _extinct(row),
    }


def _extinct(row: Row) -> str:
    return _percent(row["extinct"]) + _runs_note(row[RUNS_OF["extinct"]], row["runs"])


def _outcome(row: Row) -> Row:
    verdict = _OUTCOMES.get(row["verdict"], row["verdict"])
    return {"won-tied-lost": _record(row), "verdict": verdict}


def _rewards(row: Row, prefix: str = "") -> Row:
    """Format a learner's reward in each span of age as cells of a text table, keyed by heading.

    `prefix`, such as "rival: ", is put before the first heading only. If there is one, the other
    headings end in a space, to keep them distinct from the same headings without a prefix.
    """
    headings = [prefix + _AGES[0], *(age + " " * bool(prefix) for age in _AGES[1:])]
    cells = (_number(row[s], "+") + _runs_note(row[RUNS_OF[s]], row["runs"]) for s in AGE_SPANS)
    return dict(zip(headings, cells, strict=True))


def learner_sheets(rows: list[Row], pairs: list[Row], words: str) -> list[Sheet]:
    """Return the text tables that compare learners by share of body cells and by reward.

    If there are many pairs of learners, a table also gives the result for each pair.
    """
    learners = {(row["title"], row["learner"]): row for row in rows}
    sizes = Counter(title for title, _ in learners)
    if len(sizes) > 1 and set(sizes.values()) == {2}:
        return _duel_sheets(pairs, learners, words) + evidence_sheets(pairs)
    named = [
        ({"variant": title, "learner": label}, row) for (title, label), row in learners.items()
    ]
    sheets = [
        _sheet(words[0].upper() + words[1:], [n | _standing(row) for n, row in named]),
        _sheet(_REWARD, [names | _rewards(row) for names, row in named]),
    ]
    if len(judged := [row for row in pairs if row["verdict"] != TOO_FEW]) > MAX_SENTENCES:
        leads = [
            _pair_names(row)
            | {"lead": estimate(row, "difference", "+")}
            | _outcome(row)
            | _evidence(row)
            for row in judged
        ]
        return [*sheets, _sheet("Head to head", leads)]
    return sheets + evidence_sheets(pairs)


def _pair_names(row: Row) -> Row:
    return {"variant": row["title"], "learner": row["learner"], "rival": row["rival"]}


def _duel_sheets(duels: list[Row], learners: dict[tuple[str, str], Row], words: str) -> list[Sheet]:
    """Return two text tables for contests of two learners: shares of body cells, and rewards.

    Each contest has one line, which serves both learners, since the share of one gives that of the
    other.
    """
    shares, rewards = [], []
    labels_suffice = len({(row["learner"], row["rival"]) for row in duels}) == len(duels)
    for row in duels:
        names, rival = _pair_names(row), learners[row["title"], row["rival"]]
        if labels_suffice:
            del names["variant"]
        extinct = f"{_extinct(row)} / {_extinct(rival)}"
        shares.append(names | _standing(row) | {"extinct": extinct} | _outcome(row))
        rewards.append(names | _rewards(row) | _rewards(rival, "rival: "))
    return [_sheet(f"The learner's {words}", shares), _sheet(_REWARD, rewards)]


def variants_sheet(rows: list[Row], title: str, settings: dict[str, Row]) -> Sheet:
    """Return the text table that compares a measure between variants, with a row for each.

    `settings` maps a variant's title to any sampled values to show beside it.
    """
    decimals, lines = decimals_for([row["mean"] for row in rows]), []
    difference = "paired difference" if all(row["paired"] for row in rows) else "difference"
    for row in rows:
        of_all = f" of {row['runs'] + row['undefined']}" * bool(row["undefined"])
        line = {
            "variant": row["title"],
            **settings.get(row["title"], {}),
            "runs": f"{row['runs']}{of_all}",
            "mean": f"{estimate(row, 'mean', '', decimals)} {row['trend']}".rstrip(),
            "interquartile mean": estimate(row, "iqm", "", decimals),
        }
        if "censored" in row:
            line["censored"] = str(row["censored"])
        if len(rows) > 1:
            line[difference] = estimate(row, "difference", "+", decimals)
            line["higher-tied-lower"] = _record(row)
            line["verdict"] = row["verdict"]
        lines.append(line)
    return _sheet(title, lines)


def assay_in_words(table: pd.DataFrame, confidence: float) -> str:
    """Return an assay's table as text for the terminal, with notes on how to read it."""
    rows = [
        [
            row["specimen"],
            "" if pd.isna(row["share"]) else estimate(row, "share"),
            ""
            if pd.isna(row["cost"]) or row["corrected_verdict"] == BASELINE
            else f"{row['cost']:.0%}",
            row["corrected_verdict"],
            row["change"].replace("\n", "; "),
        ]
        for row in table.to_dict("records")
    ]
    title = (
        f"Share of the specimens' cells in the second half, with a {confidence * 100:g}% interval"
    )
    has_baseline = (table["corrected_verdict"] == BASELINE).any()
    rival = "the first" if has_baseline else "the whole creature"
    notes = [f"Each verdict compares a row with {rival}, and allows for the number of rows."]
    if n_empty := table.drop_duplicates("variant")["runs_empty"].sum():
        notes.append(
            f"Runs left out because all the specimens had died: {n_empty:,}. Release more with "
            "--n, or where they can live with --band."
        )
    if (table["corrected_verdict"] == TOO_FEW).any():
        notes.append(f"A verdict takes {fewest_runs(confidence)} runs. Raise --replicates.")
    sheet = Sheet(title, ["specimen", "share", "cost", "verdict", "change"], rows)
    return "\n\n".join([str(sheet), *notes])
