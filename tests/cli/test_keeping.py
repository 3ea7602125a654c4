"""No command loses a file that its user has edited, or takes one of its own for such a file."""

import json
import os
import stat
from hashlib import sha256
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dtnotes as dt
from dtnotes._solution import FORMATS, Recipe, Tables, document, solve
from dtnotes._support import keeping
from dtnotes._support.keeping import is_unedited
from tests.solution.support import run

STUMP = ["loan", "--max-depth", "0"]
LOANS = dt.load("loan")
WRITTEN = document(solve(Tables(LOANS, LOANS), Recipe("id3", {"max_depth": 0})), ".md", full=True)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_rerun_replaces_its_own_file_and_keeps_each_edited_one(suffix, tmp_path):
    out = tmp_path / f"mine{suffix}"
    run(*STUMP, "--algorithm", "cart", "-o", out)
    again = run(*STUMP, "-o", out)
    fresh = out.read_bytes()
    assert (again.stderr, files(tmp_path)) == (f"Wrote {out}\n", {out.name: fresh})

    expected = {out.name: fresh}
    for name, note in ((f"mine.edited{suffix}", b"My rules"), (f"mine.edited-2{suffix}", b"Our rules")):
        out.write_bytes(edited := fresh.replace(b"The rules", note))
        result = run(*STUMP, "-o", out)
        expected[name] = edited
        assert (result.exit_code, files(tmp_path)) == (0, expected)
        assert f"kept as {tmp_path / name}" in result.stderr


def test_a_notebook_that_jupyter_saved_is_edited_only_if_it_differs(tmp_path):
    run(*STUMP, "-o", out := tmp_path / "mine.ipynb")
    opened = nbformat.read(out, 4)
    opened.metadata.language_info["version"] = "3.13.1"
    nbformat.write(opened, out)
    assert is_unedited(out.read_bytes())
    opened.cells.append(nbformat.v4.new_markdown_cell("我的笔记"))
    nbformat.write(opened, out)
    run(*STUMP, "-o", out)
    assert nbformat.read(tmp_path / "mine.edited.ipynb", 4).cells[-1].source == "我的笔记"


@given(st.integers(0, len(WRITTEN)), st.integers(0, 2), st.binary(max_size=2))
def test_any_change_shows(start, removed, added):
    changed = WRITTEN[:start] + added + WRITTEN[start + removed :]
    assert is_unedited(changed) == (changed == WRITTEN)


def test_a_file_from_elsewhere_is_kept_as_private_as_it_was_and_an_empty_one_is_not_kept(tmp_path):
    (out := tmp_path / "notes.md").touch()
    run(*STUMP, "-o", out)
    assert list(files(tmp_path)) == ["notes.md"]
    out.write_bytes(b"an essay")
    out.chmod(0o600)
    assert "另存为" in run(*STUMP, "-o", out, "--language", "zh").stderr
    kept = tmp_path / "notes.edited.md"
    assert kept.read_bytes() == b"an essay"
    assert os.name == "nt" or stat.S_IMODE(kept.stat().st_mode) == 0o600


def test_what_the_releases_recorded_is_still_recognised(tmp_path):
    notebook = {"cells": [{"source": ["1 +\n", "1"]}], "metadata": {}}
    written = {"a.ipynb": json.dumps(notebook, sort_keys=True).encode(), "b.csv": b"marks"}
    record = {name: sha256(content).hexdigest() for name, content in written.items()}
    (tmp_path / keeping.RECORD).write_text(json.dumps(record), encoding="utf-8")
    for name, content in written.items():
        (tmp_path / name).write_bytes(content)
        assert keeping.Folder(tmp_path).state(Path(name), b"new") is keeping.State.OUTDATED
    seal = sha256(b"text [dtnotes:000000000000]").hexdigest()[:12]
    assert is_unedited(f"text [dtnotes:{seal}]".encode())


def test_a_run_that_is_killed_leaves_no_file_that_looks_edited(tmp_path, monkeypatch):
    names = [Path("a"), Path("b")]
    keeping.Folder(tmp_path).write(dict.fromkeys(names, b"first"))
    write, at_the_kill = keeping.write_atomically, []

    def watched(path, content):
        write(path, content)
        at_the_kill.extend(keeping.Folder(tmp_path).state(name, b"third") for name in names)

    monkeypatch.setattr(keeping, "write_atomically", watched)
    keeping.Folder(tmp_path).write(dict.fromkeys(names, b"second"))
    assert set(at_the_kill) == {keeping.State.OUTDATED}
    (tmp_path / "a").write_bytes(b"first")
    assert keeping.Folder(tmp_path).state(names[0], b"third") is keeping.State.EDITED
