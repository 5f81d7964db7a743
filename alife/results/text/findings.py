"""Put a comparison into words, for the terminal and the report alike."""

from collections import Counter
from typing import NamedTuple

import pandas as pd

from alife.results.measures.comparison import Row
from alife.results.reading.names import counted, decimals_for, listing, shortened
from alife.results.reading.variants import MAX_SETTINGS, titles
from alife.results.statistics.estimates import fewest_runs
from alife.results.statistics.verdicts import (
    BASELINE,
    CENSORED,
    HIGHER,
    LOWER,
    NOT_ESTABLISHED,
    TIED,
)
from alife.results.text import caveats, sheets
from alife.results.text.sheets import MAX_SENTENCES, Sheet, estimate
from alife.scenario.keys.code import RANDOM, REFERENCE

_JUDGED = (HIGHER, LOWER, NOT_ESTABLISHED, TIED)


class Findings(NamedTuple):
    """Findings hold a comparison as text: its tables, sentences on its results, and notes."""

    sheets: list[Sheet]
    findings: list[str]
    notes: list[str]

    def __str__(self) -> str:
        told = "\n\n".join("\n".join(lines) for lines in (self.findings, self.notes) if lines)
        return "\n\n".join([*map(str, self.sheets), told])


def put_in_words(table: pd.DataFrame) -> Findings:
    """Turn a table from `alife.compare` into text tables, sentences and notes.

    The sentences use the verdicts that are corrected for multiple comparisons.
    """
    about = table.attrs
    if "sentences" in about:  # the answer of a search
        answer, *notes = about["sentences"]
        return Findings([sheets.answer_sheet(table)], [answer], notes)
    if "term" in table:
        return _effects_in_words(table)
    title_of = titles(zip(table["scenario"], table["variant"], strict=True))
    title_of = dict(zip(title_of, shortened(title_of.values(), 40), strict=True))
    settings = sheets.settings_of(table, title_of)
    rows = [r | {"title": title_of[r["scenario"], r["variant"]]} for r in table.to_dict("records")]
    if "score" in table:
        return _card_in_words(table, rows, sheets.settings_sheets(settings))
    rows = [row | {"verdict": row["corrected_verdict"]} for row in rows]
    if "rival" in table:
        contrasts = _pairs_once(rows)
        tables = sheets.learner_sheets(rows, contrasts, about["words"]) + sheets.settings_sheets(
            settings
        )
        findings = _learner_findings(contrasts)
    else:
        contrasts = [row for row in rows if row["verdict"] != BASELINE]
        baseline = next(row["title"] for row in rows if row["verdict"] == BASELINE)
        if max(map(len, settings.values()), default=0) <= MAX_SETTINGS:
            tables = [sheets.variants_sheet(rows, about["words"], settings)]
        else:
            tables = [
                sheets.variants_sheet(rows, about["words"], {}),
                *sheets.settings_sheets(settings),
            ]
        tables += sheets.evidence_sheets(contrasts, decimals_for(table["mean"]))
        findings = _variant_findings(contrasts, baseline)
    if len(findings) > MAX_SENTENCES:
        findings = [_tally(contrasts)]
    return Findings(tables, findings + caveats.caveats(table), caveats.notes(table))


def _effects_in_words(table: pd.DataFrame) -> Findings:
    """Turn a table from `alife.effects` into a text table, a sentence and notes."""
    rows, findings = table.to_dict("records"), []
    if any(row["corrected_verdict"] in _JUDGED for row in rows):
        found = [row["term"] for row in rows if row["corrected_verdict"] in (HIGHER, LOWER)]
        findings = [f"Established: {listing(found)}." if found else "No effect is established."]
    notes = ["A key's effect is averaged over the other keys."]
    if any(" x " in row["term"] for row in rows):
        notes.append("The row `a x b` is how much b changes the effect of a.")
    sheet = sheets.effects_sheet(rows, f"Effects on {table.attrs['words']}")
    return Findings([sheet], findings + caveats.caveats(table), notes + caveats.notes(table))


def glossary(tables: list[Sheet]) -> list[str]:
    """Return sentences that explain the headings and dashes in a comparison's printed tables."""
    headings = {heading for sheet in tables for heading in sheet.headings}
    cells = {cell for sheet in tables for row in sheet.rows for cell in row}
    meanings = {
        "extinct": "“Extinct” is the share of the runs by whose end the learner had died out, so "
        "100% means in every run.",
        "interquartile mean": "The interquartile mean leaves out the lowest and the highest "
        "quarter of the runs.",
    }
    dash = "A dash is no value: nobody lived to give one, or there is nothing to compare."
    return [text for word, text in meanings.items() if word in headings] + [dash] * ("-" in cells)


def _card_in_words(table: pd.DataFrame, rows: list[Row], appended: list[Sheet]) -> Findings:
    """Turn a table of learners' scores in trials into text tables, sentences and notes."""
    about, fewest = table.attrs, fewest_runs(table.attrs["confidence"])
    tables = [sheets.trials_sheet(about["words"].capitalize(), rows)]
    notes = [f"0 is the reward of {RANDOM} and 1 that of the {REFERENCE}, in the same run."]
    if table["runs"].max() >= fewest:
        notes.append(f"Brackets hold {about['confidence'] * 100:g}% intervals over runs.")
    if judged := [row for row in rows if row.get("corrected_verdict") in _JUDGED]:
        title = f"Lead over {judged[0]['baseline']}"
        tables.append(sheets.trials_sheet(title, judged, sheets.starred_lead))
        tables.append(sheets.trials_sheet("What the verdicts rest on", judged, sheets.evidence_of))
        notes += caveats.notes_on_tests(table)
        notes.append(
            f"* is established after correcting for {counted(len(judged), 'comparison')}, "
            f"counting any of {RANDOM} and the {REFERENCE}."
        )
    elif "baseline" not in table:
        notes.append("To compare every learner with one of them, add --baseline and its name.")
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
    return Findings(tables + appended, findings, notes)


def _tally(contrasts: list[Row]) -> str:
    """Return one sentence that says how many of a batch's comparisons found a difference.

    It is printed in place of a sentence for each comparison.
    """
    counts = Counter(row["verdict"] for row in contrasts)
    ties = f" Tied on every seed: {counts[TIED]:,}." * bool(counts[TIED])
    return (
        f"Of {len(contrasts):,} comparisons, a difference is established in "
        f"{counts[HIGHER] + counts[LOWER]:,} and not established in "
        f"{counts[NOT_ESTABLISHED]:,}.{ties}"
    )


def _record(row: Row, up: str, down: str, unit: str) -> str:
    """Put a comparison's wins, ties and losses into words.

    An example is `higher on 4 and lower on 2 of 6 seeds`.
    """
    counts = {up: row["wins"], f"tied {up.split()[1]}": row["ties"], down: row["losses"]}
    *others, last = [f"{words} {n:,}" for words, n in counts.items() if n]
    told = f"{', '.join(others)} and {last}" if others else last
    return f"{told} of {counted(sum(counts.values()), unit)}"


def _pairs_once(rows: list[Row]) -> list[Row]:
    """Keep one row for each pair of learners in a comparison that lists pairs both ways round.

    The row that comes first is kept.
    """
    pairs: dict[object, Row] = {}
    for row in rows:
        if row["verdict"] != BASELINE:
            pairs.setdefault((row["title"], frozenset((row["learner"], row["rival"]))), row)
    return list(pairs.values())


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
        f"share {estimate(row, 'difference', '+')}, {_record(row, 'ahead in', 'behind in', 'run')}."
        for row in pairs
        if row["verdict"] in claims
    ]


def _variant_findings(contrasts: list[Row], baseline: str) -> list[str]:
    claims = {
        HIGHER: "{title} is higher in {measure} than {baseline}",
        LOWER: "{title} is lower in {measure} than {baseline}",
        TIED: "{title} ties with {baseline} in {measure}",
        NOT_ESTABLISHED: "No difference in {measure} is established: {title} against {baseline}",
    }
    claims[CENSORED] = "It never came in {title} or in {baseline}, so there is no verdict"
    told = []
    for row in (row for row in contrasts if row["verdict"] in claims):
        claim = claims[row["verdict"]].format_map(row | {"baseline": baseline})
        if row["paired"] and row["verdict"] != CENSORED:
            claim += f" ({_record(row, 'higher on', 'lower on', 'seed')})"
        told.append(f"{claim}.")
    return told
