"""Which column labels the rows, which counts or weighs them, and which is the target.

Each rule finds its answer evident, or else raises a question. An option always wins. An answer is noted, but
for a column of counts or weights, which the table's own description names.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dtnotes._messages import a_few, excerpt, say

from . import names
from .column import Name
from .errors import Choice, TableError
from .names import listed
from .options import Options
from .profile import ENOUGH_ROWS, Profile
from .raw import RawTable
from .tallies import as_numbers
from .task import task_of

_MOST_TARGETS_OFFERED = 6
# A longer table with a measurement in it is a table of rows, whatever its columns are called.
_MOST_COUNTED_LINES = 200
_TIME_OR_FRACTION = re.compile(r"""\d{1,2}[:/']\d{1,2}"?""")  # 8:30, 3/4 or 5'6"
_NEGATION = re.compile(r"(no|non|not|don't|don’t|un|不|非|未|无|無)[-_ ]?(?P<rest>.{2,})", re.IGNORECASE)


def with_roles(table: RawTable, options: Options) -> Options:
    """The options, with every role that they leave open decided. They name columns as the table does."""
    options = _with_labels(table, options)
    if not table.has_known_roles:
        options = _with_weight(table, options)
        options = _with_class_counts(table, options)
        options = _with_count(table, options)
        options = _without_names(table, options)
    return _with_target(table, options)


def _remaining(table: RawTable, options: Options) -> list[Profile]:
    """The columns that are still features or the target."""
    return [table.profile(name, options) for name in table.names if name not in options.set_aside()]


def _is_open(column: Profile, options: Options) -> bool:
    """Whether no option speaks of this column."""
    return column.name not in options.named()


def _ignoring(options: Options, name: Name) -> Options:
    return replace(options, ignore=[*listed(options.ignore), name])


# Row labels


def _with_labels(table: RawTable, options: Options) -> Options:
    if options.index is False:
        return options
    if options.index is not None:
        stray = table.label_column
        if stray is None or stray in options.named():
            return options
        return _ignoring(options, stray)
    if table.label_column is not None:
        is_kept = table.label_column in options.named() and table.label_column not in options.ignored()
        return options if is_kept else replace(options, index=table.label_column)

    first, *others = [table.profile(name, options) for name in table.names]
    others = [each for each in others if each.name not in options.ignored()]
    if table.has_known_roles or len(others) < 2 or not _is_open(first, options):
        return options
    # A line of totals or of units has no class, and no label either.
    target = others[-1].name if options.target is None else options.target
    has_class = table.column(target).known()
    if has_class.any() and not has_class.all():
        first = replace(first, column=first.column.take(has_class))
    if not _labels_rows(first, others, table, options):
        return options
    table.notes.add(say("tables.row_labels", column=first.name))
    return replace(options, index=first.name)


def _labels_rows(first: Profile, others: Sequence[Profile], table: RawTable, options: Options) -> bool:
    """Whether the first column labels the rows."""
    if first.numbers is not None and not first.is_whole:
        return False
    if not first.is_distinct:
        return False
    if table.headed and names.names_an_id(first.name):
        return True
    suits_labels = table.headed and names.names_rows(first.name)
    if suits_labels and first.counts_from is not None:
        return True
    if first.numbers is not None:
        return first.name not in table.settled and _numbers_label_rows(first, table, suits_labels)

    values = first.column.values
    if not suits_labels and all(_TIME_OR_FRACTION.fullmatch(str(value)) for value in values):
        question = say("ask.times", source=table.source, column=first.name, value=values[0])
        raise TableError(question, [{"index": first.name}, {"categorical": [first.name]}])

    # In a table of counts, each line is another category.
    is_counted = bool(options.count) or bool(_class_count_columns(others))
    if is_counted and len([each for each in others if not each.could_count]) < 2:
        return False
    if first.name in table.settled:
        return first.filled >= 2 * ENOUGH_ROWS
    enough_rows = 3 if suits_labels else ENOUGH_ROWS
    return first.counts_from is not None or first.filled >= enough_rows


def _numbers_label_rows(first: Profile, table: RawTable, suits_labels: bool) -> bool:
    """The same for whole numbers that all differ, as a measurement's may by chance."""
    assert first.numbers is not None
    is_rising = bool((np.diff(first.numbers) > 0).all())
    least = first.numbers.min()
    spread = np.ptp(first.numbers)
    is_run = spread < first.filled
    is_long = first.filled >= ENOUGH_ROWS
    if is_run and is_rising and (suits_labels or (is_long and not table.headed and least <= 1)):
        return True

    is_counter = first.counts_from is not None and is_rising and first.filled >= 3
    is_in_narrow_band = least >= 10**5 and spread < least / 100  # as student numbers are
    is_unnamed_and_large = not table.headed and np.median(first.numbers) >= 10**4
    if is_counter or (is_long and (is_run or suits_labels or is_in_narrow_band or is_unnamed_and_large)):
        choices: list[Choice] = [{"index": first.name}, {"numeric": [first.name]}]
        if is_run and table.headed and not suits_labels:
            choices.reverse()
        raise TableError(say("ask.labels", source=table.source, column=first.name), choices)
    return False


def _without_names(table: RawTable, options: Options) -> Options:
    """Further columns of names or IDs are left out: a tree would only learn the rows by heart from them."""
    if options.index is False:
        return options
    columns = _remaining(table, options)
    if options.target is None and len(listed(options.count)) < 2:
        columns = columns[:-1]  # the last may yet be the target
    features = [each for each in columns if each.name != options.target]
    naming = [each for each in features if _is_open(each, options) and _is_identifier(each, table, options)]
    if len(naming) == len(features):
        return options
    for column in naming:
        table.notes.add(say("tables.only_names", column=column.name))
        options = _ignoring(options, column.name)
    return options


def _is_identifier(column: Profile, table: RawTable, options: Options) -> bool:
    if table.headed and names.names_an_id(column.name):
        return column.is_distinct and (column.filled >= ENOUGH_ROWS or column.counts_from is not None)
    if options.count:
        return False
    if table.headed and names.names_rows(column.name) and column.name not in table.settled:
        if column.numbers is None:
            return column.is_distinct and column.filled >= ENOUGH_ROWS
        return column.counts_from is not None and column.name == table.names[0]
    is_text = column.numbers is None and (column.name not in table.settled or column.name in table.unlisted)
    return is_text and column.is_distinct and column.filled >= 2 * ENOUGH_ROWS


# Counts and weights


def _with_weight(table: RawTable, options: Options) -> Options:
    if options.weight is not None or not table.headed:
        return options
    for column in _remaining(table, options):
        if not names.names_weights(column.name) or not _is_open(column, options):
            continue
        weights = as_numbers(column.column, table)
        has_fractions = any("/" in str(value) for value in column.column.values)
        if (weights > 0).all() and (has_fractions or abs(weights.sum() - 1) < 0.01):
            return replace(options, weight=column.name)
    return options


def _class_count_columns(columns: Sequence[Profile]) -> list[Profile]:
    """The last columns, if they are counts that are named after classes. A total may follow them."""
    if columns and names.names_a_sum(columns[-1].name) and columns[-1].could_count:
        columns = columns[:-1]
    named: list[Profile] = []
    for column in reversed(columns):
        if not (names.names_one_class(column.name) and column.could_count):
            break
        named.insert(0, column)
    return named if len(named) > 1 else []


def _summed_columns(columns: Sequence[Profile], table: RawTable) -> list[Profile]:
    """The columns of counts before a last column that is called their total, and is."""
    if not columns or not names.names_a_sum(columns[-1].name) or not columns[-1].could_count:
        return []
    left_over = np.nan_to_num(as_numbers(columns[-1].column, table))
    for start in reversed(range(1, len(columns) - 1)):
        if not columns[start].could_count:
            break
        left_over = left_over - np.nan_to_num(as_numbers(columns[start].column, table))
        if not left_over.any() and start < len(columns) - 2:
            return list(columns[start:-1])
    return []


def _with_class_counts(table: RawTable, options: Options) -> Options:
    """A column of counts for each class, as under the headings Yes and No."""
    if options.count or options.target is not None or not table.headed:
        return options
    columns = _remaining(table, options)
    counts = _class_count_columns(columns) or _summed_columns(columns, table)
    if not counts or counts[0] is columns[0] or not all(_is_open(each, options) for each in counts):
        return options
    features = columns[: columns.index(counts[0])]
    headings = [each.name for each in counts]
    are_named = all(names.is_yes_or_no(name) for name in headings)
    is_crosstab = _lists_combinations(features) and not all(each.is_coded for each in counts)
    if are_named or (is_crosstab and all(map(names.names_one_class, headings))):
        table.notes.add(say("tables.class_counts", columns=headings))
        return replace(options, count=headings)
    if len(table.rows) > _MOST_COUNTED_LINES:
        return options
    question = say("ask.class_counts", source=table.source, columns=headings)
    raise TableError(question, [{"count": headings}, {"target": columns[-1].name}])


def _lists_combinations(columns: Sequence[Profile]) -> bool:
    """Whether these are categories, and each line is another combination of them, as in a table of counts."""
    if any(each.is_measurement for each in columns):
        return False
    lines = np.column_stack([each.column.coded().cells for each in columns])
    return len(np.unique(lines, axis=0)) == len(lines)


def _with_count(table: RawTable, options: Options) -> Options:
    """One column that says how many rows each line stands for."""
    columns = _remaining(table, options)
    if options.count or len(columns) < 3 or not table.headed:
        return options
    for column in columns:
        is_named = names.names_counts(column.name)
        may_be_named = names.may_name_counts(column.name) and column is not columns[0]
        if not (is_named or may_be_named) or not _is_open(column, options) or not column.could_count:
            continue
        others = [each for each in columns if each is not column]
        among_categories = not any(each.is_measurement for each in others)
        could_be_target = options.target is None and column is columns[-1]
        if is_named and among_categories and _evidently_counts(column, others, could_be_target):
            return replace(options, count=[column.name])
        if among_categories or (is_named and len(table.rows) <= _MOST_COUNTED_LINES):
            otherwise = {"target": column.name} if could_be_target else {"numeric": [column.name]}
            question = say("ask.count", source=table.source, column=column.name)
            raise TableError(question, [{"count": column.name}, otherwise])
    return options


def _evidently_counts(column: Profile, others: Sequence[Profile], could_be_target: bool) -> bool:
    if names.names_a_frequency(column.name):
        return True
    if not _lists_combinations(others):
        return False
    # A last column called "count" may be what is predicted, unless a class is there to predict.
    has_class = others[-1].distinct == 2 or any(names.names_an_outcome(each.name) for each in others)
    return not could_be_target or has_class


# The target


def _with_target(table: RawTable, options: Options) -> Options:
    if options.target is not None or len(listed(options.count)) > 1:
        return options
    columns = _remaining(table, options)
    if len(columns) < 2:
        raise TableError(say("tables.no_features", source=table.source))
    last = columns[-1]
    target = last if table.has_known_roles else _target_among(columns, table, options)
    if target is not last:
        table.notes.add(say("tables.named_target", column=target.name, last=last.name))
    elif last.name not in table.settled:
        table.notes.add(say("tables.target", column=last.name))
    return replace(options, target=target.name)


def _target_among(columns: Sequence[Profile], table: RawTable, options: Options) -> Profile:
    """The last column, unless it cannot well be the target, or another has as good a claim."""
    *others, last = columns
    if table.headed and names.names_the_target(last.name):
        return last
    is_outcome = table.headed and names.names_an_outcome(last.name)
    if is_outcome and (last.is_like_class or last.distinct <= 2):
        return last

    is_remark = not is_outcome and _is_open(last, options) and _holds_remarks(last, table)
    called_class = [each for each in others if table.headed and names.names_the_target(each.name)]
    called_class = [each for each in called_class if each.distinct > 1]
    is_quantity = _is_quantity(last)
    if len(called_class) == 1 and is_quantity and not is_outcome and not names.names_an_amount(last.name):
        return called_class[0]
    if is_remark:
        raise _ask_about_remarks(called_class, columns, table)

    rivals = called_class
    if not rivals and not is_outcome:
        rivals = _named_rivals(columns) if table.headed else _unnamed_rivals(columns)
    if not rivals:
        return last
    choices = [{"target": each.name} for each in (*rivals[: _MOST_TARGETS_OFFERED - 1], last)]
    question = say("ask.target", source=table.source, last=last.name, rival=rivals[0].name)
    raise TableError(question, choices)


def _is_quantity(column: Profile) -> bool:
    if column.numbers is None or not column.is_measurement:
        return False
    return not column.is_whole or task_of(column.name, np.unique(column.numbers), column.filled) == "quantity"


def _holds_remarks(column: Profile, table: RawTable) -> bool:
    """Whether a column is names or remarks: words that seldom recur, or that most rows go without."""
    if column.numbers is not None:
        return table.headed and names.names_an_id(column.name) and column.is_distinct
    if table.headed and names.names_remarks(column.name):
        return True
    asked = 0 if column.column.asked is None else int(column.column.asked.sum())
    is_sparse = 0 < 2 * (column.filled + asked) < len(table.rows)
    return is_sparse or (column.distinct >= ENOUGH_ROWS and 3 * column.distinct > 2 * column.filled)


def _ask_about_remarks(
    called_class: Sequence[Profile], columns: Sequence[Profile], table: RawTable
) -> TableError:
    *others, last = columns
    outcomes = [each for each in others if table.headed and names.names_an_outcome(each.name)]
    before = [others[-1]] if others[-1].is_like_class else []
    likeliest = dict.fromkeys([*called_class, *outcomes, *before, others[0], *reversed(others)])
    without = {"ignore": [last.name]} if len(others) > 1 else {}
    choices: list[Choice] = [{"target": each.name, **without} for each in likeliest]
    choices = choices[: _MOST_TARGETS_OFFERED - 1]
    # Beside a list of symptoms, say, each row may well be a class of its own.
    are_mostly_binary = 4 * sum(each.distinct <= 2 for each in others) > 3 * len(others)
    is_last_likeliest = not (called_class or outcomes) and are_mostly_binary
    choices.insert(0 if is_last_likeliest else len(choices), {"target": last.name})
    examples = a_few([excerpt(value, 20) for value in last.column.coded().values[:4]], 3)
    return TableError(say("ask.remarks", source=table.source, column=last.name, values=examples), choices)


def _named_rivals(columns: Sequence[Profile]) -> list[Profile]:
    """The columns of a table with a header that may be its target in place of the last."""
    *others, last = columns
    classes = [each for each in others if each.is_like_class]
    outcomes = [each for each in classes if names.names_an_outcome(each.name)]
    if names.words_of(last.name) == "z":
        outcomes = []  # before z, y is one more feature
    if outcomes or (names.names_an_amount(last.name) and last.is_measurement):
        return outcomes
    if last.has_ranges:
        return sorted((each for each in classes if not each.has_ranges), key=lambda each: each.distinct)
    has_only_class_first = classes == [columns[0]] and all(each.is_measurement for each in columns[1:])
    return classes if has_only_class_first and len(columns) > 4 else []


def _unnamed_rivals(columns: Sequence[Profile]) -> list[Profile]:
    """The same with no header, where many public tables have their class first, or second after an ID."""
    first, *between, last = columns
    if not between:
        return []
    classes = [each for each in columns if each.is_like_class]
    if len(classes) == 1 and classes[0] in (first, between[0]) and last.is_measurement:
        return classes
    if not first.is_like_class or len(first.column.cells) < 2 * ENOUGH_ROWS:
        return []
    # As in the balance-scale data: a letter, and then only numbers.
    is_only_text = first.numbers is None and all(each.numbers is not None for each in columns[1:])
    # As in the voting records: a party, and then the same y and n in every column.
    is_odd_one_out = len(between) > 1 and all(_values(each) == _values(last) for each in between)
    is_odd_one_out = is_odd_one_out and not _values(first) & _values(last)
    # As in the mushroom data: two classes first, and seven habitats last.
    has_far_fewer_values = first.distinct == 2 and last.distinct > 4 and len(between) > 2
    is_only_opposition = _is_opposition(first) and not _is_opposition(last)
    could_be = (is_only_text and last.distinct > 2) or is_odd_one_out or has_far_fewer_values
    return [first] if could_be or is_only_opposition else []


def _values(column: Profile) -> set[str]:
    return set(map(str, column.column.coded().values))


def _is_opposition(column: Profile) -> bool:
    """Whether a column's two values are a word and its denial, as classes often are: spam and non-spam."""
    if column.distinct != 2:
        return False
    words = {value.casefold() for value in _values(column)}
    denials = filter(None, map(_NEGATION.fullmatch, words))
    return any(denial["rest"] in words for denial in denials)
