"""Deciding whether a column is numeric, nominal or ordered."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dtnotes._messages import a_few, excerpt, say, suggestion

from .cells import abbreviations_among, folded, stands_for_no_value
from .column import MISSING, Column, Kind, Value, has_quantities, recode
from .errors import Choice, TableError
from .matching import emptied, positions_in
from .numerals import DecimalMark, decimal_marks, number, quantities, quantity, reads_two_ways, unit_of
from .options import Options
from .raw import RawTable

# Among so many different numbers, a word that recurs may stand for a gap.
_MANY_NUMBERS = 8
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DATE = re.compile(rf"\d{{4}}[-/]\d\d?[-/]\d\d?|\d\d?-{_MONTH}|{_MONTH}-\d\d|\d\d?月\d\d?日")
_REGION_CODE = re.compile(r"(?!NO|OK)[A-Z]{2}")


def with_kinds(table: RawTable, options: Options) -> RawTable:
    """The table with the kind of every column settled."""
    columns = [replace(column, asked=None) for column in table.columns]
    settled = [_with_kind(column, table, options) for column in columns]
    # R writes NA for every gap. Where it is one among numbers, it is one among words too.
    gaps = {
        value
        for before, after in zip(columns, settled, strict=True)
        if after.kind == "numeric"
        for value in filter(stands_for_no_value, before.values)
    }
    for position, column in enumerate(settled):
        if gaps and column.kind == "nominal" and not is_categorical(column, table, options):
            settled[position] = occurring(emptied(column, list(gaps)))
    return replace(table, columns=tuple(settled))


def is_categorical(column: Column, table: RawTable, options: Options) -> bool:
    """Whether the caller or the source has said that each spelling is a category."""
    return column.name in (*options.categories(), *(options.ordered or ())) or column.name in table.settled


def _with_kind(column: Column, table: RawTable, options: Options) -> Column:
    name = column.name
    if options.ordered and name in options.ordered:
        levels = options.ordered[name]
        keeps_spellings = column.kind == "numeric" or len(set(map(folded, levels))) < len(levels)
        return ordered(column if keeps_spellings else _unified(occurring(column), table), levels, table)
    if name in options.numbers():
        return numeric(column, table)
    if name in options.categories():
        is_listed = name in table.settled and column.kind != "numeric"
        return replace(column, kind="nominal") if is_listed else nominal(column, table)
    if name in table.settled:
        return column
    if name == options.target and _are_classes_in_text(column, table):
        return nominal(column, table)
    return inferred(column, table)


def _are_classes_in_text(column: Column, table: RawTable) -> bool:
    """Two classes such as 50K and 100K stay text. So do "0" and "1" in a DataFrame, to equal its cells."""
    if column.kind == "numeric" or not all(isinstance(value, str) for value in column.values):
        return False
    values = occurring(column).values
    if all(unit_of(value) is not None for value in values):
        return len(values) <= 2
    sizes = [number(value) for value in values]
    whole = [int(size) for size in sizes if size is not None and size.is_integer()]
    return table.typed and len(whole) == len(sizes) and not has_quantities(whole)


def without_no_class(table: RawTable, options: Options) -> RawTable:
    """The table with a gap where its target says NA."""
    assert options.target is not None
    target = table.column(options.target)
    gaps = list(filter(stands_for_no_value, target.values))
    others = [str(value) for value in target.values if value not in gaps]
    # Beside EU and AS, it is North America.
    is_a_region = gaps == ["NA"] and all(map(_REGION_CODE.fullmatch, others))
    if not gaps or is_a_region or is_categorical(target, table, options):
        return table
    columns = (emptied(each, gaps) if each is target else each for each in table.columns)
    return replace(table, columns=tuple(columns))


def inferred(column: Column, table: RawTable) -> Column:
    """Numeric if every cell is a number. A word that recurs is a category; a lone one is a slip."""
    if column.kind == "numeric":
        return _finite(column, table)
    column = occurring(column)
    readings = _readings(column, table)
    is_word = np.array([reading is None for reading in readings], dtype=bool)
    is_number = np.array(
        [reading is not None and not math.isnan(reading) for reading in readings], dtype=bool
    )
    tally = column.tally()
    words_recur = (tally[is_word] > 1).any()
    if not words_recur and tally[is_word].sum() < tally[is_number].sum():
        return _from_readings(column, readings, table, "tables.stray_word")
    if is_number.sum() >= max(_MANY_NUMBERS, 4 * is_word.sum()):
        words = [column.values[code] for code in np.flatnonzero(is_word)]
        question = say("ask.words_among_numbers", source=table.source, column=column.name, words=a_few(words))
        raise TableError(question, [{"missing": words}, {"categorical": [column.name]}])
    _warn_of_dates(column, table)
    return nominal(_unified(column, table), table)


def _unified(column: Column, table: RawTable) -> Column:
    """The column with spellings such as Yes and yes made one value, spelled as most rows spell it."""
    groups = defaultdict(list)
    for code, spelling in enumerate(_plain_spellings(column)):
        groups[spelling].append(code)
    if len(groups) == len(column.values) or _case_is_meant(list(groups)):
        return column
    tally = column.tally()
    codes = list(range(len(column.values)))
    merged = []
    for group in groups.values():
        group.sort(key=lambda code: (-tally[code], str(column.values[code])))
        for code in group:
            codes[code] = group[0]
        if len(group) > 1:
            merged.append(" / ".join(str(column.values[code]) for code in group))
    table.notes.add(say("tables.one_value", column=column.name, values=a_few(merged)))
    return occurring(replace(column, cells=recode(column.cells, codes)))


def _plain_spellings(column: Column) -> list[str]:
    """Each value folded, with Y as yes, and with "sunburned (positive)" as "sunburned"."""
    spellings = [folded(value) for value in column.values]
    in_full = abbreviations_among(spellings)
    plain = []
    for spelling in spellings:
        word = spelling.removesuffix("(positive)").removesuffix("(negative)")
        if word != spelling and word in spellings:
            spelling = word
        plain.append(in_full.get(spelling, spelling))
    return plain


def _case_is_meant(spellings: Sequence[str]) -> bool:
    """Whether letter case tells the values apart, as with A and a, or the genotypes AA, Aa and aa."""
    is_one_letter = len(spellings) == 1 and len(spellings[0]) == 1
    are_genotypes = all(re.fullmatch(r"(([a-z])\2)+", spelling) for spelling in spellings)
    return is_one_letter or are_genotypes


def _warn_of_dates(column: Column, table: RawTable) -> None:
    """A spreadsheet turns the range 10-30 into 30 October. Dates alone, in a text file, are just dates."""
    dates = [code for code, value in enumerate(column.values) if _DATE.fullmatch(str(value))]
    if dates and (table.letters or len(dates) < len(column.values)):
        for code in dates[:3]:
            place = table.place(column.first_row(code), column.name)
            table.notes.warn(say("tables.date", place=place, value=column.values[code]))


def numeric(column: Column, table: RawTable, complaint: str = "tables.not_a_number") -> Column:
    if column.kind == "numeric":
        return _finite(column, table)
    column = occurring(column)
    return _from_readings(column, _readings(column, table), table, complaint)


def nominal(column: Column, table: RawTable) -> Column:
    """Categories in sorted order: numbers by size, and then words."""
    column = _categories(column, table)
    order = sorted(range(len(column.values)), key=lambda code: _sort_key(column.values[code]))
    return _arranged(column, order, "nominal")


def ordered(column: Column, levels: Sequence[object], table: RawTable) -> Column:
    """Categories in the order given, which must list every one that occurs."""
    column = _categories(column, table)
    order = [code for code in positions_in(column, levels) if code >= 0]
    if len(set(order)) < len(order):
        repeated = column.values[max(order, key=order.count)]
        raise TableError(
            say("tables.repeated_level", source=table.source, column=column.name, value=repeated)
        )
    for code in sorted(set(range(len(column.values))) - set(order)):
        value = column.values[code]
        place = table.place(column.first_row(code), column.name)
        raise TableError(
            say("tables.unlisted_level", place=place, value=value, suggestion=suggestion(value, levels))
        )
    return _arranged(column, order, "ordered")


def occurring(column: Column) -> Column:
    """The column without the values that no row holds."""
    if column.kind == "numeric":
        return column
    held = np.flatnonzero(column.tally()).tolist()
    return column if len(held) == len(column.values) else _arranged(column, held, column.kind)


def _categories(column: Column, table: RawTable) -> Column:
    return _finite(column, table).coded() if column.kind == "numeric" else occurring(column)


def _sort_key(value: Value) -> tuple[bool, float, str]:
    size = number(value)
    return size is None, size or 0, str(value)


def _arranged(column: Column, order: Sequence[int], kind: Kind) -> Column:
    codes = [MISSING] * len(column.values)
    for position, code in enumerate(order):
        codes[code] = position
    values = tuple(column.values[code] for code in order)
    originals = tuple(column.originals[code] for code in order) if column.originals else ()
    return Column(
        column.name, kind, recode(column.cells, codes), values, originals=originals, gaps=column.gaps
    )


def _readings(column: Column, table: RawTable) -> list[float | None]:
    """Each value as a number, under the decimal mark that fits the column, or else under the other."""
    marks = decimal_marks(column.values)
    mark = marks[0] if len(marks) == 1 else table.decimal_mark or "."
    other: DecimalMark = "," if mark == "." else "."
    readings = quantities(column.values, mark)
    has_both_marks = False
    for code, value in enumerate(column.values):
        if readings[code] is None and other in str(value):
            readings[code] = quantity(value, other)
            has_both_marks |= readings[code] is not None
    if table.decimal_mark is None and None not in readings and (len(marks) > 1 or has_both_marks):
        _ask_about_marks(column, table)
    return readings


def _ask_about_marks(column: Column, table: RawTable) -> None:
    """1,234 could be either. So could 1.234, but only where semicolons hint at a decimal comma."""
    for code, value in enumerate(column.values):
        if reads_two_ways(value) and ("," in str(value) or table.semicolons):
            with_point, with_comma = (f"{quantity(value, mark):.15g}" for mark in (".", ","))
            place = table.place(column.first_row(code), column.name)
            question = say("ask.decimal", place=place, value=value, one=with_point, other=with_comma)
            choices: list[Choice] = [{"decimal": "."}, {"decimal": ","}]
            raise TableError(question, choices[::-1] if table.semicolons else choices)


def _from_readings(column: Column, readings: list[float | None], table: RawTable, complaint: str) -> Column:
    if None in readings:
        code = readings.index(None)
        place = table.place(column.first_row(code), column.name)
        raise TableError(say(complaint, place=place, value=excerpt(column.values[code]), column=column.name))
    _require_one_unit(column, table)
    for value, reading in zip(column.values, readings, strict=True):
        if "," in str(value) or unit_of(value) is not None:
            table.notes.add(say("tables.read_as", column=column.name, value=value, number=f"{reading:.15g}"))
            break
    cells = np.array([*readings, math.nan], dtype=np.float64).take(column.cells)
    return _finite(replace(column, kind="numeric", cells=cells, values=(), edges=(), originals=()), table)


def _require_one_unit(column: Column, table: RawTable) -> None:
    by_unit = {unit_of(value): value for value in column.values}
    examples = [value for unit, value in by_unit.items() if unit]
    if len(examples) > 1:
        question = say("ask.units", source=table.source, column=column.name, values=a_few(examples))
        raise TableError(question, [{"categorical": [column.name]}])


def _finite(column: Column, table: RawTable) -> Column:
    infinite = np.isinf(column.cells)
    if infinite.any():
        raise TableError(say("tables.infinite", place=table.place(int(infinite.argmax()), column.name)))
    return column
