"""The working of the chance that a majority is wrong: a binomial sum."""

from collections.abc import Iterator
from fractions import Fraction

from dtnotes._exact import Exact
from dtnotes._messages import Math, say
from dtnotes._model.majority import Majority
from dtnotes._model.numbers import digits_for, figure_text, setting_text

from .lines import added, estimate
from .members import chained, some
from .steps import Grid, Paragraph, Step
from .wording import and_more, sentences

MOST_TERMS = 11
TINY = Fraction(1, 10**9)  # a chance below this is not written out in decimals
_LONGEST_WHOLE = 10**12


def majority_steps(majority: Majority, full: bool) -> Iterator[Step]:
    counts = majority.fatal_counts
    yield sentences(
        say("majority.opening", n=majority.trees, error=setting_text(majority.error)),
        say("majority.fatal", least=majority.trees // 2 + 1),
        say("majority.tie", half=counts[0]) if majority.tie else None,
    )
    if 0 < majority.value < TINY:
        yield Paragraph(say("majority.tiny"))
        return

    result = Exact.of(majority.value)
    digits = digits_for(result)
    terms = [Exact.of(term) for term in majority.terms]
    sum_line = estimate(lambda write: added(map(write, terms[:MOST_TERMS])), result, digits)
    # If the sum is written out, the table has its terms to the same decimals.
    if len(terms) <= MOST_TERMS:
        lines = [sum_line]
        table_digits = sum_line.decimals
    else:
        lines = []
        table_digits = digits + 2

    rows = []
    for position in some(len(counts), MOST_TERMS, full):
        wrong = counts[position]
        chance = figure_text(majority.chance(wrong), table_digits)
        rows.append([wrong, _ways_text(majority.ways(wrong)), chance])
    yield Paragraph(say("majority.formula"))
    yield Grid([Math("k"), Math("C(n, k)"), say("majority.chance")], rows, labels=0)
    yield from and_more("majority.more", len(counts) - len(rows))
    yield chained("P", lines, result, digits)


def _ways_text(ways: int) -> str:
    return str(ways) if ways < _LONGEST_WHOLE else f"{ways:.3e}"
