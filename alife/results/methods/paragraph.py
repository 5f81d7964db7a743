"""Put the methods paragraph together: the software, each world and its design, and the measure."""

from collections.abc import Iterator, Sequence

import pandas as pd

from alife import __version__
from alife.results.methods.design import design_sentences, fate_sentences
from alife.results.methods.wording import as_written, joined, quoted
from alife.results.methods.world import world_sentences
from alife.results.reading.names import counted
from alife.results.reading.reader import Reader
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.store import software
from alife.store.manifest import maker_of
from alife.store.software import LIBRARIES, Versions

_NAMES = {"python": "Python", **LIBRARIES}
_OF_ANALYSIS = ("alife", "scipy", "pandas")


def methods_paragraph(request: Request, table: pd.DataFrame | None = None) -> str:
    """Return a paragraph that says how a batch was run, and how a comparison of it was made.

    `table` is that comparison, by default the request's own. It ends the paragraph with the
    sentences in its `attrs["methods"]`, which say how its intervals were made.
    """
    reader = request.reader
    has_results = reader.layout.answer.is_file() if request.is_of_a_search else reader.finished
    has_options = request.given or request.baseline or request.confidence != Request.confidence
    if table is None and (has_results or has_options):
        table = request.comparison  # which refuses options that there is nothing to apply to
    record = software.recorded(
        reader.layout, reader.manifest, filter(reader.has_begun, reader.entry_of)
    )
    sentences = [*_software(reader, record["runs"], record["batch"])]
    scenarios: dict[str, list[StoredVariant]] = {}
    for entry in reader.entries:
        scenarios.setdefault(entry.scenario, []).append(entry)
    for entries in scenarios.values():
        sentences += [*world_sentences(entries), *design_sentences(reader, entries)]
    sentences += fate_sentences(reader)
    if table is not None:
        if not request.is_of_a_search:
            sentences += [*_measure(request, table), *_analysis(record["runs"])]
        sentences += table.attrs.get("methods", [])
    return " ".join(" ".join(sentences).splitlines())


def _cited(sets: Sequence[Versions], names: Sequence[str] = tuple(_NAMES)) -> str:
    """Name programs with each version that these sets have, like `NumPy 2.0.1 or 2.1.0`."""
    found = {name: {str(each[name]): None for each in sets if name in each} for name in names}
    return joined(f"{_NAMES.get(n, n)} {' or '.join(own)}" for n, own in found.items() if own)


def _software(reader: Reader, of_runs: list[Versions], of_batch: list[Versions]) -> Iterator[str]:
    manifest = reader.manifest
    releases = {*reader.runs["version"].dropna(), *(each.get("alife") for each in of_runs)} - {None}
    maker = maker_of(manifest)
    if releases - {manifest.get("alife")}:
        maker = f"alife {joined(sorted(map(str, releases)))}"
    yield f"Simulations were run with {maker}, under version {manifest['laws']} of its laws."
    used = {pair for each in of_runs for pair in each.items()}
    if len(used) > len(dict(used)):  # some program has two versions
        yield f"Not all steps were taken with the same software: they used {_cited(of_runs)}."
    elif of_runs:
        whose = "They" if "versions" in manifest else "Their last steps"
        yield f"{whose} used {_cited(of_runs)}."
    if others := [each for each in of_batch if each not in of_runs]:
        yield f"Runs were planned and stored with {_cited(others)}."


def _analysis(of_runs: list[Versions]) -> Iterator[str]:
    """Yield a sentence on the software that measures the runs, unless it is what ran them."""
    now = software.versions() | {"alife": __version__}
    if not of_runs or any(own.get(n) != now.get(n) for own in of_runs for n in _OF_ANALYSIS):
        yield f"The analysis used {_cited([now], _OF_ANALYSIS)}."


def _measure(request: Request, table: pd.DataFrame) -> Iterator[str]:
    """Yield sentences on the number that each run was reduced to, and what it was compared with."""
    filters = request.filters
    window = str(filters.steps or "")
    if "score" in table:
        whose = filters._replace(steps=None).words()
        yield (
            f"The measure was the score{whose}: a learner's mean reward per organism and step "
            f"{window or 'over the whole run'}, scaled so that in the same run the random learner "
            "scores 0 and the reference learner 1."
        )
    elif "rival" in table:
        yield (
            f"The measure was each learner's share of the body cells"
            f"{filters._replace(steps=None).words()}, averaged over the logged steps "
            f"{window or 'in the second half of each run'}."
        )
    else:
        yield from _measure_of_variants(request)
    if "score" in table or "rival" in table:
        if request.baseline:
            yield f"Learners were compared with {as_written(request.baseline)}, in the same runs."
    elif "baseline" in table and len(table) > 1:
        yield f"Variants were compared with {quoted(table['baseline'].iloc[0])}."
    if n_left_out := table.attrs.get("n_left_out"):
        yield f"The comparison left out {counted(n_left_out, 'variant')} that it does not apply to."


def _measure_of_variants(request: Request) -> Iterator[str]:
    measured, filters = request.measured, request.filters
    measure, window = measured.measure, str(filters.steps or "")
    subject = f"{measure.axis_label}{filters._replace(steps=None).words()}"
    if measure.function:
        given = f", given only the rows{filters.words()}" * bool(filters.given)
        yield f"The measure was the function {quoted(measure.name)} of each run's logs{given}."
    elif measured.is_time:
        yield f"The measure was {subject}, observed {window or 'over the whole run'}."
    elif measure.summary == "last":
        yield f"The measure was {subject}, at the last logged step {window or 'of each run'}."
    else:
        usual = "of the whole run" if measure.from_the_start else "in the second half of each run"
        how = "as a weighted mean" if measure.weights else "averaged"
        yield f"The measure was {subject}, {how} over the logged steps {window or usual}."
    entries = [entry for entry in request.totals.entries if request.reader.finished_runs(entry)]
    if caveats := measured.caveats(entries):
        yield f"It was {'; and '.join(caveats)}."
