"""The page that `dtnotes solve` writes, with outside requests blocked."""

import subprocess
import sys

import pytest

from tools.browser import offline_tab

from . import checks
from .support import LABELS, SPECIAL_LABELS, labels_not_shown

pytestmark = pytest.mark.browser


@pytest.mark.parametrize(
    ("arguments", "dark", "expected"),
    [
        # Li Hang, example 5.2.
        (["loan"], False, ["owns_house", "0.420"]),
        (["loan", "--language", "zh"], True, ["有自己的房子", "0.420"]),
        ([SPECIAL_LABELS, "--full"], False, LABELS),
    ],
    ids=["loan", "chinese-dark", "special-labels"],
)
def test_it_reads_well_offline(browser, tmp_path, arguments, dark, expected):
    file = tmp_path / "solution.html"
    command = [sys.executable, "-c", "from dtnotes._cli import main; main()", "solve", *arguments, "-o", file]
    subprocess.run(command, check=True, capture_output=True)
    with offline_tab(browser, dark=dark) as tab:
        tab.page.goto(file.as_uri())
        body = tab.page.locator("body")
        assert checks.faults(body) == {}
        assert labels_not_shown(body, expected) == []
        numerator, denominator = (
            body.locator("mfrac").first.locator("> *").nth(n).bounding_box() for n in (0, 1)
        )
        assert numerator["y"] + numerator["height"] <= denominator["y"]
        assert body.locator("img, svg[role=img]").count()
        assert tab.blocked == []
