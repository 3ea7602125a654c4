"""Results as Markdown tables, in the form that docs/performance.md gives them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    """A figure, and the most that it should be."""

    work: str
    figure: float
    limit: float
    unit: str = "×"

    @property
    def cells(self) -> list[str]:
        verdict = "met" if self.figure <= self.limit else "**missed**"
        return [self.work, f"{short(self.figure)} {self.unit}", f"{self.limit:,g} {self.unit}", verdict]


def short(number: float) -> str:
    """Two significant digits, or the whole number."""
    return f"{number:,.0f}" if number >= 9.95 else f"{number:#.2g}"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
