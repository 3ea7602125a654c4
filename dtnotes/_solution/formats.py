"""A solution as a file: the parts of its page, and a record for each format."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

from dtnotes._api.dataset import table_of
from dtnotes._api.predictor import model_of
from dtnotes._api.results import Working, steps_of
from dtnotes._api.tree import Tree, sketch_of
from dtnotes._messages import Reader, say
from dtnotes._model.notation import written_as
from dtnotes._render.pages import PAGES, Part, TreePart
from dtnotes._support.keeping import BLANK_SEAL, sealed
from dtnotes._tables import Table
from dtnotes._working.dataset import table_steps
from dtnotes._working.members import leaves_anchor, node_anchor
from dtnotes._working.steps import Step
from dtnotes._working.wording import addressed, anchor_of

from .contents import Result, TreePosition, contents, heading
from .notebook import notebook
from .parameters import COMMAND_LINE
from .recipe import Solution

_BRIEF_LINES = 200


def parts(
    solution: Solution,
    full: bool,
    reader: Reader = COMMAND_LINE,
    only: Container[str] | None = None,
) -> list[Part]:
    """The tables, the working, the trees and the rules: or `only` the sections of these names."""
    with written_as(solution.recipe.notation):
        return list(_parts(solution, full, reader, lambda name: only is None or name in only))


def _parts(solution: Solution, full: bool, reader: Reader, wanted: Callable[[str], bool]) -> Iterator[Part]:
    tables = solution.tables
    datasets = {
        "table": tables.training if tables.has_training_rows else None,
        "validation": tables.validation,
        "test_table": tables.test,
    }
    for name, data in datasets.items():
        if data is not None and wanted(name):
            yield heading(name)
            yield from addressed(_table_steps(table_of(data), full), reader)
    for name, items in contents(solution, full).items():
        if not wanted(name):
            continue
        yield heading(name)
        for item in items:
            if not isinstance(item, Result):
                yield from addressed([item], reader)
            elif isinstance(item.value, Working):
                yield from addressed(steps_of(item.value), reader)
            else:
                yield _drawn(item.value, item.member, full)


def _table_steps(table: Table, full: bool) -> Iterator[Step]:
    if not full:
        return table_steps(table)
    # The target, a count and a weight are shown beside the features.
    return table_steps(table, most_rows=len(table), most_columns=len(table.columns) + 3)


def _drawn(tree: Tree, member: TreePosition | None, full: bool) -> TreePart:
    model = model_of(tree)

    def anchors(node: int) -> list[str]:
        """A node is worked where it was grown, which pruning may have moved it from."""
        if member is not None:
            own = [node_anchor(member.tree, model.nodes, node)]
            if model.nodes.is_leaf[node]:
                own.append(leaves_anchor(member.tree))
            return [*own, f"round-{member.round + 1}"]
        for pruning in reversed(model.history):
            node = int(pruning.origin[node])
        return [anchor_of(model.grown, node), "rest"]

    lines = str(tree).split("\n")
    if not full and len(lines) > _BRIEF_LINES:
        lines[_BRIEF_LINES:] = [str(say("solve.outline_cut", n=len(lines) - _BRIEF_LINES))]
    return TreePart(sketch_of(tree), "\n".join(lines), anchors)


@dataclass(frozen=True)
class OutputFormat:
    """`write` takes a solution, whether to leave nothing out, and a seal to put where it is least seen."""

    suffix: str
    write: Callable[[Solution, bool, str], str]


def _page(suffix: str, last_line: str) -> OutputFormat:
    def write(solution: Solution, full: bool, seal: str) -> str:
        return f"{PAGES[suffix](solution.title, parts(solution, full))}\n{last_line.format(seal)}\n"

    return OutputFormat(suffix, write)


FORMATS = {
    each.suffix: each
    for each in (
        _page(".html", "<!-- {} -->"),
        _page(".md", "<!-- {} -->"),
        _page(".tex", "% {}"),
        OutputFormat(".ipynb", notebook),
        _page(".txt", "[{}]"),
    )
}


def document(solution: Solution, suffix: str, *, full: bool) -> bytes:
    """The file, in UTF-8, in the format of this suffix."""
    text = FORMATS[suffix].write(solution, full, BLANK_SEAL.decode())
    return sealed(text.encode("utf-8", "replace"))
