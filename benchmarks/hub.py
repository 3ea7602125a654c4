"""A class on JupyterHub: `uv run --group hub python benchmarks/hub.py`.

It starts a real hub on loopback, with logins that exist for this run alone. Each student logs in, pulls the
last commit through nbgitpuller, and then they all run a chapter at the same moment. It needs Linux, git and
configurable-http-proxy on the PATH. docs/teaching.md has the results.
"""

import math
import os
import platform
import shutil
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import click
import psutil
from hub_server import running_hub
from hub_student import Student

CHECKOUT = Path(__file__).resolve().parent.parent
MIB, GIB = 2**20, 2**30
CLASS_SIZES = (30, 300)
# A kernel stays alive after its tab is closed, so students collect them.
KERNELS_EACH = 3
HEADROOM = 1.25


@dataclass(frozen=True)
class Memory:
    resident: int  # counts a shared library once for each process
    proportional: int  # divides it among them


def memory(processes: Sequence[psutil.Process]) -> Memory:
    readings = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            readings.append(process.memory_full_info())
    return Memory(sum(one.rss for one in readings), sum(one.pss for one in readings))


def family(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def processor_seconds(process: psutil.Process) -> float:
    return sum(sum(member.cpu_times()[:4]) for member in family(process))


@contextmanager
def peaks(servers: Sequence[psutil.Process]) -> Iterator[list[Memory]]:
    """For each server, the most that it and its kernels held at once, sampled twice a second."""
    highest, finished = [Memory(0, 0)] * len(servers), threading.Event()

    def sample() -> None:
        for number, server in enumerate(servers):
            highest[number] = max(highest[number], memory(family(server)), key=lambda one: one.resident)

    def watch() -> None:
        while not finished.wait(0.5):
            sample()
        sample()

    with ThreadPoolExecutor(1) as pool:
        watching = pool.submit(watch)
        try:
            yield highest
        finally:
            finished.set()
        watching.result()


def together(students: Sequence[Student], action: Callable[[Student], object]) -> list[object]:
    with ThreadPoolExecutor(len(students)) as pool:
        return list(pool.map(action, students))


def show(label: str, readings: Sequence[Memory]) -> None:
    resident = [one.resident / MIB for one in readings]
    proportional = statistics.mean(one.proportional / MIB for one in readings)
    print(f"{label:<32}{statistics.mean(resident):>10.0f}{max(resident):>10.0f}{proportional:>14.0f}")


def show_sizes(hub: int, server: int, with_kernel: int) -> None:
    print(f"\nGiB for a class, from the largest resident figures, times {HEADROOM}")
    print(f"{'students':<10}{'1 kernel each':>16}{f'{KERNELS_EACH} kernels each':>16}")
    for size in CLASS_SIZES:
        needs = (hub + size * (server + kernels * (with_kernel - server)) for kernels in (1, KERNELS_EACH))
        print(f"{size:<10}" + "".join(f"{math.ceil(need * HEADROOM / GIB):>16}" for need in needs))


def hold_class(hub: psutil.Process, students: Sequence[Student], chapter: str) -> None:
    together(students, Student.log_in)
    together(students, lambda student: student.pull(CHECKOUT))
    servers = [child for child in hub.children() if "JUPYTERHUB_USER" in child.environ()]
    if len(servers) != len(students):
        raise RuntimeError(f"{len(servers)} servers are running for {len(students)} students.")
    idle = [memory(family(server)) for server in servers]

    processor, start = sum(map(processor_seconds, servers)), time.perf_counter()
    with peaks(servers) as busy:
        cells = together(students, lambda student: student.run(chapter))
    elapsed = time.perf_counter() - start
    processor = sum(map(processor_seconds, servers)) - processor
    fixed = memory([hub, *(child for child in hub.children() if child not in servers)])

    print(
        f"{len(students)} students each ran the {cells[0]} code cells of {chapter}, with the stored results."
    )
    print(
        f"{elapsed:.0f} s until the last finished; {processor / len(students):.1f} s of processor time each."
    )
    print(f"\n{'MiB':<32}{'resident':>10}{'largest':>10}{'proportional':>14}")
    show("hub and proxy", [fixed])
    show("a student, logged in", idle)
    show("a student, peak in the chapter", busy)
    show_sizes(fixed.resident, max(one.resident for one in idle), max(one.resident for one in busy))


@click.command(help=__doc__)
@click.option("--students", type=click.IntRange(1, 50), default=10, show_default=True)
@click.option("--chapter", default="05_id3_walkthrough.ipynb", show_default=True)
def main(students: int, chapter: str) -> None:
    if not (CHECKOUT / "notebooks" / chapter).is_file():
        raise click.UsageError(f"There is no {chapter} in notebooks/.")
    if not shutil.which("configurable-http-proxy"):
        raise click.UsageError("Install the hub's proxy first: npm install -g configurable-http-proxy")
    total = psutil.virtual_memory().total / GIB
    print(
        f"{os.cpu_count()} cores, {total:.0f} GiB, {platform.machine()}, Python {platform.python_version()}"
    )
    names = [f"student{number}" for number in range(1, students + 1)]
    with tempfile.TemporaryDirectory() as folder, running_hub(Path(folder), names) as hub:
        hold_class(hub.process, [Student(hub.address, name, hub.password) for name in names], chapter)


if __name__ == "__main__":
    main()
