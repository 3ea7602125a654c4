"""Problems about the reader's own table. Ties and coincidences are whatever the table holds."""

from dataclasses import replace
from typing import Any

import numpy as np

from dtnotes._api.dataset import Dataset, subset, table_of
from dtnotes._api.measures import entropy, gain_ratio, gini, information_gain, squared_error
from dtnotes._messages import say
from dtnotes._support.seeds import Dice
from dtnotes._tables import Column
from dtnotes._working.wording import book_symbols, rows_text

from ._problem import Problem, calculating

MOST_ROWS = 20
SAMPLE = 12
FEWEST_ROWS = 4
MOST_FEATURES = 6
_ATTEMPTS = 30

_MEASURES = {"gain_ratio": gain_ratio, "gini": gini, "squared_error": squared_error}


def _varying(data: Dataset, numeric: bool | None = None) -> list[Column]:
    columns = (each for each in table_of(data).columns if numeric in (None, each.kind == "numeric"))
    return [each for each in columns if len(np.unique(each.cells[each.known()])) > 1]


def kinds_for(data: Dataset) -> list[str]:
    if table_of(data).is_regression:
        return ["squared_error"]
    divided = ["gain", "gain_ratio"] if _varying(data, numeric=False) else []
    return ["entropy", *divided, "gini", *(["threshold"] if _varying(data, numeric=True) else [])]


def _some_rows(data: Dataset, dice: Dice, whole: bool) -> tuple[Dataset, object]:
    """Few enough to work by hand: all, one branch of a feature, or a sample."""
    if len(data) <= MOST_ROWS:
        if whole or len(data) <= FEWEST_ROWS or not dice.below(4):
            return data, say("practice.own_rows", rows=rows_text(len(data)))
        if (columns := _varying(data, numeric=False)) and dice.below(2):
            column = dice.choice(columns)
            code = dice.choice(column.cells[column.known()].tolist())
            if len(rows := np.flatnonzero(column.cells == code)) >= FEWEST_ROWS:
                words = {"feature": column.name, "value": column.values[code], "rows": rows_text(len(rows))}
                return subset(data, rows), say("practice.own_branch", **words)
    size, chosen = min(SAMPLE, dice.between(max(FEWEST_ROWS, len(data) // 2), len(data) - 1)), set[int]()
    while len(chosen) < size:
        chosen.add(dice.below(len(data)))
    return subset(data, sorted(chosen)), say("practice.own_sample", rows=rows_text(size), total=len(data))


def own_problem(data: Dataset, kind: str, seed: int) -> Problem:
    """Seed 0 asks about the whole of a small table. `kind` is one of `kinds_for(data)`."""
    dice = Dice("own", kind, seed)
    numeric = None if kind == "squared_error" else kind == "threshold"
    for attempt in range(_ATTEMPTS):
        rows, story = _some_rows(data, dice, whole=seed == attempt == 0)
        columns = [] if kind == "entropy" else _varying(rows, numeric)
        table = table_of(rows)
        if len(np.unique(table.outcome.cells)) > 1 and (columns or kind in ("entropy", "gini")):
            break
    asked = dice.choice(columns) if columns else None
    others = [column.name for column in table.columns if column is not asked][: MOST_FEATURES - 1]
    shown = tuple(column for column in table.columns if column is asked or column.name in others)
    rows = Dataset(replace(table, columns=shown))

    words: dict[str, Any] = {"target": rows.target, **book_symbols()}
    if asked is None:
        # Without a feature that divides these rows, there is only their impurity to ask for.
        if kind in ("gini", "squared_error"):
            return calculating(
                kind, rows, _MEASURES[kind](rows), story, say(f"practice.{kind}_of_rows", **words)
            )
        return calculating("entropy", rows, entropy(rows), story, say("practice.entropy", **words))
    task = "squared_error_at_best" if kind == "squared_error" and asked.kind == "numeric" else kind
    solution = _MEASURES.get(kind, information_gain)(rows, asked.name)
    return calculating(kind, rows, solution, story, say(f"practice.{task}", feature=asked.name, **words))
