"""The rules in the top conftest.py turn a run red when they should, and only then."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output

from .helpers import run_pytest


def outcomes(folder):
    reports = run_pytest(folder, "--continue-on-collection-errors")
    return {name: report.outcome for name, report in reports.items()}


def test_skips_fail_only_when_forbidden(tmp_path, monkeypatch):
    (tmp_path / "test_one.py").write_bytes(b"import pytest\ndef test_it(): pytest.skip('no browser')")
    (tmp_path / "test_all.py").write_bytes(b"import pytest\npytest.importorskip('no_such_module')")
    monkeypatch.delenv("DTNOTES_NO_SKIPS", raising=False)
    assert outcomes(tmp_path) == {"test_all.py": "skipped", "test_one.py::test_it": "skipped"}
    monkeypatch.setenv("DTNOTES_NO_SKIPS", "1")
    assert outcomes(tmp_path) == {"test_all.py": "failed", "test_one.py::test_it": "failed"}


def test_html_is_compared_unless_it_is_a_picture(tmp_path):
    def cell(shown, stored):
        code = f"display({shown!r}, raw=True)"
        return new_code_cell(code, execution_count=1, outputs=[new_output("display_data", stored)])

    picture = {"image/png": "AAAA", "text/plain": "a tree"}
    cells = [
        cell(picture | {"text/html": "<img>"}, picture),
        cell(picture | {"text/plain": "another tree"}, picture),
        cell({"text/html": "6/9"}, {"text/html": "5/9"}),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "chapter.ipynb")
    assert list(outcomes(tmp_path).values()) == ["passed", "failed", "failed"]
