"""How long `dtnotes worksheet` takes for a class, start-up included: `python benchmarks/worksheets.py`."""

import os
import platform
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

import click

CASES = {
    "html": [],
    "html-all-kinds": ["--kinds", "all"],
    "markdown": ["--format", "markdown"],
    "latex": ["--format", "latex"],
}


@click.command()
@click.option("--students", default=200, show_default=True)
@click.argument("cases", nargs=-1, type=click.Choice(list(CASES)))
def main(students: int, cases: tuple[str, ...]) -> None:
    click.echo(f"{students} students, {os.cpu_count()} cores, Python {platform.python_version()}")
    click.echo(f"{'':16}{'elapsed':>10}{'processor':>12}")
    for name in cases or CASES:
        with TemporaryDirectory() as folder:
            program = [sys.executable, "-c", "from dtnotes._cli import main; main()", "worksheet"]
            command = [*program, "--students", str(students), "--seed", "1", "-o", folder, *CASES[name]]
            start, before = time.perf_counter(), os.times()
            subprocess.run(command, check=True, capture_output=True)
            elapsed, after = time.perf_counter() - start, os.times()
        used = after.children_user + after.children_system - before.children_user - before.children_system
        click.echo(f"{name:16}{elapsed:>8.1f} s{used:>10.1f} s")


if __name__ == "__main__":
    main()
