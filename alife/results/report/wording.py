"""A comparison in words and as tables of text, for the terminal and the report alike."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from alife.results.measures.comparison import AGE_SPANS, RUNS_OF
from alife.results.reading.design import MAX_SETTINGS, as_setting
from alife.results.reading.names import counted, decimals_for, short_keys, shortened
from alife.results.reading.variants import titles
from alife.results.statistics.estimates import (
    BASELINE,
    HIGHER,
    LOWER,
    NOT_ESTABLISHED,
    TIED,
    TOO_FEW,
)
from alife.results.statistics.intervals import fewest_runs
from alife.scenario.schema.code_names import RANDOM, REFERENCE

MAX_COLUMNS = 6  # of trials
MAX_SENTENCES = 6  # more findings than this are counted, and left to the tables

Row = dict[str, Any]

_OUTCOMES = {HIGHER: "wins", LOWER: "loses"}
_JUDGED = (HIGHER, LOWER, NOT_ESTABLISHED, TIED)
_REWARD = "Reward per step, in the whole world and run"
_AGES = ["age 0-9", "10-39", "40+"]


class Sheet(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]


class Account(NamedTuple):
    sheets: list[Sheet]
    findings: list[str]
    notes: list[str]


def put_in_words(table: pd.DataFrame) -> Account:
    """`table` is from `alife.compare`. The verdict that is told is the corrected one."""
    about = table.attrs
    title_of = titles(zip(table["scenario"], table["variant"], strict=True))
    title_of = dict(zip(title_of, shortened(title_of.values(), 40), strict=True))
    settings = _settings(table, title_of)
    if "score" in table:
        account = _card_in_words(table, title_of)
        return account._replace(sheets=account.sheets + _settings_sheets(settings))
    rows = [
        row
        | {"title": title_of[row["scenario"], row["variant"]], "verdict": row["corrected_verdict"]}
        for row in table.to_dict("records")
    ]
    if "rival" in table:
        contrasts = _pairs_once(rows)
        sheets = _learner_sheets(rows, contrasts, about["words"]) + _settings_sheets(settings)
        findings = _learner_findings(contrasts)
    else:
        contrasts = [row for row in rows if row["verdict"] != BASELINE]
        baseline = next(row["title"] for row in rows if row["verdict"] == BASELINE)
        if max(map(len, settings.values()), default=0) <= MAX_SETTINGS:
            sheets = [_variant_sheet(rows, about["words"], settings)]
        else:
            sheets = [_variant_sheet(rows, about["words"], {}), *_settings_sheets(settings)]
        findings = _variant_findings(contrasts, baseline)
    if len(findings) > MAX_SENTENCES:
        findings = [_tally(contrasts)]
    findings += _gaps(table)
    return Account(sheets, findings, _notes(table, sum(r["verdict"] in _JUDGED for r in contrasts)))


def _settings(table: pd.DataFrame, title_of: dict[tuple[str, str], str]) -> dict[str, Row]:
    """By title, each variant's sampled values as text. Its name does not tell them."""
    keys = short_keys(key for key in table.attrs["sampled"] if key in table)
    return {
        title_of[row["scenario"], row["variant"]]: {
            short: as_setting(row[key]) for key, short in keys.items()
        }
        for row in (table.to_dict("records") if keys else ())
    }


def _settings_sheets(settings: dict[str, Row]) -> list[Sheet]:
    rows = [{"variant": title} | own for title, own in settings.items()]
    return [_sheet("The sampled settings", rows)] if rows else []


def _card_in_words(table: pd.DataFrame, title_of: dict[tuple[str, str], str]) -> Account:
    about, fewest = table.attrs, fewest_runs(table.attrs["confidence"])
    rows = [r | {"title": title_of[r["scenario"], r["variant"]]} for r in table.to_dict("records")]
    sheets = [_card_sheet(about["words"].capitalize(), rows, _score_of)]
    notes = [f"0 is the reward of {RANDOM} and 1 that of the {REFERENCE}, in the same run."]
    if table["runs"].max() >= fewest:
        notes.append(f"Brackets hold {about['confidence'] * 100:g}% intervals over runs.")
    if judged := [row for row in rows if row.get("corrected_verdict") in _JUDGED]:
        sheets.append(_card_sheet(f"Lead over {judged[0]['baseline']}", judged, _starred_lead))
        notes.append(f"* is established after correcting for {counted(len(judged), 'comparison')}.")
    else:
        notes.append("To judge them all against one, add --baseline and its label.")
    findings = []
    if table["undefined"].any():
        findings.append(
            "A run gives no score if the learner did not live in those steps, or if the reference "
            f"did no better than {RANDOM}. That left out "
            f"{counted(table['undefined'].sum(), 'score')}."
        )
    finished = table["runs"] + table["undefined"]
    if (finished < fewest).any() or table["runs"].between(1, fewest - 1).any():
        findings.append(f"Too few runs: an interval takes {fewest}. Raise `replicates`.")
    return Account(sheets, findings, notes)


def _score_of(row: Row) -> str:
    return _estimate(row, "score") + _from_few(row["runs"], row["runs"] + row["undefined"])


def _from_few(n: int, n_runs: int) -> str:
    """To follow a mean that only some of the runs have."""
    return f" ({n:,} of {n_runs:,} runs)" * (0 < n < n_runs)


def _starred_lead(row: Row) -> str:
    return _estimate(row, "difference", "+") + "*" * (row["corrected_verdict"] in (HIGHER, LOWER))


def _card_sheet(title: str, rows: list[Row], cell: Callable[[Row], str]) -> Sheet:
    """A column for each trial, unless there are too many to fit."""
    cells = {(row["learner"], row["title"]): cell(row) for row in rows}
    labels, trials = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
    labels = [label for label in labels if label not in (RANDOM, REFERENCE)] or labels
    if len(trials) > MAX_COLUMNS:
        lines = [[trial, label, text] for (label, trial), text in cells.items() if label in labels]
        return Sheet(title, ["variant", "learner", "score"], lines)
    lines = [[label, *(cells.get((label, trial), "") for trial in trials)] for label in labels]
    return Sheet(title, ["learner", *trials], lines)


def _gaps(table: pd.DataFrame) -> list[str]:
    """What could not be measured or judged, and why."""
    about, fewest = table.attrs, fewest_runs(table.attrs["confidence"])
    finished = table["runs"] + table.get("undefined", 0)
    gaps = [
        f"{about['measure']} is undefined in {n:,} of {counted(finished.sum(), 'run')}, because "
        f"{why}."
        for why, n in about.get("undefined", {}).items()
    ]
    if about.get("n_empty"):
        gaps.append(
            f"Nobody lived in those steps in {about['n_empty']:,} of "
            f"{counted(about['n_runs'], 'run')}. There every share is 0, which is a tie."
        )
    if n_outside := about.get("n_outside"):
        gaps.append(f"Runs left out because no step of theirs is in the window: {n_outside:,}.")
    if n_censored := sum(table.get("censored", [])):
        gaps.append(
            f"In {n_censored:,} of {counted(table['runs'].sum(), 'run')} it never came. They are "
            "censored: each counts for the steps that it was watched, so those means are "
            "lower bounds."
        )
    is_short = (finished < fewest) | (table["corrected_verdict"] == TOO_FEW)
    if (is_short & (finished > 0)).any():
        which = "finished runs" + " with a value" * bool(about.get("undefined"))
        gaps.append(
            f"Too few runs: an interval or a verdict takes {fewest} {which} of a variant, "
            "with the seeds of what it is compared with. Raise `replicates` and run it again."
        )
    return gaps


def _notes(table: pd.DataFrame, n_judged: int) -> list[str]:
    about, notes = table.attrs, []
    if table["runs"].max() >= fewest_runs(about["confidence"]):
        notes.append(f"Brackets hold {about['confidence'] * 100:g}% intervals over runs.")
    if n_judged > 1:
        notes.append(
            f"Verdicts are corrected for the {n_judged:,} comparisons, by Holm's method. Intervals "
            "are not, so one may exclude 0 with nothing established."
        )
    if about["n_left_out"]:
        notes.append(f"Variants left out, which lack what was chosen: {about['n_left_out']:,}.")
    if "rival" in table:
        notes.append(
            "Reward by age counts only survivors, so it can rise without learning. Judge it "
            "beside a frozen copy: {name: NAME, label: frozen, learning: false}."
        )
    if about["by_level"]:
        notes.append("Under `ladder` the level picks the learner, so this compares levels too.")
    return notes


def _tally(contrasts: list[Row]) -> str:
    counts = Counter(row["verdict"] for row in contrasts)
    ties = f" Tied on every seed: {counts[TIED]:,}." * bool(counts[TIED])
    return (
        f"Of {len(contrasts):,} comparisons, a difference is established in "
        f"{counts[HIGHER] + counts[LOWER]:,} and not established in "
        f"{counts[NOT_ESTABLISHED]:,}.{ties}"
    )


def _score(row: Row, up: str, down: str, unit: str) -> str:
    """Like `higher on 4, tied on 1 and lower on 1 of 6 seeds`."""
    counts = {up: row["wins"], f"tied {up.split()[1]}": row["ties"], down: row["losses"]}
    *others, last = [f"{words} {n:,}" for words, n in counts.items() if n]
    told = f"{', '.join(others)} and {last}" if others else last
    return f"{told} of {counted(sum(counts.values()), unit)}"


def _record(row: Row) -> str:
    counts = row["wins"], row["ties"], row["losses"]
    return "-".join(map(str, counts)) if any(counts) else "-"


def _number(value: float, sign: str = "", decimals: int = 2) -> str:
    return "-" if pd.isna(value) else f"{value:{sign}z,.{decimals}f}"


def _estimate(row: Row, name: str, sign: str = "", decimals: int = 2) -> str:
    parts = (name, f"{name}_low", f"{name}_high")
    value, low, high = (_number(row[part], sign, decimals) for part in parts)
    return value if low == "-" else f"{value} [{low}, {high}]"


def _percent(value: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if pd.isna(value):
        return "-"
    return "<1%" if 0 < value < 0.01 else ">99%" if 0.99 < value < 1 else f"{value:.0%}"


def _sheet(title: str, rows: list[Row]) -> Sheet:
    """Each row maps headings to text. A column that only repeats itself goes in the title."""
    headings = list(rows[0])
    for heading in ("variant", "runs"):
        if heading in headings and len({row[heading] for row in rows}) == 1:
            headings.remove(heading)
            text = rows[0][heading]
            runs = "1 run" if text == "1" else f"{'defined in ' * (' of ' in text)}{text} runs"
            title += f", {runs if heading == 'runs' else text}"
    return Sheet(title, headings, [[row[heading] for heading in headings] for row in rows])


def _pairs_once(rows: list[Row]) -> list[Row]:
    """A row for each pair of rivals, from the side of the one that is listed first."""
    pairs: dict[object, Row] = {}
    for row in rows:
        if row["verdict"] != BASELINE:
            pairs.setdefault((row["title"], frozenset((row["learner"], row["rival"]))), row)
    return list(pairs.values())


def _standing(row: Row) -> Row:
    return {
        "runs": str(row["runs"]),
        "share": _estimate(row, "share"),
        "interquartile mean": _estimate(row, "iqm"),
        "extinct": _extinct(row),
    }


def _extinct(row: Row) -> str:
    return _percent(row["extinct"]) + _from_few(row[RUNS_OF["extinct"]], row["runs"])


def _outcome(row: Row) -> Row:
    verdict = _OUTCOMES.get(row["verdict"], row["verdict"])
    return {"won-tied-lost": _record(row), "verdict": verdict}


def _rewards(row: Row, prefix: str = "") -> Row:
    """Later headings have the prefix only as spaces, which tell them apart and do not show."""
    headings = [prefix + _AGES[0], *(age + " " * bool(prefix) for age in _AGES[1:])]
    cells = (_number(row[s], "+") + _from_few(row[RUNS_OF[s]], row["runs"]) for s in AGE_SPANS)
    return dict(zip(headings, cells, strict=True))


def _learner_sheets(rows: list[Row], pairs: list[Row], words: str) -> list[Sheet]:
    learners = {(row["title"], row["learner"]): row for row in rows}
    sizes = Counter(title for title, _ in learners)
    if len(sizes) > 1 and set(sizes.values()) == {2}:
        return _duel_sheets(pairs, learners, words)
    named = [
        ({"variant": title, "learner": label}, row) for (title, label), row in learners.items()
    ]
    sheets = [
        _sheet(words[0].upper() + words[1:], [n | _standing(row) for n, row in named]),
        _sheet(_REWARD, [names | _rewards(row) for names, row in named]),
    ]
    if len(judged := [row for row in pairs if row["verdict"] != TOO_FEW]) > MAX_SENTENCES:
        leads = [
            _duellists(row) | {"lead": _estimate(row, "difference", "+")} | _outcome(row)
            for row in judged
        ]
        sheets.append(_sheet("Head to head", leads))
    return sheets


def _duellists(row: Row) -> Row:
    return {"variant": row["title"], "learner": row["learner"], "rival": row["rival"]}


def _duel_sheets(duels: list[Row], learners: dict[tuple[str, str], Row], words: str) -> list[Sheet]:
    """A tournament: one line for each variant, since one share all but gives the other."""
    shares, rewards = [], []
    labels_suffice = len({(row["learner"], row["rival"]) for row in duels}) == len(duels)
    for row in duels:
        names, rival = _duellists(row), learners[row["title"], row["rival"]]
        if labels_suffice:
            del names["variant"]
        extinct = f"{_extinct(row)} / {_extinct(rival)}"
        shares.append(names | _standing(row) | {"extinct": extinct} | _outcome(row))
        rewards.append(names | _rewards(row) | _rewards(rival, "rival: "))
    return [
        _sheet(f"The learner's {words}", shares),
        _sheet(_REWARD, rewards),
    ]


def _learner_findings(pairs: list[Row]) -> list[str]:
    claims = {
        HIGHER: "{learner} beats {rival}",
        LOWER: "{learner} loses to {rival}",
        TIED: "{learner} ties with {rival}",
        NOT_ESTABLISHED: "No difference is established between {learner} and {rival}",
    }
    several = len({row["title"] for row in pairs}) > 1
    return [
        f"{claims[row['verdict']].format_map(row)}{' in ' + row['title'] if several else ''}: "
        f"share {_estimate(row, 'difference', '+')}, {_score(row, 'ahead in', 'behind in', 'run')}."
        for row in pairs
        if row["verdict"] in claims
    ]


def _variant_sheet(rows: list[Row], title: str, settings: dict[str, Row]) -> Sheet:
    decimals, lines = decimals_for([row["mean"] for row in rows]), []
    for row in rows:
        of_all = f" of {row['runs'] + row['undefined']}" * bool(row["undefined"])
        line = {
            "variant": row["title"],
            **settings.get(row["title"], {}),
            "runs": f"{row['runs']}{of_all}",
            "mean": _estimate(row, "mean", "", decimals),
            "interquartile mean": _estimate(row, "iqm", "", decimals),
        }
        if "censored" in row:
            line["censored"] = str(row["censored"])
        if len(rows) > 1:
            line["paired difference"] = _estimate(row, "difference", "+", decimals)
            line["higher-tied-lower"] = _record(row)
            line["verdict"] = row["verdict"]
        lines.append(line)
    return _sheet(title, lines)


def _variant_findings(contrasts: list[Row], baseline: str) -> list[str]:
    claims = {
        HIGHER: "{title} is higher in {measure} than {baseline}",
        LOWER: "{title} is lower in {measure} than {baseline}",
        TIED: "{title} ties with {baseline} in {measure}",
        NOT_ESTABLISHED: "No difference in {measure} is established: {title} against {baseline}",
    }
    return [
        f"{claims[row['verdict']].format_map(row | {'baseline': baseline})} "
        f"({_score(row, 'higher on', 'lower on', 'seed')})."
        for row in contrasts
        if row["verdict"] in claims
    ]
