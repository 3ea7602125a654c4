"""With DTNOTES_NO_SKIPS set, as .ci/run sets it, a test that would be skipped fails instead."""

import os

import pytest


def _forbid_skip(report):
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
