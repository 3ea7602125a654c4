"""Telling counts from other things of the same shape: labels, coded rows, totals and shares.

Each `require_` function raises an error that shows how to say either meaning. Asking too often is a fault as
well, so a pattern that counts often have by chance is let through. What a person typed gets more benefit of
the doubt than what NumPy or pandas made.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from dtnotes._messages import InputError, say
from dtnotes._model.numbers import figure_text
from dtnotes._support.foreign import is_frame, is_series

Counts = Sequence[Sequence[Fraction]]

# Among a few rows, counts often add up to other counts by chance. These are the fewest rows...
_ROWS_FOR_EVIDENT_TOTALS = 10  # for which a last row and a last column of sums are surely totals
_ROWS_FOR_DOUBTFUL_TOTALS = 7  # for which a typed last row or column of sums may be

_HALF_A_HUNDREDTH = Fraction(1, 200)  # how far a share may be off, if it is rounded to two decimals


def transposed(rows: Counts) -> Counts:
    return list(zip(*rows, strict=True))


def are_shares(numbers: Sequence[Fraction]) -> bool:
    """Whether each is less than one row."""
    return all(number < 1 for number in numbers)


def is_unique_pair(data: object) -> TypeGuard[tuple[NDArray[Any], NDArray[Any]]]:
    """Whether this could be what `np.unique(labels, return_counts=True)` gives."""
    if not isinstance(data, tuple) or len(data) != 2:
        return False
    if not all(isinstance(part, np.ndarray) and part.ndim == 1 for part in data):
        return False
    values, counts = data
    if len(values) != len(counts) or counts.dtype.kind not in "iu" or not counts.all():
        return False
    return values.dtype.kind not in "iuf" or bool((values[:-1] < values[1:]).all())


def require_no_column(source: object) -> None:
    """Refuse a column such as frame["y"]. What `value_counts` and `groupby(...).size()` give is none."""
    if not is_series(source) or _is_counted(source):
        return
    by_row_number = source.index.dtype.kind in "iu"
    recurring = len(source) >= max(4, 2 * source.nunique())
    whole = source.dtype.kind != "f" or (source.dropna() % 1 == 0).all()
    if source.dtype.name == "category" or (by_row_number and recurring and whole):
        raise InputError(say("errors.column_as_counts", n=len(source)))


def _is_counted(series: Any) -> bool:
    grouped = series.index.name is not None and series.name in (None, series.index.name)
    return grouped or series.name in ("count", "proportion")


def require_plain_group(source: object, counts: Sequence[Fraction]) -> None:
    """Ask about one group's counts if they may be its labels, have a total, or lack a share."""
    _require_whole_of_shares(counts)
    if is_series(source) and _is_counted(source):
        return
    if _is_row_of_table_with_totals(source) and sum(counts[:-1]) == counts[-1]:
        raise InputError(say("counts.row_with_total"))
    if _look_like_labels(counts, _is_typed(source)):
        raise InputError(say("counts.labels", n=len(counts)))


def _is_row_of_table_with_totals(source: object) -> bool:
    """A row that is taken from an array is a view of it, and NumPy calls that array its base."""
    if not isinstance(source, np.ndarray) or not isinstance(source.base, np.ndarray):
        return False
    table = source.base
    return table.ndim == 2 and table.dtype.kind in "iu" and has_both_totals(table.tolist())


def _is_typed(source: object) -> bool:
    return isinstance(source, list | tuple) and not any(map(_is_array, source))


def _is_array(thing: object) -> bool:
    return isinstance(thing, np.ndarray) or is_series(thing)


def _require_whole_of_shares(numbers: Sequence[Fraction]) -> None:
    if any(numbers) and are_shares(numbers) and not _add_up_to(1, numbers):
        raise InputError(say("counts.not_one", total=figure_text(sum(numbers, Fraction(0)))))


def _add_up_to(whole: int, numbers: Sequence[Fraction]) -> bool:
    """Whether they do, but for rounding. Numbers that all stop at one decimal were not rounded shares."""
    error = abs(sum(numbers, Fraction(0)) - whole)
    if all((10 * number / whole).denominator == 1 for number in numbers):
        return error == 0
    return error <= whole * _HALF_A_HUNDREDTH * min(len(numbers), 4)


def _look_like_labels(numbers: Sequence[Fraction], typed: bool) -> bool:
    """Whether these are a few codes, over and over."""
    codes = sorted(set(numbers))
    if len(codes) < 2 or any(code.denominator > 1 for code in codes):
        return False
    consecutive = codes[0] <= 1 and codes[-1] - codes[0] == len(codes) - 1
    if not consecutive:
        times_each = 6 if typed else 4
        fewest = times_each * len(codes)
    elif typed and codes[0] == 1:  # as counts, 1 and 2 are far commoner than 0
        fewest = max(7, 2 * len(codes))
    else:
        fewest = 2 * len(codes)
    return len(numbers) >= fewest


def _ends_in_sums(rows: Counts) -> bool:
    """Whether the last row is the sum of the others, two or more of which have counts."""
    *inner, last = rows
    if sum(map(any, inner)) < 2:
        return False
    sums = [sum(column) for column in transposed(inner)]
    return all(math.isclose(one, other, rel_tol=1e-14) for one, other in zip(sums, last, strict=True))


def has_both_totals(rows: Counts) -> bool:
    """Whether the last row and the last column both hold the sums of the others."""
    if len(rows[0]) < 3 or not _ends_in_sums(rows):
        return False
    return all(math.isclose(sum(row[:-1]), row[-1], rel_tol=1e-14) for row in rows)


def require_evident_totals(source: object, rows: Counts) -> None:
    """Ask about a table that `has_both_totals`, if it is small enough to have them by chance."""
    whole = all(count.denominator == 1 for row in rows for count in row)
    if whole and rows[-1][-1] < _ROWS_FOR_EVIDENT_TOTALS:
        raise InputError(say("counts.frame_margins" if is_frame(source) else "counts.margins"))


def require_group_sizes(rows: Counts) -> None:
    """Refuse shares that do not say how large each row of the table is, or that lack a part."""
    numbers = [number for row in rows for number in row]
    if all(number.denominator == 1 for number in numbers):
        return
    for lines in (rows, transposed(rows)):
        for whole in (1, 100):
            if len(lines) > 1 and all(_add_up_to(whole, line) for line in lines):
                raise InputError(say("counts.normalised", whole=whole))
    _require_whole_of_shares(numbers)


def require_plain_table(source: object, rows: Counts) -> None:
    """Ask about a table with no names, if it may be rows of data or may end in totals."""
    typed = _is_typed(source)
    if _look_like_data(rows, typed) or _look_like_data(transposed(rows), typed):
        raise InputError(say("counts.rows"))
    if _may_end_in_totals(rows, typed):
        raise InputError(say("counts.total_row"))
    if _may_end_in_totals(transposed(rows), typed):
        raise InputError(say("counts.total_column"))


def _may_end_in_totals(rows: Counts, typed: bool) -> bool:
    if len(rows[0]) < 2 or not _ends_in_sums(rows):
        return False
    return not typed or sum(rows[-1]) >= _ROWS_FOR_DOUBTFUL_TOTALS


def _look_like_data(rows: Counts, typed: bool) -> bool:
    """Whether each row may be one example, with its class last."""
    if all(sum(row) == 1 for row in rows):  # the counts of a feature that tells every example apart
        return False
    *features, target = transposed(rows)
    if not features or not _look_like_labels(target, typed):
        return False
    numbers = {number for feature in features for number in feature}
    if numbers <= {0, 1} and max(target) == 1:
        return True
    if any(number.denominator > 1 for number in numbers):
        return True
    if len(rows) >= 12:
        return True
    return len(rows) >= 6 and all(_look_like_labels(feature, typed=False) for feature in features)
