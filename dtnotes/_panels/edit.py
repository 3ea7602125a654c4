"""Change a cell or drop a row, and watch the scores and the tree respond."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from dtnotes._api.dataset import Dataset, table_of
from dtnotes._api.predictor import model_of
from dtnotes._engine.examine import Examination, examine, sample_at
from dtnotes._exact import Exact
from dtnotes._messages import Joined, Strong, plain, say
from dtnotes._model.fitted import TreeModel
from dtnotes._model.numbers import digits_for, figure_text, score_text
from dtnotes._tables import MISSING, Column, Table
from dtnotes._working.dataset import cell_text
from dtnotes._working.steps import Grid, Paragraph
from dtnotes._working.wording import sentences

from .elements import Button, Element, Group, Menu, Tick
from .panel import Panel, Screen
from .tables import Data, given, id3_on
from .trees import outlined
from .view import View

_MOST_ROWS = 1000
_MOST_FEATURES = 16
_WHOLE_TABLE = 20


@dataclass
class _Edits:
    """`cells` maps a line and a column, the target being the last, to a code or a number."""

    original: Table
    cells: dict[tuple[int, int], float] = field(default_factory=dict)
    dropped: set[int] = field(default_factory=set)

    @property
    def columns(self) -> tuple[Column, ...]:
        return (*self.original.columns, self.original.outcome)

    def __bool__(self) -> bool:
        return bool(self.cells or self.dropped)

    def get(self, line: int, column: int) -> float:
        return self.cells.get((line, column), self.columns[column].cells.item(line))

    def put(self, line: int, column: int, cell: float) -> None:
        self.cells[line, column] = cell
        if np.array_equal(cell, self.columns[column].cells[line], equal_nan=True):
            del self.cells[line, column]

    def _edited_columns(self) -> list[Column]:
        columns = [replace(column, cells=column.cells.copy()) for column in self.columns]
        for (line, column), cell in self.cells.items():
            columns[column].cells[line] = cell
        return columns

    def table(self) -> Table:
        *features, target = self._edited_columns()
        kept = np.setdiff1d(np.arange(len(self.original)), list(self.dropped))
        return replace(self.original, columns=tuple(features), outcome=target).take(kept)

    def grid(self, current: int, shown: list[int]) -> Grid:
        """Some columns of the table, with the changes marked. Of a long one, only the lines in play."""
        labels = self.original.labels
        tallies = [column for column in self.original.tallies() if column is not None]
        edited = self._edited_columns()
        names = [self.columns[column].name for column in shown] + [column.name for column in tallies]

        rows = []
        for line in self._lines_to_show(current):
            label = Joined([labels[line], " ◀" if line == current else ""])
            if line in self.dropped:
                blanks = [""] * (len(names) - 1)
                rows.append([label, Strong(say("widgets.dropped")), *blanks])
            else:
                cells = [self._marked_cell(line, column, edited[column]) for column in shown]
                rows.append([label, *cells, *(cell_text(column, line) for column in tallies)])
        return Grid([labels.name or "", *names], rows, labels=len(shown) + 1)

    def _lines_to_show(self, current: int) -> Sequence[int]:
        if len(self.original) <= _WHOLE_TABLE:
            return range(len(self.original))
        changed = {line for line, _ in self.cells}
        return sorted({current} | self.dropped | changed)

    def _marked_cell(self, line: int, column: int, edited: Column) -> object:
        old = cell_text(self.columns[column], line)
        if (line, column) not in self.cells:
            return old
        return Strong(Joined([old, " → ", cell_text(edited, line)]))


def _says(model: TreeModel, node: int) -> tuple[int, object]:
    """The feature that a node asks about, and its answer if it is a leaf."""
    nodes = model.nodes
    prediction = model.schema.prediction(nodes, node) if nodes.is_leaf[node] else None
    return nodes.questions.feature[node], prediction


def _children_by_condition(model: TreeModel, node: int) -> dict[str, int]:
    return {plain(model.schema.condition(model.nodes, child)): child for child in model.nodes.children(node)}


def changed_nodes(before: TreeModel, after: TreeModel) -> Iterator[int]:
    """The nodes of `after` that `before` lacks, or where it asks or answers something else."""
    # Each node of `after` that is still to be visited, behind the one in its place in `before`, if any.
    pairs: list[tuple[int | None, int]] = [(0, 0)]
    while pairs:
        old, new = pairs.pop()
        if old is None or _says(before, old) != _says(after, new):
            yield new
        old_children = {}
        if old is not None:
            old_children = _children_by_condition(before, old)
        for condition, child in _children_by_condition(after, new).items():
            pairs.append((old_children.get(condition), child))


def _examined(model: TreeModel, node: int) -> Examination:
    return examine(sample_at(model.require_training().matrix, model.nodes, node), model.settings)


def _root_gains(model: TreeModel) -> list[Exact]:
    """Each feature's gain at the root, which is 0 if it cannot divide the rows."""
    searches = _examined(model, 0).searches
    return [search.best[0].gain if search.best else Exact.of(0) for search in searches]


def _tie_at(model: TreeModel, node: int) -> object:
    """The sentence that names an exact tie between features at a node, or None."""
    if model.nodes.is_leaf[node]:
        return None
    decision = _examined(model, node).decision
    if decision is None or len(decision.best) < 2:
        return None
    tied = [model.schema.name(candidate.split.feature) for candidate in decision.best]
    return say(
        "widgets.exact_tie",
        place=model.schema.place(model.nodes, node),
        features=Joined(tied, say("widgets.and")),
        gain=figure_text(decision.best[0].gain),
        winner=tied[0],
    )


def _leaves(model: TreeModel) -> int:
    return int(model.nodes.is_leaf.sum())


def _difference(before: TreeModel, after: TreeModel, changed: set[int]) -> Paragraph:
    """In words, how a tree has changed, with any tie at the highest node that did."""
    had = _leaves(before)
    has = _leaves(after)
    if not changed and had == has:
        return sentences(say("widgets.tree_same"))

    old_root = before.nodes.questions.feature[0]
    new_root = after.nodes.questions.feature[0]
    if old_root != new_root and had > 1 and has > 1:
        change = say("widgets.root_moved", old=before.schema.name(old_root), new=after.schema.name(new_root))
    else:
        change = say("widgets.tree_changed")
    if had == has:
        size = say("widgets.same_size", leaves=say("common.leaves", n=has))
    else:
        size = say("widgets.other_size", before=say("common.leaves", n=had), after=has)
    tie = _tie_at(after, min(changed, default=0))
    if not changed:
        return sentences(change, tie, size)
    return sentences(change, tie, size, say("widgets.outlined"))


def _cell_choices(column: Column, *, may_be_missing: bool) -> tuple[list[str], list[float]]:
    """What a cell can be changed to, as texts and as cells: any code or, of numbers, one in the column."""
    values = column.coded().values
    texts = [plain(value) for value in values]
    cells: list[Any]
    if column.kind == "numeric":
        cells = list(values)
        gap = math.nan
    else:
        cells = list(range(len(values)))
        gap = MISSING
    if may_be_missing:
        texts.append(plain(say("common.missing")))
        cells.append(gap)
    return texts, cells


class Editor(Panel):
    """The edits, the row that the controls are on, and the tree of the table as it was."""

    def __init__(self, data: Data = None) -> None:
        original = given(data, "loan")
        table = table_of(original)
        self._edits = _Edits(table)
        self._first = model_of(id3_on(original))
        self._first_gains = _root_gains(self._first)
        self._line = 0
        self._labels = [plain(label) for label in islice(table.labels, _MOST_ROWS)]
        self._features = range(min(len(table.columns), _MOST_FEATURES))
        self._choices = {}  # by column, the target being the last
        for feature in self._features:
            self._choices[feature] = _cell_choices(table.columns[feature], may_be_missing=True)
        self._choices[len(table.columns)] = _cell_choices(table.outcome, may_be_missing=False)
        super().__init__(say("widgets.edit"))

    def _choose_row(self, line: int) -> None:
        self._line = line

    def _change_cell(self, column: int, position: int) -> None:
        _, cells = self._choices[column]
        self._edits.put(self._line, column, cells[position])

    def _drop(self, is_dropped: bool) -> None:
        if is_dropped:
            self._edits.dropped.add(self._line)
        else:
            self._edits.dropped.discard(self._line)

    def _reset(self) -> None:
        self._edits = _Edits(self._edits.original)

    def draw(self) -> Screen:
        is_dropped = self._line in self._edits.dropped
        of_the_row: list[Element] = [
            Menu("row", plain(say("widgets.row")), self._labels, self._line, self._choose_row),
            Tick("drop", plain(say("widgets.drop")), is_dropped, self._drop),
            Button("reset", plain(say("widgets.reset")), self._reset, disabled=not self._edits),
        ]
        cells = [self._cell_menu(column, is_dropped) for column in self._choices]
        return Screen([Group("controls", of_the_row), Group("cells", cells)], self._view())

    def _cell_menu(self, column: int, is_dropped: bool) -> Menu:
        texts, cells = self._choices[column]
        cell = self._edits.get(self._line, column)
        position = len(cells) - 1  # where the gap is
        if not math.isnan(cell):
            position = cells.index(cell)
        label = plain(self._edits.columns[column].name)
        return Menu(f"cell-{column}", label, texts, position, partial(self._change_cell, column), is_dropped)

    def _view(self) -> View:
        grid = self._edits.grid(self._line, list(self._choices))
        if len(self._edits.dropped) == len(self._edits.original):
            return View([grid], result=[Paragraph(say("widgets.all_dropped"))])
        model = model_of(id3_on(Dataset(self._edits.table())))
        changed = set(changed_nodes(self._first, model))
        if self._edits:
            verdict = _difference(self._first, model, changed)
        else:
            verdict = sentences(say("widgets.no_edits", leaves=say("common.leaves", n=_leaves(model))))
        return View([grid], [outlined(model, changed)], [verdict, self._gains(model)])

    def _gains(self, model: TreeModel) -> Grid:
        """Each feature's gain at the root, before the edits and after them."""
        before = self._first_gains
        after = _root_gains(model)
        digits = digits_for(*after, *before, tolerance=1e-9)

        def now(old: Exact, new: Exact) -> object:
            text = score_text(new, digits)
            if old == new:
                return text
            arrow = "▲ " if new > old else "▼ "
            return Strong(Joined([arrow, text]))

        header = [say("widgets.gain_at_root"), *map(model.schema.name, self._features)]
        original = [score_text(before[feature], digits) for feature in self._features]
        edited = [now(before[feature], after[feature]) for feature in self._features]
        return Grid(header, [[say("widgets.original"), *original], [say("widgets.edited"), *edited]])
