"""The one step that decides what a table's cells mean.

Whatever is evident is acted on, and noted. Where readings that give different results remain, a TableError
offers them as choices. Two questions matter only to some learners, so the Table keeps them for those to ask:
whether small whole numbers are codes, and whether the target is a quantity.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import numpy as np

from dtnotes._messages import a_few, say

from . import kinds
from .column import Column, Name, has_quantities
from .errors import Choice, TableError
from .examples import only_examples
from .labels import Labels, labels_from
from .matching import spelled_like
from .names import listed
from .numerals import unit_of
from .options import Options
from .profile import Profile
from .raw import Notes, RawTable
from .roles import with_roles
from .shorthand import with_dashes_as_gaps, written_out
from .stand_ins import ask_about_stand_ins, with_gaps
from .table import RowToClassify, Table
from .tallies import with_checked_tallies, with_tallies
from .task import Task, task_of

_MOST_TO_CLASSIFY = 20  # any more are gaps in the data, and no exercise
_FEW_CODES = 6  # a column with more is no reason to ask, though it is taken along if another is


def interpret(table: RawTable, given: Options, name: str = "") -> Table:
    """The Table that these cells mean, under the options that the caller gave."""
    if not len(table.rows):
        raise TableError(say("tables.no_rows", source=table.source))
    layout = _options_for_more_rows(table, given)
    options = _in_own_spelling(given.over(table.declared), table)
    table = replace(table, decimal_mark=options.decimal or table.decimal_mark)
    table = written_out(only_examples(table, options), options)
    if options.missing:
        table = with_gaps(table, options.missing)
    table = with_dashes_as_gaps(table, options)

    options = with_roles(table, options)
    table = with_tallies(table, options)
    # With a column of counts for each class, the target is the column that `with_tallies` has just added.
    target = table.names[-1] if options.target is None else options.target
    options = _with_every_category(replace(options, target=target), table)
    as_given = table.column(target)
    table = _labelled(table, options)

    to_classify = _rows_to_classify(table, target)
    # A row with no class may be a footnote, so it goes before it can sway the kinds.
    table = _with_known_target(kinds.without_no_class(table, options), target, to_classify is not None)
    table = with_checked_tallies(table)
    table = kinds.with_kinds(table, options)
    # Once a target is known to be numeric, a dash is no class either.
    table = _with_known_target(table, target)

    outcome = table.column(target)
    features = tuple(column for column in table.columns if column is not outcome)
    decided = [column for column in features if not _is_stated(column.name, table, options)]
    ask_about_stand_ins(table, [column for column in decided if column.kind == "numeric"])
    _describe(table, features, decided)
    assert table.labels is not None
    return Table(
        columns=features,
        outcome=outcome.coded() if table.frame_index is None else spelled_like(outcome.coded(), as_given),
        numeric_target=outcome.kind == "numeric",
        labels=table.labels,
        task=_task(outcome, as_given, table, options),
        like_codes=_like_codes(features, table, options),
        notes=tuple(table.notes.everything),
        name=name,
        ignored=tuple(options.ignored()),
        count=None if table.count is None else table.count.cells.astype(np.int64),
        weight=None if table.weight is None else table.weight.cells,
        count_name=(table.count.name or None) if table.count else None,
        weight_name=table.weight.name if table.weight else None,
        to_classify=() if to_classify is None else _in_terms_of(features, to_classify, options),
        frame_index=table.frame_index,
        options=replace(layout, count=options.count, weight=options.weight),
        given=given,
    )


def _options_for_more_rows(table: RawTable, given: Options) -> Options:
    """How a file of more such rows would be written."""
    # With no header of its own, the next file could not tell its columns' names.
    names = given.names if table.headed else table.names
    return Options(names=names, transpose=table.sideways, missing=given.missing, decimal=given.decimal)


def _in_own_spelling(options: Options, table: RawTable) -> Options:
    """The options with each column named as the table names it, once none has two roles that clash."""

    def own(names: object) -> list[Name]:
        return list(dict.fromkeys(table.named(name) for name in listed(names)))

    index = options.index
    if index is not None and index is not False:
        index = table.named(index)
    options = replace(
        options,
        target=None if options.target is None else table.named(options.target),
        categorical=True if options.categorical is True else own(options.categorical),
        numeric=own(options.numeric),
        ordered={table.named(name): levels for name, levels in (options.ordered or {}).items()},
        ignore=own(options.ignore),
        index=index,
        count=own(options.count),
        weight=None if options.weight is None else table.named(options.weight),
    )
    by_kind = {"numeric": options.numbers(), "categorical": options.categories()}
    by_order = {"numeric": options.numbers(), "ordered": list(options.ordered or ())}
    by_role = {
        "weight": [options.weight],
        "count": listed(options.count),
        "target": [options.target],
        "index": [None if options.index is False else options.index],
        "ignore": listed(options.ignore),
    }
    for exclusive in (by_kind, by_order, by_role):
        for first, second in combinations(exclusive, 2):
            clashes = set(exclusive[first]) & set(exclusive[second]) - {None}
            is_harmless = {first, second} == {"index", "ignore"}  # both keep a column from being a feature
            if clashes and not is_harmless:
                column = min(clashes, key=str)
                clash = say(
                    "tables.two_roles", source=table.source, column=column, first=first, second=second
                )
                raise TableError(clash)
    return options


def _with_every_category(options: Options, table: RawTable) -> Options:
    """`categorical=True` as the list of features that it means."""
    if options.categorical is not True:
        return options
    stays = {options.target, *options.set_aside(), *options.numbers()}
    names = [each.name for each in table.columns if each.name not in stays and each.kind != "ordered"]
    return replace(options, categorical=names)


def _labelled(table: RawTable, options: Options) -> RawTable:
    """The table with its row labels, and with only its features and target as columns."""
    labels = table.labels
    if options.index is not None and options.index is not False:
        labels = labels_from(kinds.occurring(table.column(options.index)))
    elif labels is None and table.frame_index is not None:
        table.notes.add(say("tables.renumbered"))
    kept = tuple(column for column in table.columns if column.name not in options.set_aside())
    if len(kept) < 2:
        raise TableError(say("tables.no_features", source=table.source))
    return replace(table, columns=kept, labels=Labels.counting(len(table.rows)) if labels is None else labels)


def _rows_to_classify(table: RawTable, target: Name) -> RawTable | None:
    """The rows whose class is typed as ?, which an exercise asks to have classified."""
    asked = table.column(target).asked
    if asked is None or not 0 < asked.sum() <= _MOST_TO_CLASSIFY:
        return None
    rows = table.take(asked)
    assert rows.labels is not None
    table.notes.add(say("tables.questions", n=len(rows.labels), rows=list(rows.labels)))
    return rows


def _in_terms_of(features: Sequence[Column], rows: RawTable, options: Options) -> tuple[RowToClassify, ...]:
    columns = []
    for feature in features:
        column = rows.column(feature.name)
        if feature.kind == "numeric":
            with suppress(TableError):  # whoever follows the row down a tree names the cell
                column = kinds.numeric(column, replace(rows, notes=Notes()))
        columns.append(column)
    assert rows.labels is not None
    return tuple(
        RowToClassify(label, {column.name: column.value_at(row) for column in columns})
        for row, label in enumerate(rows.labels)
    )


def _with_known_target(table: RawTable, name: Name, some_are_asked: bool = False) -> RawTable:
    """The table without the rows that have no class. It warns of them, except those to be classified."""
    target = table.column(name)
    known = target.known()
    if not known.any():
        raise TableError(say("tables.empty_target", source=table.source, column=name))
    lost = ~known
    if some_are_asked and target.asked is not None:
        lost &= ~target.asked
    if lost.any():
        rows = table.rows[lost]
        table.notes.warn(say("tables.no_class", n=len(rows), column=name, rows=a_few(list(rows[:9]))))
    return table.take(known)


def _is_stated(name: Name, table: RawTable, options: Options) -> bool:
    """Whether the source or an option gives this column's kind."""
    stated = (*options.categories(), *options.numbers(), *(options.ordered or ()))
    return name in table.settled or name in stated


def _describe(table: RawTable, features: Sequence[Column], decided: Sequence[Column]) -> None:
    """Note the kinds that were `decided` here, and the gaps that the source had not declared."""
    numeric = [column.name for column in decided if column.kind == "numeric"]
    nominal = [column.name for column in decided if column.kind != "numeric"]
    if numeric:
        table.notes.add(say("tables.numeric_columns", columns=a_few(numeric, 20)))
    if nominal:
        table.notes.add(say("tables.categorical_columns", columns=a_few(nominal, 20)))
    gaps = []
    for column in features:
        missing = len(table.rows) - np.count_nonzero(column.known())
        if missing and column.name not in table.settled:
            gaps.append(say("tables.gaps_in", column=column.name, n=missing))
    if gaps:
        table.notes.add(say("tables.gaps", columns=a_few(gaps, 20)))


def _task(outcome: Column, as_given: Column, table: RawTable, options: Options) -> Task:
    if outcome.kind != "numeric":
        return "classes"
    values = np.unique(outcome.cells)
    rows = len(table.rows) if table.count is None else int(table.count.cells.sum())
    task = task_of(outcome.name if table.headed else "", values, rows)
    has_unit = bool(as_given.values) and unit_of(as_given.values[0]) is not None
    if has_unit or (task == "unknown" and outcome.name in options.numbers()):
        task = "quantity"
    # A target with fractions or with many values needs no word, and nor does one with two.
    is_plain = len(values) <= 2 or has_quantities(outcome.coded().values)
    if task != "unknown" and not is_plain and not table.has_known_roles:
        key = "tables.target_is_quantity" if task == "quantity" else "tables.target_is_classes"
        table.notes.add(say(key, column=outcome.name))
    return task


def _like_codes(features: Sequence[Column], table: RawTable, options: Options) -> tuple[Name, ...]:
    """The features that may be codes. A table that holds a measurement means its numbers as numbers."""
    coded = []
    for column in features:
        if column.kind != "numeric":
            continue
        profile = Profile(column)
        if profile.is_measurement:
            return ()
        if not _is_stated(column.name, table, options):
            coded.append(profile)
    # With two values, a cut and two branches are the same split.
    is_in_doubt = any(2 < each.distinct <= _FEW_CODES for each in coded)
    return tuple(each.name for each in coded) if is_in_doubt else ()


def require_known_kinds(table: Table, features: Iterable[Name] | None = None) -> None:
    """Ask about codes, for whatever gives each category a branch, if it is to use one of these features."""
    wanted = table.features if features is None else list(features)
    doubtful = [each for each in table.columns if each.name in table.like_codes and each.kind == "numeric"]
    if not any(each.name in wanted and Profile(each).distinct > 2 for each in doubtful):
        return
    names = [each.name for each in doubtful]
    question = say("ask.codes", columns=a_few(names))
    raise _question(table, question, [{"categorical": names}, {"numeric": names}])


def regresses(table: Table) -> bool:
    """Whether the target is a quantity, for a learner that can take either. Asks if that is not known."""
    if table.task == "unknown":
        question = say("ask.task", column=table.target, values=a_few(table.outcome.values))
        raise _question(table, question, [{"numeric": [table.target]}, {"categorical": [table.target]}])
    return table.task == "quantity"


def require_classes(table: Table, method: object) -> None:
    """Ask about a target that may be a quantity, for a method that takes only classes."""
    if table.task != "classes":
        question = say(
            "ask.classes", method=method, column=table.target, values=a_few(table.outcome.values, 5)
        )
        raise _question(table, question, [{"categorical": [table.target]}])


def _question(table: Table, question: object, choices: Sequence[Choice]) -> TableError:
    """A question about the kinds of a loaded table. Its choices hold the options that it was loaded with."""
    given = table.given
    if given.categorical is True:
        given = replace(
            given, categorical=tuple(each.name for each in table.columns if each.kind == "nominal")
        )
    if any(choice.get("categorical") == [table.target] for choice in choices):
        # An earlier `numeric=` for the target would clash with that choice.
        given = replace(
            given, numeric=tuple(name for name in given.numbers() if str(name) != str(table.target))
        )
    return TableError(question, [given.with_choice(choice) for choice in choices])
