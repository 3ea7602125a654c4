"""What people write to save typing: ditto marks, merged cells, ticks, and dashes for what is unknown."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from dtnotes._messages import a_few, say

from .cells import DASHES, has_signs
from .column import Column
from .errors import TableError
from .kinds import is_categorical, occurring
from .matching import emptied
from .options import Options
from .raw import RawTable
from .stand_ins import as_missing

_DITTO_MARKS = frozenset({"〃", "″", "”", '"', "ditto", "Ditto", "同上"})
_TICKS = frozenset({"✓", "✔", "√", "☑", "✅", "x", "X"})
_NO_TICK = "–"


def written_out(table: RawTable, options: Options) -> RawTable:
    """The table as it would be typed in full. A column that is declared categorical stays as it is."""
    if not table.typed:
        columns = []
        for column in table.columns:
            if _is_open(column, table, options):
                column = _with_unticked(_without_ditto_marks(column, table), table)
            columns.append(column)
        is_words = _is_open(columns[0], table, options) and table.profile(columns[0].name, options).is_words
        if is_words and _was_merged(columns[0], columns[-1]):
            table.notes.add(say("tables.filled_down", column=columns[0].name))
            columns[0] = _filled_down(columns[0], ~columns[0].known())
        table = replace(table, columns=tuple(columns))
    return table


def _is_open(column: Column, table: RawTable, options: Options) -> bool:
    if column.kind == "numeric" or column.name in options.set_aside() or column.name == table.label_column:
        return False
    return options.categorical is not True and not is_categorical(column, table, options)


def _blanks(column: Column) -> NDArray[np.bool_]:
    """The cells that are empty, and not a question mark."""
    if column.asked is None:
        return ~column.known()
    return ~column.known() & ~column.asked


def _filled_down(column: Column, is_repeat: NDArray[np.bool_]) -> Column:
    rows = np.arange(len(column.cells))
    last_written = np.maximum.accumulate(np.where(is_repeat, 0, rows))
    return occurring(replace(column, cells=column.cells[last_written]))


def _without_ditto_marks(column: Column, table: RawTable) -> Column:
    codes = [code for code, value in enumerate(column.values) if value in _DITTO_MARKS]
    if not codes or column.cells[0] in codes:
        return column
    table.notes.add(say("tables.ditto", column=column.name, mark=column.values[codes[0]]))
    return replace(_filled_down(column, np.isin(column.cells, codes)), asked=column.asked)


def _with_unticked(column: Column, table: RawTable) -> Column:
    """Where a tick is all that is ever written, a blank is the other answer."""
    held = occurring(column)
    blanks = _blanks(column)
    if len(held.values) != 1 or held.values[0] not in _TICKS or not blanks.any():
        return column
    table.notes.add(say("tables.unticked", column=column.name, mark=_NO_TICK))
    cells = np.where(blanks, 1, held.cells).astype(np.int8)
    return replace(column, cells=cells, values=(held.values[0], _NO_TICK))


def _was_merged(first: Column, last: Column) -> bool:
    """Whether each value stands once, above blanks. Merged cells paste like that, and real gaps do not."""
    blanks = _blanks(first)
    tally = occurring(first).tally()
    if len(tally) < 2 or tally.max() > 1 or not first.known()[0] or first.asked is not None:
        return False
    return bool(3 * blanks.sum() >= len(blanks) and last.known()[blanks].all())


def with_dashes_as_gaps(table: RawTable, options: Options) -> RawTable:
    """A dash among words is a gap if most columns have one, as in Zhou's table 4.4. Else it may be "none"."""
    words = [
        occurring(column)
        for column in table.columns
        if _is_open(column, table, options) and table.profile(column.name, options).is_words
    ]
    dashed = [column for column in words if _may_have_gaps_as_dashes(column)]
    if not dashed:
        return table
    names = [column.name for column in dashed]
    dashes = sorted({str(value) for column in dashed for value in column.values if value in DASHES})
    if len(dashed) < 2 or 2 * len(dashed) <= len(words):
        question = say("ask.dashes", source=table.source, columns=a_few(names), dash=dashes[0])
        missing = [entry for dash in dashes for entry in as_missing(dash, names, table)]
        raise TableError(question, [{"missing": missing}, {"categorical": names}])
    table.notes.add(say("tables.dashes", columns=a_few(names, 20)))
    columns = (emptied(each, dashes) if each.name in names else each for each in table.columns)
    return replace(table, columns=tuple(columns))


def _may_have_gaps_as_dashes(column: Column) -> bool:
    """Beside a plus, or beside just one other value, a dash is an answer."""
    others = [value for value in column.values if value not in DASHES]
    return 2 <= len(others) < len(column.values) and not has_signs(column.values)
