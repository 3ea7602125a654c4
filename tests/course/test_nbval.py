"""nbval, with this project's settings, notices when stored working is no longer what the code gives."""

import nbformat

from tests.helpers import ROOT, run_pytest

from .chapters import cells


def test_one_changed_fraction_fails_one_cell(tmp_path):
    code = cells(ROOT / "notebooks" / "01_entropy.ipynb", "code")
    working = next(cell for cell in code if cell.source == "dt.entropy(no_house)")
    data = working.outputs[0].data
    data["text/markdown"] = data["text/markdown"].replace(r"\frac{6}{9}", r"\frac{2}{3}", 1)
    nbformat.write(nbformat.v4.new_notebook(cells=[code[0], working]), tmp_path / "changed.ipynb")
    first, changed = run_pytest(tmp_path).values()
    assert (first.outcome, changed.outcome) == ("passed", "failed")
    assert "text/markdown" in changed.longreprtext
