"""Parts of a calculation's working that stop short of its result."""

from collections.abc import Iterator
from dataclasses import replace

from dtnotes._api.measuring import Measurement
from dtnotes._messages import say
from dtnotes._working import equations
from dtnotes._working.calculation import count_grid
from dtnotes._working.steps import Equation, Paragraph, Step
from dtnotes._working.wording import makeup, rows_text

from .slips import Computation, Stage


def line_at(measurement: Measurement, stage: Stage) -> list[Step]:
    """One line of the working, set up but not worked out."""
    partition = measurement.partition
    criterion = measurement.measure.criterion
    if stage == "counts":
        return list(count_grid(partition, criterion, full=False))
    equation = _equation_at(measurement, stage)
    # The formula in symbols, and then with the counts put in, unless those are many or give the result away.
    has_many_terms = max(len(partition.parts), len(partition.whole)) >= equations.MOST_TERMS
    in_symbols_only = has_many_terms or criterion.regression or stage in ("gain", "ratio")
    before_result = equation.lines[:-1]
    kept = before_result[:1] if in_symbols_only else before_result[:2]
    if not kept:
        return []
    return [replace(equation, lines=kept)]


def _equation_at(measurement: Measurement, stage: Stage) -> Equation:
    partition = measurement.partition
    criterion = measurement.measure.criterion
    symbols = partition.symbols
    parts = partition.parts
    if stage == "group":
        rows = symbols.known_rows if partition.missing else symbols.rows
        numbers = partition.numbers[0] if partition.numbers else ()
        return equations.of_group(criterion, rows, partition.known, general=True, numbers=numbers)
    if stage == "branch":
        mixed = next((branch for branch, part in enumerate(parts) if max(part) < sum(part)), 0)
        numbers = partition.numbers[mixed] if partition.numbers else ()
        return equations.of_group(criterion, symbols.part(mixed), parts[mixed], general=True, numbers=numbers)
    if stage == "mean":
        return equations.over_branches(criterion, partition, 3, general=True, full=False)
    if stage == "split":
        return equations.split_information(partition, 3, general=True, full=False)
    if stage == "gain":
        return equations.decrease_equation(criterion, partition, 3, general=True)
    return equations.ratio(partition, 3, general=True)


def first_step(measurement: Measurement) -> list[Step]:
    """What to do first, with the counts to do it on."""
    partition = measurement.partition
    measure = measurement.measure
    if partition.branches is None:
        counted = {"rows": rows_text(partition.weight), "makeup": makeup(partition.whole, partition.classes)}
        return [Paragraph(say(f"hints.whole_{measure.name}", **counted))]
    if measurement.search:
        return [Paragraph(say("hints.search", feature=partition.feature))]
    return [Paragraph(say(f"hints.{measure.name}")), *line_at(measurement, "counts")]


def hints(measurement: Measurement) -> Iterator[list[Step]]:
    """One step after another, up to the last line but not its result."""
    partition = measurement.partition
    asked = Computation.of(measurement.measure, partition)
    yield first_step(measurement)
    if measurement.search:
        yield [Paragraph(say("hints.best_cut", split=partition.names[0])), *line_at(measurement, "counts")]
    every_equation = [step for step in measurement.steps(False) if isinstance(step, Equation)]
    worked = every_equation[:-1]  # the last gives the result
    # The working opens with a line for each branch, and one more if it needs the rows before the split.
    branches = len(partition.parts)
    groups = {"remaining": branches, "decrease": branches + 1, "ratio": branches + 1}.get(asked.quantity, 0)
    if groups:
        yield [Paragraph(say("hints.groups")), *worked[:groups]]
    for equation in worked[groups:]:
        yield [equation]
    yield [Paragraph(say("hints.last")), *line_at(measurement, asked.last)]
