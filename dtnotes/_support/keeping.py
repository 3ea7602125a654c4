"""Telling a file that dtnotes wrote from one that its user has edited since, so that no edit is lost.

A file is unedited while it has the digest that it was written with. A folder keeps its files' digests in a
hidden record. A file that travels alone carries its own, as a seal.
"""

import json
import os
import re
from collections.abc import Mapping
from enum import Enum, auto
from hashlib import sha256
from pathlib import Path
from typing import Any

from .files import write_atomically

RECORD = ".dtnotes-written.json"

# A seal is the start of the file's digest, taken while the seal was blank.
BLANK_SEAL = b"dtnotes:000000000000"
_SEAL = re.compile(rb"dtnotes:[0-9a-f]{12}")


def digest(content: bytes, *, join_lines: bool = True) -> str:
    """JupyterLab saves a notebook that was only opened, with its own layout and kernel. That is no edit."""
    try:
        notebook = json.loads(content, object_hook=_with_lines_joined if join_lines else None)
        notebook["metadata"].pop("kernelspec", None)
        notebook["metadata"].pop("language_info", None)
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        return sha256(content).hexdigest()  # not a notebook, so every byte counts
    return sha256(json.dumps(notebook, sort_keys=True).encode("ascii")).hexdigest()


def _with_lines_joined(fields: dict[str, Any]) -> dict[str, Any]:
    """A notebook may hold any source or text as one string, or as a list of its lines."""
    for key, value in fields.items():
        if key == "source" or key.startswith(("text/", "image/svg")):
            fields[key] = "".join(value)
    return fields


def sealed(content: bytes) -> bytes:
    """The content, with its last `BLANK_SEAL` filled in."""
    before, after = content.rsplit(BLANK_SEAL, 1)
    return before + b"dtnotes:" + digest(content)[:12].encode() + after


def is_unedited(content: bytes) -> bool:
    """Whether a file is still as `sealed` gave it."""
    seals = _SEAL.findall(content)
    if not seals:
        return False
    before, _, after = content.rpartition(seals[-1])
    return sealed(before + BLANK_SEAL + after) == content


def write_sealed(path: Path, content: bytes) -> Path | None:
    """Write a sealed file. Any other work in its place moves to name.edited.suffix, which is returned."""
    present = path.read_bytes() if path.exists() else b""
    kept = None
    if present.strip() and not is_unedited(present):
        kept = _free_name_for_edit(path)
        write_atomically(kept, present, like=path)
    write_atomically(path, content)
    return kept


def _free_name_for_edit(path: Path) -> Path:
    free = path.with_stem(f"{path.stem}.edited")
    number = 1
    while os.path.lexists(free):
        number += 1
        free = path.with_stem(f"{path.stem}.edited-{number}")
    return free


class State(Enum):
    """How the file in a folder compares with the one that is to be written there."""

    MISSING = auto()
    CURRENT = auto()
    OUTDATED = auto()  # it differs, but is as dtnotes left it
    EDITED = auto()


class Folder:
    """A folder that dtnotes writes to again and again. Names are paths within it."""

    def __init__(self, path: Path, record: str = RECORD) -> None:
        self.path = path
        self._record = path / record
        self._digests = _read_record(self._record)

    def has_written(self, name: Path) -> bool:
        return name.as_posix() in self._digests and (self.path / name).exists()

    def state(self, name: Path, content: bytes) -> State:
        if not (self.path / name).exists():
            return State.MISSING
        present = (self.path / name).read_bytes()
        if digest(present) == digest(content):
            return State.CURRENT
        # The first two releases recorded a notebook's digest with its lines apart.
        digests = {digest(present), digest(present, join_lines=False)}
        if digests.isdisjoint(self._digests.get(name.as_posix(), [])):
            return State.EDITED
        return State.OUTDATED

    def beside_edits(self, files: Mapping[Path, bytes]) -> dict[Path, Path]:
        """Where each file can go without replacing an edit: under its name, or else as `marks (2).csv`."""
        places = {}
        for name, content in files.items():
            place = name
            number = 1
            while self.state(place, content) is State.EDITED or (number > 1 and place in files):
                number += 1
                place = name.with_stem(f"{name.stem} ({number})")
            places[name] = place
        return places

    def write(self, files: Mapping[Path, bytes]) -> None:
        """Write the files, in order, over whatever is there.

        Until the last is written, the record holds both the old digests and the new. So a run that is killed
        leaves no file that the next run would take for an edited one.
        """
        new = {name.as_posix(): [digest(content)] for name, content in files.items()}
        both = {name: sorted({*self._digests.get(name, []), *digests}) for name, digests in new.items()}
        self._remember(both)
        for name, content in files.items():
            if self.state(name, content) is not State.CURRENT:
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                write_atomically(self.path / name, content)
        self._remember(new)

    def _remember(self, digests: dict[str, list[str]]) -> None:
        updated = self._digests | digests
        if updated != self._digests:
            self.path.mkdir(parents=True, exist_ok=True)
            write_atomically(self._record, json.dumps(updated, indent=1).encode("ascii"))
            self._digests = updated


def _read_record(path: Path) -> dict[str, list[str]]:
    """With no usable record, every file that differs counts as edited. Older records have lone digests."""
    try:
        record = dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return {}
    return {name: entry if isinstance(entry, list) else [entry] for name, entry in record.items()}
