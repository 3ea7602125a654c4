"""The tables that a student's function is tried on, from plain to awkward."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from string import ascii_uppercase

from dtnotes._support.seeds import Dice

from .methods import Counts

Row = dict[str, object]

# Each word is a row: its values of the features A, B and C, and then its class.
_WRITTEN = (
    "p0 p0 q0 q1",
    "p0 p0 p0 p1 p1 q0 q1 q1 q1",
    "p1 q1 q1",  # a pure group
    "p0 p0 p1",  # a constant feature
    "p0",
    "p0 p1 q1 q2 q2 q2",  # three classes
    "p0 q1 r1 r0 r0 s2 s3",  # four, and four values
    "pp0 pp0 qq1 qq1 qq0",  # a tie of two features, and contradictory rows
    "pp0 pp1 pp1 qp0",
    "pp0 pq1 qp1 qq0",  # no gain at the root, and yet a perfect tree
    "pp0 pq0 qp0 qq1 qq1 rp1 rq1",
    "pp0 pp0 qp0 qq1 rq1 sp1 rp1 pp1",
    "ppp0 pqp0 qpq1 qqp1 qqq0 rpp1 rpq1 qrp1 prq0",  # a value that one branch lacks
    "ppp0 ppq1 pqp0 pqq1 qpp0 qqp1 qpq0 qqq1 ppq1",  # a feature that two branches need
)
_DRAWN = 10
_DEEPEST = 12
_ONE_ODD_VALUE = [("p" * at + "q").ljust(_DEEPEST, "p") + "1" for at in range(_DEEPEST)]
# For the limits and shortcuts that no table of a few rows comes up against.
_DEMANDING = (
    # Each test parts one row from the rest, so the tree is as deep as there are features.
    " ".join(_ONE_ODD_VALUE) + " " + "p" * _DEEPEST + "0",
    "p0 " * 4 + "p1 " * 5 + "q0 " * 5 + "q1 " * 6,  # a gain of 0.00007
    # Gains of 0.04813 and 0.04771, in either order.
    "pq0 pq0 qq0 qq0 qq0 pp1 pq1 pq1 pq1 pq1 pq1 qq1 qq1 qq1",
    "qp0 qp0 qq0 qq0 qq0 pp1 qp1 qp1 qp1 qp1 qp1 qq1 qq1 qq1",
    "p0 q1 r2 s3 t4 u5 v5 v0 w1",  # six classes, and eight values
    "000 011 101 111 201 210 000",  # values that are numbers
)
# Names and classes vary, so that a function which has its own written into it fails. One class is 0, which is
# false to Python.
_TARGETS = (
    ("class", ("yes", "no", "maybe", "never", "often", "always")),
    ("label", (0, 1, 2, 3, 4, 5)),
    ("y", tuple("abcdef")),
)


@dataclass(frozen=True)
class SmallTable:
    """A table as chapter 5 has it. A measure of a split is asked about the first of the `features`."""

    rows: Sequence[Row]
    features: Sequence[str]
    target: str

    def groups(self, column: str) -> dict[object, "SmallTable"]:
        values = dict.fromkeys(row[column] for row in self.rows)
        return {
            each: replace(self, rows=[row for row in self.rows if row[column] == each]) for each in values
        }

    def tally(self) -> dict[object, int]:
        return {label: len(group.rows) for label, group in self.groups(self.target).items()}

    def counts(self, feature: str | None) -> Counts:
        """The class counts of each value of a feature, or of all the rows."""
        groups = [self]
        if feature is not None:
            groups = list(self.groups(feature).values())
        tallies = [group.tally() for group in groups]
        return Counts([[tally.get(label, 0) for label in self.tally()] for tally in tallies])

    def smaller(self) -> Iterator["SmallTable"]:
        """The same with one row fewer, or one feature fewer."""
        if len(self.rows) > 1:
            for at in reversed(range(len(self.rows))):
                yield replace(self, rows=[*self.rows[:at], *self.rows[at + 1 :]])
        if len(self.features) > 1:
            for gone in reversed(self.features):
                rows = [{name: cell for name, cell in row.items() if name != gone} for row in self.rows]
                yield SmallTable(rows, [name for name in self.features if name != gone], self.target)


def _drawn(number: int) -> str:
    """A table as a word for each row: a letter for each of three features, and a digit for the class."""
    dice = Dice("trial", number)
    first_feature = "pqrs"[: 2 + number % 3]
    classes = "012"[: 2 + number % 2]
    columns = (first_feature, "pq", "pqr", classes)
    rows = dice.between(8, 12)
    return " ".join("".join(map(dice.choice, columns)) for _ in range(rows))


def _table(text: str, number: int) -> SmallTable:
    target, classes = _TARGETS[number // 2 % len(_TARGETS)]
    words = text.split()
    features = list(ascii_uppercase[: len(words[0]) - 1])
    rows: list[Row] = []
    for position, word in enumerate(words, 1):
        values = [int(letter) if letter.isdigit() else letter for letter in word[:-1]]
        cells = dict(zip(features, values, strict=True))
        outcome = {target: classes[int(word[-1])]}
        if number % 5 == 4:  # the target is not the last column, and the last is no feature
            rows.append({**outcome, **cells, "id": position})
        else:
            rows.append({**cells, **outcome})
    return SmallTable(rows, features, target)


@cache
def small_tables() -> list[SmallTable]:
    texts = [*_WRITTEN, *map(_drawn, range(_DRAWN)), *_DEMANDING]
    return [_table(text, number) for number, text in enumerate(texts)]
