"""The conventions of id3, c45 and cart, written out the slow way. It shares no code with the engine.

Weights and Gini indices are fractions. Logarithms have 60 digits, and scores that agree to 40 are equal.
"""

from collections import Counter
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise

DIGITS = Context(prec=60)
TINY = Fraction(1, 10**40)


@cache
def log2(x):
    return Fraction(DIGITS.divide(DIGITS.ln(DIGITS.divide(x.numerator, x.denominator)), DIGITS.ln(2)))


def weight(rows):
    return sum((w for _, w in rows), Fraction(0))


def entropy_of(parts):
    whole = sum(parts)
    return -sum(part / whole * log2(part / whole) for part in parts if part)


def class_weights(rows):
    counts = Counter()
    for row, w in rows:
        counts[row["y"]] += w
    return counts


def mean(rows):
    return sum(row["y"] * w for row, w in rows) / weight(rows)


def entropy(rows):
    return entropy_of(class_weights(rows).values())


def gini(rows):
    counts = class_weights(rows).values()
    return 1 - sum(count**2 for count in counts) / sum(counts) ** 2


def variance(rows):
    return sum(row["y"] ** 2 * w for row, w in rows) / weight(rows) - mean(rows) ** 2


def error(rows):
    return 1 - max(class_weights(rows).values()) / weight(rows)


def deviation(rows):
    square = variance(rows)
    return Fraction(DIGITS.sqrt(DIGITS.divide(square.numerator, square.denominator)))


OF_NUMBERS = (variance, deviation)


def best(options, score):
    """All that share the highest score, in the order given."""
    scores = list(map(score, options))
    least = max(scores) - TINY
    return [option for option, its in zip(options, scores, strict=True) if its > least]


@dataclass
class Option:
    feature: str
    sides: list  # the values on each branch
    branches: list  # the rows on each branch, with their shares of those that have a gap
    gain: Fraction
    information: Fraction

    @property
    def ratio(self):
        return self.gain / self.information


@dataclass
class Grower:
    """`kinds` gives the features in the order in which they win ties. Values sort in their own order."""

    kinds: dict
    impurity: object
    splits: str = "multiway"
    select: str = "gain"
    min_gain: Fraction = Fraction(0)
    max_depth: int | None = None
    min_leaf: int = 1

    def groupings(self, kind, values):
        if kind == "numeric" or (kind == "ordered" and self.splits != "multiway"):
            return [[values[:cut], values[cut:]] for cut in range(1, len(values))]
        if self.splits == "multiway":
            return [[[value] for value in values]]
        sizes = [1] if self.splits == "one_vs_rest" else range(1, len(values) // 2 + 1)
        sides = [list(side) for size in sizes for side in combinations(values, size)]
        pairs = [[side, [value for value in values if value not in side]] for side in sides]
        return pairs if self.splits == "one_vs_rest" else [sorted(pair) for pair in pairs]

    def options(self, rows, feature):
        known = [(row, w) for row, w in rows if row[feature] is not None]
        gaps = [(row, w) for row, w in rows if row[feature] is None]
        values = sorted({row[feature] for row, _ in known})
        if len(values) < 2 or len({row["y"] for row, _ in known}) < 2:
            return
        before, known_weight, whole = self.impurity(known), weight(known), weight(rows)
        for sides in self.groupings(self.kinds[feature], values):
            parts = [[(row, w) for row, w in known if row[feature] in side] for side in sides]
            sizes = list(map(weight, parts))
            shares = [size / known_weight for size in sizes]
            if self.min_leaf > 1 and min(shares) * whole < self.min_leaf:
                continue
            left = sum(share * self.impurity(part) for share, part in zip(shares, parts, strict=True))
            yield Option(
                feature,
                sides,
                [part + [(row, w * s) for row, w in gaps] for s, part in zip(shares, parts, strict=True)],
                (before - left) * known_weight / whole,
                entropy_of([*sizes, whole - known_weight]),
            )

    def choose(self, rows, hint):
        finalists = []
        for feature, kind in self.kinds.items():
            if options := list(self.options(rows, feature)):
                tied = best(options, lambda option: option.gain)
                # Beyond five values, no convention says which of a feature's best subsets is taken.
                free = kind == "nominal" and self.splits == "subsets" and sum(map(len, tied[0].sides)) > 5
                finalists.append(next((each for each in tied if free and each.sides == hint), tied[0]))
        if not finalists:
            return None
        if self.select in ("mean_gain", "split_information"):
            average = sum(option.gain for option in finalists) / len(finalists)
            finalists = [option for option in finalists if option.gain > average - TINY]
        score = (lambda option: option.gain) if self.select == "gain" else (lambda option: option.ratio)
        merit = (lambda option: -option.information) if self.select == "split_information" else score
        winner = best(finalists, merit)[0]
        # A squared error is given as a sum over the rows, and so is the least fall in it.
        scale = weight(rows) if self.impurity is variance else 1
        return winner if scale * score(winner) > self.min_gain - TINY else None

    def grow(self, rows, other=None, depth=0):
        """A nested tree. `other` is one of the same form, which only settles ties between large subsets."""
        counts, other = class_weights(rows), other or {}
        label = float(mean(rows)) if self.impurity in OF_NUMBERS else max(sorted(counts), key=counts.get)
        node = {"weight": float(weight(rows)), "prediction": label}
        if len(counts) == 1 or depth == self.max_depth or weight(rows) <= 1:
            return node
        if (option := self.choose(rows, other.get("test"))) is None:
            return node
        test = option.sides
        if self.kinds[option.feature] == "numeric":
            [test] = [(low[-1] + high[0]) / 2 for low, high in pairwise(option.sides)]
        below = dict(enumerate(other.get("children", [])))
        children = [self.grow(part, below.get(n), depth + 1) for n, part in enumerate(option.branches)]
        return node | {"feature": option.feature, "test": test, "children": children}
