"""New rows in the terms of a tree. Columns are found by name."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from dtnotes._engine.arrays import Floats, Ints
from dtnotes._engine.flow import route
from dtnotes._engine.nodes import LEAF, Nodes
from dtnotes._messages import a_few, say, suggestion
from dtnotes._tables import MISSING, UNSEEN, Column, Name, TableError, TableWarning, Value
from dtnotes._tables.cells import gather, is_scalar
from dtnotes._tables.labels import Labels
from dtnotes._tables.matching import match_column, spelled_like
from dtnotes._tables.names import header_name
from dtnotes._tables.raw import Notes, RawTable
from dtnotes._tables.table import Table
from dtnotes._tables.tallies import checked_counts, checked_weights

from .groups import codes_of_parts, go_together, value_with_part
from .schema import ANY_OTHER, Schema

if TYPE_CHECKING:
    import pandas as pd


def repeated_among(names: Iterable[object]) -> frozenset[str]:
    times = Counter(str(header_name(name)) for name in names)
    return frozenset(name for name in times if times[name] > 1)


@dataclass(frozen=True, eq=False)
class Rows:
    """Lines to predict or to score. Unlike a Table's, their columns have no roles until a model is named."""

    labels: Labels
    columns: Mapping[str, Column]  # by the spelling of their names
    repeated: frozenset[str] = frozenset()  # names that head several columns, and so cannot be used
    count: Ints | None = None  # these three are as in a Table
    weight: Floats | None = None
    frame_index: "pd.Index[Any] | None" = None
    is_table: bool = False  # whether `load` has already said which columns count and weigh the lines

    @staticmethod
    def of(table: Table) -> "Rows":
        columns = {str(column.name): column for column in (*table.columns, table.outcome)}
        return Rows(
            table.labels,
            columns,
            count=table.count,
            weight=table.weight,
            frame_index=table.frame_index,
            is_table=True,
        )

    @staticmethod
    def of_records(records: Sequence[Mapping[Any, Any]]) -> "Rows":
        """One dict for each row. They are labelled from 0, as their positions in the list."""
        keys = list(dict.fromkeys(chain.from_iterable(records)))
        columns = {}
        for key in keys:
            name = header_name(key)
            cells = [record.get(key) for record in records]
            if all(map(is_scalar, cells)):
                columns[str(name)] = gather(name, cells)
        return Rows(Labels.counting(len(records), start=0), columns, repeated_among(keys))

    @property
    def counts(self) -> Ints:
        """How many rows each line stands for."""
        return np.ones(len(self.labels), dtype=np.int64) if self.count is None else self.count

    @property
    def own_weights(self) -> Floats:
        """Each line's count times its weight."""
        if self.weight is None:
            return self.counts.astype(np.float64)
        return np.asarray(self.counts * self.weight)

    @property
    def weights(self) -> Floats:
        """The same, scaled to add up to the number of rows."""
        count = self.counts.astype(np.float64)
        if self.weight is None or np.ptp(self.weight) == 0:
            return count
        weights = count * (self.weight / self.weight.max())
        return np.asarray(weights * (count.sum() / weights.sum()))

    def take(self, lines: Ints) -> "Rows":
        """A copy of these lines, which later edits to the caller's DataFrame do not reach."""
        columns = {}
        for name in self.columns:
            with suppress(TableError):  # a column of lists is no feature of any model
                columns[name] = self.columns[name].take(lines)
        return replace(
            self,
            labels=self.labels[lines],
            columns=columns,
            count=None if self.count is None else self.count[lines],
            weight=None if self.weight is None else self.weight[lines],
            frame_index=None if self.frame_index is None else self.frame_index[lines],
        )

    def with_cells(self, feature: Name, donor: "Rows", lines: Ints) -> "Rows":
        """These rows, with one feature's cells taken from those `lines` of rows with the same columns."""
        if not self.has(feature):
            return self
        return replace(self, columns={**self.columns, str(feature): donor.given(feature).take(lines)})

    def has(self, name: Name | None) -> bool:
        return name is not None and str(name) in self.columns

    def given(self, name: Name) -> Column:
        """A column as the caller gave it."""
        if not self.has(name):
            raise self._no_column(name)
        if str(name) in self.repeated:
            raise TableError(say("errors.column_twice", column=name))
        return self.columns[str(name)]

    def _no_column(self, name: Name) -> TableError:
        hint = suggestion(name, self.columns)
        return TableError(say("errors.column_needed", column=name, suggestion=hint))

    def values_in(self, name: Name, chosen: np.ndarray[Any, Any]) -> list[Value]:
        """The distinct values that the chosen lines have in a column."""
        return list(self.given(name).take(chosen).coded().without_absent().values)

    def spelling(self, target: Column) -> Column:
        """A model's target with its classes as these rows spell them, if they come from a DataFrame."""
        if self.frame_index is None or not self.has(target.name) or target.kind == "numeric":
            return target
        with suppress(TableError):
            given = self.given(target.name)
            if given.kind != "numeric":
                return spelled_like(target, given)
        return target

    def matched(self, known: Column) -> Floats:
        """A column's cells in the codes of the column that a model was grown on."""
        column = self.given(known.name)
        if column.values is known.values and column.kind == known.kind and column.gaps == known.gaps:
            return column.cells
        return match_column(known, column, self.labels)

    def cells(self, schema: Schema, *trees: Nodes) -> Floats:
        """Features × rows. A column need be there only if some row is asked for it."""
        # The feature of every node. LEAF is −1, so it sorts first, and it is there even with no trees.
        by_node = np.concatenate([[LEAF], *(nodes.questions.feature for nodes in trees)])
        tested = np.unique(by_node)[1:].tolist()
        has_numbers = any(schema.features[feature].kind == "numeric" for feature in tested)
        dtype = float if has_numbers else np.int32
        cells = np.empty((len(schema.features), len(self.labels)), dtype)  # those not tested are never read
        are_given = all(nodes.label is not None for nodes in trees)
        # A tree with no counts has nothing to fall back on, so an unseen value is an error there.
        warns_of_unseen = not schema.from_tree or all(nodes.has_rows for nodes in trees)

        absent = []
        for feature in tested:
            column = schema.features[feature]
            if not self.has(column.name):
                absent.append(feature)
                cells[feature] = np.nan if column.kind == "numeric" else MISSING
                continue
            cells[feature] = self.matched(column)
            if are_given and column.kind != "numeric":
                self._match_groups(schema, feature, trees, cells[feature])
            if schema.from_tree and ANY_OTHER in column.values:
                is_unseen = cells[feature] == UNSEEN
                cells[feature, is_unseen] = column.values.index(ANY_OTHER)
            if warns_of_unseen:
                self._warn_of_unseen(column, cells[feature])
        if absent:
            self._refuse_if_asked(absent, schema, trees, cells)
        return cells

    def _match_groups(self, schema: Schema, feature: int, trees: Sequence[Nodes], codes: Floats) -> None:
        """Mend the `codes` of cells such as "tea or coffee", which a given tree has read as two values.

        If the tree has no table, and the cell's branch depends on how such text is read, it is refused.
        """
        column = schema.features[feature]
        if not (codes == UNSEEN).any():
            return
        given = self.given(column.name).coded()
        for position in np.unique(given.cells[codes == UNSEEN]).tolist():
            value = given.values[position]
            parts = codes_of_parts(column, value)
            if parts and go_together(parts, feature, trees):
                codes[given.cells == position] = parts[0]
                continue
            if not schema.from_tree:
                continue
            if parts:
                raise TableError(say("alone.several_values", feature=column.name, value=value))
            whole = value_with_part(column, value)
            if whole is not None:
                raise TableError(say("alone.part_of_value", feature=column.name, value=value, whole=whole))

    def _warn_of_unseen(self, column: Column, codes: Floats) -> None:
        if column.kind != "numeric" and (codes == UNSEEN).any():
            values = a_few(self.values_in(column.name, codes == UNSEEN))
            warning = say("errors.unseen", feature=column.name, values=values)
            warnings.warn(TableWarning(warning), stacklevel=5)

    def _refuse_if_asked(
        self, absent: list[int], schema: Schema, trees: Sequence[Nodes], cells: Floats
    ) -> None:
        for nodes in trees:
            for flow, _ in route(nodes, cells):
                asked = nodes.questions.feature[flow.node]
                needed = np.intersect1d(asked, absent)
                if len(needed):
                    raise self._no_column(schema.features[needed[0]].name)

    def require_branches(self, schema: Schema, nodes: Nodes, cells: Floats) -> None:
        """Raise a TableError if a row meets a test with no value, or with one that has no branch."""
        for reached, _ in route(nodes, cells):
            asked = reached[~nodes.is_leaf[reached.node]]
            stuck = asked[nodes.questions.answer(cells, asked.row, asked.node) < 0]
            if not len(stuck):
                continue
            node = stuck.node.item(0)
            line = stuck.row.item(0)
            name = schema.features[nodes.questions.feature[node]].name
            value = self.given(name).value_at(line)
            key = "alone.no_value" if value is None else "alone.no_branch"
            raise TableError(say(key, place=schema.place(nodes, node), feature=name, value=value))

    def _with_target(self, schema: Schema) -> "Rows":
        """A tree with no table cannot name its target. It is a table's own, or the one spare column."""
        features = {str(column.name) for column in schema.features}
        names = list(self.columns)
        if self.is_table:
            names = names[-1:]  # `Rows.of` puts its target last
        spare = [name for name in names if name not in features]
        if len(spare) != 1 or self.has(schema.target.name):
            return self
        return replace(self, columns={**self.columns, str(schema.target.name): self.columns[spare[0]]})

    def tallied_by(self, count: Name | None, weight: Name | None) -> "Rows":
        """The rows counted and weighed by these columns, so far as they have them."""
        rows = self
        table = RawTable(say("tables.table"), (), self.labels, Notes())
        if weight is not None and self.has(weight):
            rows = replace(rows, weight=checked_weights(self.given(weight), table).cells)
        if count is not None and self.has(count):
            rows = replace(rows, count=checked_counts(self.given(count), table).cells.astype(np.int64))
        return rows

    def answered(self, schema: Schema) -> "Rows":
        """The rows whose target is known, counted and weighed as the model's training rows were."""
        rows = self if self.is_table else self.tallied_by(schema.count, schema.weight)
        if schema.from_tree:
            rows = rows._with_target(schema)
        target = schema.target
        truth = rows.matched(target)
        known = ~np.isnan(truth) if target.kind == "numeric" else truth != MISSING
        known &= rows.counts > 0
        if not known.any():
            raise TableError(say("errors.no_targets", target=target.name))
        if target.kind != "numeric" and (truth == UNSEEN).any():
            values = a_few(rows.values_in(target.name, truth == UNSEEN))
            warning = say(
                "errors.unseen_class", target=target.name, values=values, classes=a_few(schema.classes)
            )
            warnings.warn(TableWarning(warning), stacklevel=3)
        return rows if known.all() else rows.take(np.flatnonzero(known))
