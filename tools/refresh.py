"""Run notebooks from top to bottom and store their outputs: `python tools/refresh.py NOTEBOOK...`.

It prints how each output changed. Read that before committing, since nbval will defend whatever is stored.
It also marks the slides.
"""

import difflib
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from tools.slides import mark_slides, tag_overflow

WIDGET = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def output_lines(notebook: nbformat.NotebookNode) -> list[str]:
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    texts = [output.get("text") or output.get("data", {}).get("text/plain", "") for output in outputs]
    return [line for text in texts for line in text.splitlines()]


def run(notebook: nbformat.NotebookNode, folder: Path) -> None:
    """Fill in the outputs, leaving out whatever would differ from one run or machine to the next."""
    resources = {"metadata": {"path": folder}}
    NotebookClient(
        notebook, kernel_name="python3", record_timing=False, coalesce_streams=True, resources=resources
    ).execute()
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            if output.get("data") == {}:
                cell.outputs.remove(output)  # a progress bar that has been wiped
            data = output.get("data", {})
            # With no kernel behind it, a widget's view would show an error in place of its first state.
            data.pop(WIDGET, None)
            if "image/png" in data:
                data.pop("text/html", None)  # the same picture again
    tag_overflow(notebook)


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    before = output_lines(notebook)
    run(notebook, path.parent)
    if path.resolve().parent.name != "zh":  # a translation has the slides of its English
        mark_slides(notebook)
    for line in difflib.unified_diff(before, output_lines(notebook), str(path), str(path), n=1, lineterm=""):
        print(line)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        refresh(Path(argument))
