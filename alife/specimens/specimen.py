"""A creature out of its world."""

import io
import os
from pathlib import Path
from typing import Any, Self

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.scalarstring import LiteralScalarString

from alife.errors import InputError
from alife.files.disk import as_path, write_atomically
from alife.scenario.reading.messages import validate_section
from alife.scenario.reading.python_values import plain_document
from alife.scenario.reading.specimen_files import MAX_BYTES, read_specimen
from alife.scenario.schema.specimens import TRAIT_NAMES, SpecimenKeys
from alife.specimens.portrait import portrait

_FIRST = ("format", "name", "note", "body", "level", *TRAIT_NAMES)


class Specimen(SpecimenKeys):
    """A body, its traits, its learner and its memory. docs/specimens.md lists its attributes.

    Make one with `organism.specimen()` or `Specimen.load`. It never changes.
    """

    @classmethod
    def load(cls, source: str | os.PathLike[str]) -> Self:
        """From a file, or by its name in the zoo. No code is run."""
        return read_specimen(source if isinstance(source, str) else Path(source), cls)

    def save(self, path: str | os.PathLike[str]) -> None:
        content = str(self).encode()
        if len(content) > MAX_BYTES:
            raise InputError(
                f"this specimen takes {len(content):,} bytes, and the limit is {MAX_BYTES:,}. "
                "Save it without its memory: specimen.changed(memory={}, shared={})"
            )
        write_atomically(as_path(path), content)

    def changed(self, **keys: Any) -> Self:
        """A copy with other values of some keys, such as `genome` or `level`."""
        return validate_section(type(self), self.model_dump() | plain_document(keys))

    def __str__(self) -> str:
        """The text of its file."""
        keys = self.model_dump()
        document = {key: keys[key] for key in (*_FIRST, *keys) if key in keys}
        for key in ("body", "genome"):
            if document.get(key):
                document[key] = LiteralScalarString(document[key] + "\n")
        for key in document.keys() & {"settings", "genes"}:
            document[key] = CommentedMap(document[key])
            document[key].fa.set_flow_style()
        yaml, text = YAML(pure=True), io.StringIO()
        yaml.width = 100
        yaml.dump(document, text)
        return text.getvalue()

    def __repr__(self) -> str:
        n_cells = sum(map(str.isalpha, self.body))
        return f"<Specimen {self.name!r}: level {self.level}, {self.learner}, {n_cells} cells>"

    def _repr_svg_(self) -> str:
        return portrait(self)
