"""Processor time, which changes less than the time on the wall when the machine is busy."""

import sys
import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

# Every contestant, in any language, runs this often, or until it has had this long.
MOST_RUNS = 5
ENOUGH_SECONDS = 10


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def _forget() -> None:
    """dtnotes remembers exact numbers, which would flatter a second run on the same rows."""
    for name, module in list(sys.modules.items()):
        if name.startswith(("dtnotes._engine.", "dtnotes._exact.")):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()


def fastest(work: Callable[[], Result]) -> tuple[float, Result]:
    times: list[float] = []
    while len(times) < MOST_RUNS and sum(times) < ENOUGH_SECONDS:
        result = None  # so that two results are never in memory at once
        _forget()
        seconds, result = timed(work)
        times.append(seconds)
    return min(times), result
