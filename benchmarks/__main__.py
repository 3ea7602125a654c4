"""The command: `python -m benchmarks [PART]...`."""

import platform
from importlib.metadata import version

import click

from . import fits, operations, widgets
from .report import print_table

ROWS = 100_000
PARTS = [*(race.name for race in fits.races(ROWS)), "operations", "widgets"]


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--rows", default=ROWS, type=click.IntRange(min=1000), help="The size of the generated tables.")
def main(parts: tuple[str, ...], rows: int) -> None:
    """Measure dtnotes and its peers, and print Markdown tables. With no PART, measure everything."""
    chosen = parts or PARTS
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "pandas", "scikit-learn"))
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {libraries}")
    targets = []
    if races := [race for race in fits.races(rows) if race.name in chosen]:
        targets += fits.run(races)
    if "operations" in chosen:
        targets += operations.run(rows)
    if "widgets" in chosen:
        targets += widgets.run()
    print_table("Targets", ["work", "measured", "at most", ""], [target.cells for target in targets])


if __name__ == "__main__":
    main()
