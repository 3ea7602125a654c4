"""A solution as a notebook that holds its own table, and the outputs that running it gives."""

# nbformat has no type annotations.
# mypy: allow-untyped-calls

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from dtnotes._api.dataset import Dataset, table_of
from dtnotes._messages import language
from dtnotes._model.notation import written_as
from dtnotes._render.markdown import MarkdownWriter
from dtnotes._working.steps import Bullets, Heading, Step

from .contents import Result, contents, heading
from .literals import arguments, labels_of, written_out
from .reading import Tables
from .recipe import Recipe, Solution

_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


@dataclass(frozen=True)
class _Code:
    """A code cell, and the value of its last line if that shows anything."""

    source: str
    value: Any = None


def notebook(solution: Solution, full: bool, seal: str) -> str:
    """The text of the file, with the seal in its metadata."""
    # Only here, since it needs jsonschema, which does not install in a browser.
    from nbformat import v4, writes

    cells = []
    executed = 0
    with written_as(solution.recipe.notation):
        for position, item in enumerate(_cells(solution, full)):
            cell_id = f"cell-{position}"  # nbformat's own are random, and would change the seal
            if not isinstance(item, _Code):
                cells.append(v4.new_markdown_cell(MarkdownWriter().block(item), id=cell_id))
                continue
            executed += 1
            cell = v4.new_code_cell(item.source, id=cell_id, execution_count=executed)
            if item.value is not None:
                data, metadata = _display_of(item.value)
                output = v4.new_output("execute_result", data, metadata=metadata, execution_count=executed)
                cell.outputs.append(output)
            cells.append(cell)
    text: str = writes(v4.new_notebook(cells=cells, metadata=_METADATA | {"written_by": seal}))
    return text + "\n"


def _display_of(value: Any) -> tuple[dict[str, str], dict[str, object]]:
    """What Jupyter would store for a value: its forms by MIME type, and their metadata."""
    shown = value._repr_mimebundle_()
    if isinstance(shown, tuple):
        return shown
    return shown, {}


def _cells(solution: Solution, full: bool) -> Iterator[Step | _Code]:
    yield Heading(solution.title, -1)
    yield _Code(_setup(solution.recipe))
    yield from _table_cells(solution.tables)
    for name, items in contents(solution, full).items():
        yield heading(name)
        for item in items:
            yield _Code(item.code, item.value) if isinstance(item, Result) else item


def _setup(recipe: Recipe) -> str:
    paragraphs = []
    settings = [*recipe.growing.values(), *recipe.pruning.values()]
    settings += [each for value in settings if isinstance(value, list) for each in value]
    if any(isinstance(value, Fraction) for value in settings):
        paragraphs.append("from fractions import Fraction")
    paragraphs.append("import pandas as pd")
    paragraphs.append("import dtnotes as dt")
    paragraphs.append(f"dt.set_language({language()!r})\ndt.set_notation({recipe.notation!r})")
    return "\n\n".join(paragraphs)


def _table_cells(tables: Tables) -> Iterator[Step | _Code]:
    if tables.has_training_rows:
        yield from _training_cells(tables)
    elif tables.validation is not None:
        yield heading("validation")
        yield from _written("validation", tables.validation)
    if tables.test is not None:
        yield heading("test_table")
        yield from _written("test", tables.test)


def _written(variable: str, data: Dataset) -> Iterator[Step | _Code]:
    yield from _notes(data)
    source, again = written_out(variable, data)
    yield _Code(f"{source}\n{variable}", again)


def _training_cells(tables: Tables) -> Iterator[Step | _Code]:
    """The table, and the validation rows, which may be taken out of it."""
    yield heading("table")
    if tables.built_in is None:
        yield from _notes(tables.whole)
        source, data = written_out("data", tables.whole)
    else:
        source = f"data = dt.load({table_of(tables.whole).name!r}{arguments(tables.built_in)})"
        data = tables.whole
    yield _Code(f"{source}\ndata", data)

    if tables.validation is None:
        return
    yield heading("validation")
    if tables.held_out:
        source = (
            f"held_out = {labels_of(table_of(tables.validation))!r}\nvalidation = data.rows(held_out)\n"
            "data = data.rows(label for label in data.frame.index.unique() if label not in held_out)"
        )
        yield _Code(f"{source}\nvalidation", data.rows(table_of(tables.validation).labels))
    else:
        yield from _written("validation", tables.validation)


def _notes(data: Dataset) -> Iterator[Step]:
    """What was assumed in reading the file, which the notebook no longer needs."""
    if table_of(data).notes:
        yield Bullets(table_of(data).notes)
