"""Rows divided into branches, with the names to call them by. Every measure is a function of one."""

from dataclasses import dataclass
from fractions import Fraction

from dtnotes._engine.criteria import Count, Criterion, Tally, pooled, weight_of

from .notation import notation


@dataclass(frozen=True)
class Symbols:
    """The TeX for a node's rows and for a feature. D₂,₁ is the first branch of the root's second."""

    path: tuple[int, ...] = ()
    feature: int | None = None

    @property
    def rows(self) -> str:
        if not self.path:
            return notation().rows
        branches = ",".join(map(str, self.path))
        return f"{notation().branch}{{{branches}}}"

    @property
    def known_rows(self) -> str:
        return rf"\tilde{{{self.rows[0]}}}{self.rows[1:]}"

    @property
    def attribute(self) -> str:
        if self.feature is None:
            return notation().feature
        return f"{notation().feature}_{{{self.feature + 1}}}"

    def part(self, branch: int) -> str:
        return Symbols((*self.path, branch + 1)).rows


@dataclass(frozen=True)
class Partition:
    """`whole` tallies all the rows, and `branches` those whose value of the feature is known."""

    whole: Tally
    branches: tuple[Tally, ...] | None = None  # None if the rows are not divided
    classes: tuple[object, ...] = ()
    feature: object = None
    names: tuple[object, ...] = ()
    symbols: Symbols = Symbols()
    numbers: tuple[tuple[Fraction, ...], ...] = ()  # a small regression's targets, by branch
    rows: Count | None = None  # how many rows there are, if the tallies hold their weights instead

    @property
    def parts(self) -> tuple[Tally, ...]:
        return (self.whole,) if self.branches is None else self.branches

    @property
    def weight(self) -> Count:
        return weight_of(self.whole)

    @property
    def sizes(self) -> list[Count]:
        return [weight_of(part) for part in self.parts]

    @property
    def known(self) -> Tally:
        return pooled(self.parts)

    @property
    def missing(self) -> Count:
        missing = self.weight - sum(self.sizes)
        if isinstance(missing, float) and missing <= 1e-9 * self.weight:
            return 0  # it is only a rounding error
        return missing

    @property
    def weighted(self) -> bool:
        return self.rows is not None

    @property
    def known_rows(self) -> str:
        """The TeX for the rows that the branches hold."""
        return self.symbols.known_rows if self.missing else self.symbols.rows

    def symbol(self, quantity: str, criterion: Criterion) -> str:
        """The TeX for one of the functions in `formulas`, taken of these rows."""
        rows = self.known_rows if quantity == "remaining" else self.symbols.rows
        if self.branches is None:
            quantity = "impurity"
        return notation().symbol(quantity, criterion, rows, self.symbols.attribute)
