"""Read a run folder's tables as pandas DataFrames, for everything else in this package."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from alife.errors import InputError, suggest
from alife.logs.table import HABITABLE
from alife.logs.tables import LOG_TABLES, TABLES
from alife.organisms.roles.chemistry import conversions_of, substances_of
from alife.results.reading.habitable import count_habitable, may_have_rocks
from alife.results.reading.parquet import Steps, columns_of, read_parts, status_rows, step_filter
from alife.results.reading.variants import (
    StoredVariant,
    all_labels,
    all_regions,
    all_roles,
    bands_north_to_south,
)
from alife.scenario.keys.scenario import Scenario
from alife.scenario.reading.messages import validate_keys
from alife.scenario.timeline.timeline import Timeline, by_row
from alife.scenario.timeline.trunk import branch_timeline, stored_trunk
from alife.store.archive import from_archive, header_of
from alife.store.files import as_path, damaged
from alife.store.layout import CHECKPOINT, FIELD, FINISHED, START, UNFINISHED, FolderLayout
from alife.store.reader import CheckedFolder
from alife.terms import CONVERTED_DIETS, DIETS, Array
from alife.world.pictures.scene import Scene

Names = str | Iterable[str] | None

GENE_PREFIX = "gene_"


def as_list(names: Names) -> list[str] | None:
    if names is None:
        return None
    return list(names) if pd.api.types.is_list_like(names) else [str(names)]


class Reader:
    """A reader gives the variants, runs and tables of one run folder, and checks for damage.

    It can be limited to some `runs` and `steps`. Its attribute `entries` lists the variants, and
    `entry_of` maps each run's name to its variant.
    """

    def __init__(self, folder: Path, runs: Names = None, steps: Steps = None) -> None:
        self.folder = as_path(folder)
        self.layout = FolderLayout(self.folder)
        self.manifest = self.layout.read_manifest()
        try:
            entries = [StoredVariant(**entry) for entry in self.manifest["variants"]]
        except TypeError:
            raise damaged(self.layout.manifest) from None
        self.entry_of = {run: entry for entry in entries for run in entry.runs}
        if (named := as_list(runs)) is not None:
            chosen = {self._known(run) for run in named}
            self.entry_of = {run: entry for run, entry in self.entry_of.items() if run in chosen}
        self.entries = [e for e in entries if any(run in self.entry_of for run in e.runs)]
        self.steps = step_filter(steps)
        limit = None if named is None else list(self.entry_of)
        self._checked = CheckedFolder(self.layout, self.manifest, LOG_TABLES, limit)

    def check_columns(self, columns: Iterable[str]) -> None:
        """Raise an InputError if a user names a column that none of the logged tables has."""
        for column in columns:
            known = [*self._about, *(name for table in TABLES.values() for name in table.columns)]
            if column in known or column in self.gene_columns(self.entries):
                continue
            if column.startswith(GENE_PREFIX):
                whole = Reader(self.folder)  # since a run that is left out may have it
                known = list(whole.gene_columns(whole.entries))
                # One may be yet to come, and where nobody ever lived no part names any.
                if column in known or not known or len(whole.finished) < len(whole.entry_of):
                    continue
            hint = suggest(column, dict.fromkeys(known))
            raise InputError(f'no table has a column "{column}". {hint}')

    @cached_property
    def runs(self) -> pd.DataFrame:
        """Return the table `runs`, which has a row for each run, with its status."""
        planned = pd.DataFrame(
            [e.resolved for e in self.entry_of.values()], columns=["seed", "steps"]
        )
        written = status_rows([self._checked.statuses[run] for run in self.entry_of])
        extended = (written["status"] == FINISHED) & (written["steps"] < planned["steps"])
        written.loc[extended, "status"] = UNFINISHED
        about = self._about.assign(seed=planned["seed"] + self._about["replicate"])
        runs = pd.concat([about, written], axis=1)
        return runs.astype({"steps": "int64", "organisms": "Int64", "laws": "Int64"})

    def field(self, run: str | None = None) -> Scene:
        """Return a snapshot of the field at the last step that a run has reached.

        By default, take the batch's first run that has begun.
        """
        run = self._known(run) if run else next(filter(self.has_begun, self.entry_of), "")
        if not self.has_begun(run):
            raise InputError(
                f"{self.folder} has no such field yet. Let the run reach a checkpoint."
            )
        last = self.last_step(run)
        if self.steps is not None and not self.steps(pa.chunked_array([[last]]))[0].as_py():
            raise self.no_field_in_steps(run)
        return self._last_field(run)

    def _last_field(self, run: str) -> Scene:
        header, arrays = from_archive(self._checked.state(run, FIELD), self.layout.field(run))
        if "band_of_row" not in arrays:  # up to format 2, the bands were always the scenario's
            arrays["band_of_row"] = by_row(Timeline.of(self.scenario(run)).bands)
        parts: dict[str, Any] = {key: header[key] for key in Scene._fields if key in header}
        parts.update(arrays)
        return Scene(**parts)

    def run_or_first(self, run: str | None) -> str | None:
        """Return the name of the run that a user asked for, after checking that it exists.

        The default is the batch's first run that has begun or, if none has, its first run.
        """
        if run:
            return self._known(run)
        return next(filter(self.has_begun, self.entry_of), next(iter(self.entry_of), None))

    def scenario(self, run: str) -> Scenario:
        return validate_keys(self.entry_of[run].resolved)

    def timeline(self, run: str) -> Timeline:
        """Return a run's timeline as it stood when the run began."""
        scenario = self.scenario(run)
        if not scenario.start.from_:
            return Timeline.of(scenario)
        trunk = stored_trunk(self.start_header(run), self.layout.state(run) / START)
        return branch_timeline(trunk, scenario)

    def start_header(self, run: str) -> dict[str, Any]:
        """Return the header of the checkpoint that a branch goes on from."""
        return header_of(self._checked.state(run, START), self.layout.state(run) / START)

    def no_field_in_steps(self, run: str) -> InputError:
        """Return the error for a user who asks for a run's field but left out its last step.

        A run stores its field only at that step.
        """
        return InputError(
            f"{run} keeps only its field at step {self.last_step(run):,}, which is not among the "
            "chosen steps. Leave `steps` out or, for an earlier field, use `results.world(step)` "
            "or `--at`."
        )

    def check_whole(self, subject: str) -> None:
        """Raise an InputError if only some steps of the runs were loaded.

        `subject` names the figure or measure that needs every step, for the message.
        """
        if self.steps is not None:
            raise InputError(
                f"{subject} needs every step of a run. Load the folder without `steps`."
            )

    def check_lives(self, runs: Iterable[str]) -> None:
        """Refuse if any of these runs did not log the table `lives`."""
        for run in runs:
            if not self.entry_of[run].has_lives:
                raise InputError(
                    f"this needs the table `lives`, which {run} did not log. "
                    "Run it again without `log.lives: false`."
                )

    def _known(self, run: str) -> str:
        if run not in self.entry_of:
            hint = suggest(str(run), list(self.entry_of)[:20])
            raise InputError(f'{self.folder} has no run "{run}". {hint}')
        return run

    @cached_property
    def _about(self) -> pd.DataFrame:
        """Return a table of each run's name, scenario, variant, replicate and swept values."""
        rows = [
            {"run": run, "scenario": None, "variant": None, "replicate": k} | e.about
            for e in self.entries
            for k, run in enumerate(e.runs)
            if run in self.entry_of
        ]
        return pd.DataFrame(
            rows, columns=None if rows else ["run", "scenario", "variant", "replicate"]
        )

    @cached_property
    def _row_labels(self) -> pd.DataFrame:
        """Return each run's scenario, variant and swept values, to label its rows of a log with.

        Text columns are made categorical, in the batch's order.
        """
        about = self._about.drop(columns="run")
        for name in about.select_dtypes(exclude=["number", "bool"]):
            about[name] = pd.Categorical(about[name], about[name].dropna().unique())
        return about

    @cached_property
    def finished(self) -> set[str]:
        """Return the names of the runs that have finished."""
        return set(self.runs.loc[self.runs["status"] == FINISHED, "run"])

    def begun_runs(self, entry: StoredVariant) -> list[str]:
        return list(filter(self.has_begun, entry.runs))

    def finished_runs(self, entry: StoredVariant) -> list[str]:
        return [run for run in entry.runs if run in self.finished]

    def failures(self) -> str:
        """Return sentences on the runs that failed, if any, to end a message with."""
        errors = self.runs["error"].dropna()
        if errors.empty:
            return ""
        counts = f"{len(errors):,} of {len(self.runs):,}"
        return f" Of its runs, {counts} failed. The first: {errors.iloc[0]}"

    def has_begun(self, run: str) -> bool:
        return run in self.entry_of and self._checked.statuses[run].has_begun

    def first_step(self, run: str) -> int:
        """Return a run's first logged step, which is 0 unless it is a branch."""
        parts = self._checked.parts("bands", run).values()
        return int(read_parts(TABLES["bands"], parts, ["step"], None)["step"].min())

    def last_step(self, run: str) -> int:
        return self._checked.statuses[run].steps

    def has_rows(self, table: str, runs: Iterable[str]) -> bool:
        return any(self._checked.names(table, run) for run in filter(self.has_begun, runs))

    def read(
        self, table: str, columns: Sequence[str] | None, runs: Sequence[str] | None = None
    ) -> pd.DataFrame:
        """Read one logged table as a DataFrame, with each row labelled by its variant.

        `runs` and `columns` limit what is read, and None means all. The columns that identify a row
        are always read.
        """
        begun = filter(self.has_begun, self.entry_of if runs is None else runs)
        parts = (part for run in begun for part in self._checked.parts(table, run).values())
        return self._frame(table, columns, parts)

    def survivors(self, run: str, columns: Sequence[str]) -> pd.DataFrame:
        """Read the rows of the table `lives` for the organisms alive at a finished run's end.

        They are all in the table's last file, so only that is read.
        """
        lives = self._frame(
            "lives", ["died", *columns], [*self._checked.parts("lives", run).values()][-1:]
        )
        return lives[lives["died"].isna()]

    def _frame(
        self, table: str, columns: Sequence[str] | None, parts: Iterable[bytes]
    ) -> pd.DataFrame:
        wanted = None if columns is None else {"run", *TABLES[table].keys, *columns}
        with self._decoding(table):
            # Old rows get their habitable cells from their area.
            also = {"area"} if wanted and HABITABLE in wanted else set()
            frame = read_parts(TABLES[table], parts, wanted and wanted | also, self.steps)
        if HABITABLE in frame:
            frame[HABITABLE] = self._habitable(frame)
            frame = frame.drop(columns=list(also - (wanted or also)))
        frame = self._categorised(table, frame)
        if table == "lives":
            # As one number, since `sort_values` takes ten times as long for two.
            ids, runs = frame["id"].to_numpy(), frame["run"].cat.codes.to_numpy(np.int64)
            frame = frame.take((runs * (ids.max(initial=0) + 1) + ids).argsort(kind="stable"))
            frame.index = pd.RangeIndex(len(frame))
        about = self._row_labels.take(frame["run"].cat.codes.astype(np.int64))
        about = about.reset_index(drop=True)
        return pd.concat([frame[["run"]], about, frame.drop(columns="run")], axis=1)

    def _habitable(self, rows: pd.DataFrame) -> pd.Series:
        """Return the number of cells that are not rock, in the place of each row of a log.

        Older logs do not record it, so for them it is worked out from the run's field and events.
        """
        counts = rows[HABITABLE].fillna(rows["area"]).astype(np.int64)
        for run, own in rows[rows[HABITABLE].isna()].groupby("run", observed=True):
            if may_have_rocks(self.entry_of[run]):
                last, stones = self._last_field(run), partial(self._stones, run)
                counts.loc[own.index] = count_habitable(own, last, self.timeline(run), stones)
        return counts

    def _stones(self, run: str) -> Array:
        """Read a mask of the rocks in a run's field from its checkpoint.

        The mask leaves out the cells that are rock only because their whole region is.
        """
        path = self.layout.state(run) / CHECKPOINT
        return from_archive(self._checked.state(run, CHECKPOINT), path)[1]["land/stones"]

    def gene_columns(self, entries: Iterable[StoredVariant]) -> Iterator[str]:
        """Yield the names of the gene columns of `lives` in these variants, with repeats.

        One finished run is enough for a variant, since it has logged the genes of every learner
        that events bring in.
        """
        for entry in entries:
            runs = [run for run in entry.runs if self.has_rows("lives", [run])]
            for run in [run for run in runs if run in self.finished][:1] or runs:
                with self._decoding("lives"):
                    names = columns_of(self._checked.parts("lives", run).values())
                yield from (name for name in names if name.startswith(GENE_PREFIX))

    @contextmanager
    def _decoding(self, table: str) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowException) as error:  # format 1 has no checksums
            raise InputError(
                f"a file in {self.folder / table} is damaged: {error}\n"
                f"Mend it with: {self.layout.command}"
            ) from None

    @cached_property
    def _categories(self) -> dict[object, pd.Index]:
        """Return the names of a batch's runs, bands, regions and learners, each list in order.

        They serve as the categories of the logs' categorical columns.
        """
        return {
            "runs": pd.Index(list(self.entry_of)),
            "bands": pd.Index(bands_north_to_south(self.entries)),
            "regions": pd.Index(all_regions(self.entries)),
            "learners": pd.Index(all_labels(self.entries)),
        }

    @cached_property
    def _categories_of_tissues(self) -> dict[object, pd.Index]:
        """Return the names of a batch's roles, diets, substances and conversions, in order."""
        declared = [entry.tissues for entry in self.entries if entry.has_tissues]
        substances = (name for each in declared for name in substances_of(each))
        conversions = (one.name for each in declared for one in conversions_of(each))
        return {
            "roles": pd.Index([*all_roles(self.entries)]),
            "diets": pd.Index([*DIETS, *CONVERTED_DIETS * any(e.has_substances for e in declared)]),
            "substances": pd.Index([*dict.fromkeys(substances)]),
            "conversions": pd.Index([*dict.fromkeys(conversions)]),
        }

    def _categorised(self, table: str, frame: pd.DataFrame) -> pd.DataFrame:
        kinds = {name: column.categories for name, column in TABLES[table].columns.items()}
        for name, kind in (kinds | {"run": "runs"}).items():
            if kind and name in frame:
                values, wanted = frame[name].astype("category"), kind
                if isinstance(kind, str):
                    is_usual = kind in self._categories
                    wanted = (self._categories if is_usual else self._categories_of_tissues)[kind]
                frame[name] = values.cat.set_categories(wanted, ordered=kind == "bands")
        return frame
