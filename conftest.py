"""Rules for the whole run: doctests, tests and notebooks."""

import gc
import os
from pathlib import Path

import pytest
from nbval.plugin import IPyNbCell

# The tests already use every core, and idle threads of a linear algebra library would spin against them.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Otherwise each of some eighty kernels and commands would spend a second on compiling the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# At Python's own threshold, a third of the time for collecting the tests goes on looking for garbage.
gc.set_threshold(200_000)
os.environ.setdefault("PYTHONSTARTUP", str(Path(__file__).parent / "tests" / "kernel_startup.py"))


def _forbid_skip(report):
    """With DTNOTES_NO_SKIPS set, as .ci/run sets it, a test that would be skipped fails instead."""
    if report.skipped and os.environ.get("DTNOTES_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, although DTNOTES_NO_SKIPS is set: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _forbid_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _forbid_skip((yield))


def pytest_itemcollected(item):
    """nbval ignores a PNG, whose pixels depend on the fonts. Ignore its HTML twin, and no other HTML."""
    if not isinstance(item, IPyNbCell):
        return
    compare = item.compare_outputs

    def compare_without_twins(fresh, stored):
        for output in [*fresh, *stored]:
            if "image/png" in output.get("data", {}):
                output["data"].pop("text/html", None)
        return compare(fresh, stored)

    item.compare_outputs = compare_without_twins
