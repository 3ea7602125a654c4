"""The settings of the problems, and plausible rows for them. Rows are numbers until they are named."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dtnotes._api.dataset import Dataset, load
from dtnotes._messages import Text, say
from dtnotes._support.seeds import Dice

VALUES = (3, 3, 2, 2)  # how many each feature has, in every story
# The positions of a story's other columns: its numeric feature, and its three targets.
NUMERIC, TWO_CLASSES, THREE_CLASSES, AMOUNT = range(len(VALUES), len(VALUES) + 4)
GAP = -1  # a missing value


class Row(NamedTuple):
    cells: tuple[int, ...]
    outcome: int


@dataclass(frozen=True)
class Story:
    """`numbers` are what the numeric feature may be, from the least favourable to the most."""

    name: str
    numbers: range

    def _line(self, column: int) -> list[str]:
        return str(say(f"stories.{self.name}_columns")).splitlines()[column].split(": ")

    def heading(self, column: int) -> str:
        return self._line(column)[0]

    def values(self, column: int) -> list[str]:
        return self._line(column)[1].split(", ")

    def about(self, rows: int) -> Text:
        return say(f"stories.{self.name}", n=rows)

    def table(
        self,
        rows: Sequence[Row],
        features: Sequence[int],
        target: int = TWO_CLASSES,
        first: int = 1,
        weights: Sequence[float] = (),
    ) -> Dataset:
        """The rows in the words of the current language, labelled from `first`."""
        label = str(say("practice.label"))
        columns: dict[str, Sequence[object]] = {label: list(range(first, first + len(rows)))}
        codes_by_column = {feature: [row.cells[at] for row in rows] for at, feature in enumerate(features)}
        codes_by_column[target] = [row.outcome for row in rows]
        numeric = []
        ordered = {}
        for column, codes in codes_by_column.items():
            heading = self.heading(column)
            if column in (NUMERIC, AMOUNT):
                numeric.append(heading)
                columns[heading] = codes
            else:
                # The order of the values is declared, since sorting them would differ between the languages.
                words = self.values(column)
                ordered[heading] = words
                columns[heading] = [None if code == GAP else words[code] for code in codes]
        weight = None
        if weights:
            weight = str(say("practice.weight"))
            columns[weight] = weights
        return load(
            columns, target=self.heading(target), index=label, numeric=numeric, ordered=ordered, weight=weight
        )


# A seed picks its story by position, so this list is fixed for good.
STORIES = (
    Story("commute", range(2, 27)),
    Story("seedlings", range(10, 57, 2)),
    Story("bakery", range(12, 61, 2)),
    Story("driving", range(10, 41)),
    Story("phones", range(40, 3, -1)),
    Story("shelter", range(20, 301, 10)),
    Story("parcels", range(600, 19, -20)),
    Story("gym", range(2, 37)),
    Story("stars", range(80, -1, -5)),
    Story("flats", range(28, 1, -1)),
)


def _ranked(dice: Dice, merits: Sequence[int], noise: int, classes: int) -> list[int]:
    """Classes by rank of merit plus luck, each with a fair part of the rows."""
    rows = len(merits)
    scores = [merit + dice.below(noise) + dice.below(noise) for merit in merits]
    order = sorted(range(rows), key=scores.__getitem__)
    spread = rows // (2 * classes)
    cuts = [rows * cut // classes + dice.between(-spread, spread) for cut in range(1, classes)]
    return [sum(order.index(row) >= cut for cut in cuts) for row in range(rows)]


def draw_rows(dice: Dice, features: Sequence[int], rows: int, noise: int, classes: int = 2) -> list[Row]:
    """Favourable values tend to go with the better classes, some features more than others."""
    pull = [dice.between(1, 6) * 10 // (VALUES[feature] - 1) for feature in features]
    cells = [tuple(dice.below(VALUES[feature]) for feature in features) for _ in range(rows)]
    merits = [sum(cell * weight for cell, weight in zip(row, pull, strict=True)) for row in cells]
    return list(map(Row, cells, _ranked(dice, merits, noise, classes)))


def fill_rows(dice: Dice, features: Sequence[int], known: int, tallies: Sequence[Sequence[int]]) -> list[Row]:
    """Rows in which one feature has this count table. The others lean the way of each row's class."""

    def cell(feature: int, outcome: int) -> int:
        """Two times in three, the better of two draws for the better class, and the worse for the other."""
        first = dice.below(VALUES[feature])
        second = dice.below(VALUES[feature])
        if dice.below(3) == 0:
            return first
        return max(first, second) if outcome else min(first, second)

    def row(value: int, outcome: int) -> Row:
        cells = [value if at == known else cell(feature, outcome) for at, feature in enumerate(features)]
        return Row(tuple(cells), outcome)

    rows = []
    for value, tally in enumerate(tallies):
        for outcome, count in enumerate(tally):
            rows += [row(value, outcome) for _ in range(count)]
    return dice.shuffled(rows)


def draw_numbers(dice: Dice, story: Story, rows: int) -> list[Row]:
    """Rows with the numeric feature alone, all different in it."""
    places = dice.shuffled(range(len(story.numbers)))[:rows]
    outcomes = _ranked(dice, places, len(story.numbers), 2)
    return [Row((story.numbers[place],), outcome) for place, outcome in zip(places, outcomes, strict=True)]


def draw_amounts(dice: Dice, story: Story, rows: int) -> list[Row]:
    """Rows in order of the numeric feature, with a whole-number target that rises with its merit."""
    places = dice.shuffled(range(len(story.numbers)))[:rows]
    amounts = [2 + 16 * place // len(story.numbers) + dice.below(8) for place in places]
    return sorted(Row((story.numbers[place],), amount) for place, amount in zip(places, amounts, strict=True))
