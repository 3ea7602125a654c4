"""What is public stays as it is, imports point down, and heavy libraries load on first use."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import dtnotes as dt

from .signatures import SNAPSHOT, interface

PACKAGE = Path(dt.__file__).parent

# Any other module is on floor 4, with the measures, the learners and the tree.
FLOORS = {
    **dict.fromkeys(["_messages", "_exact", "_files", "_folders"], -1),
    **dict.fromkeys(["_tables", "_progress"], 0),
    "_engine": 1,
    "_working": 2,
    "_render": 3,
    **dict.fromkeys(["figures", "practice", "widgets"], 5),
    **dict.fromkeys(["_cli", "__main__", "__init__"], 6),
}


def imported(source, package):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def upward(path, source):
    """The imports of one module that point to a higher floor."""
    floor = FLOORS.get(path.with_suffix("").parts[0], 4)
    names = imported(source, ".".join(["dtnotes", *path.parts[:-1]]))
    parts = [[*name.split("."), ""] for name in names]
    return [part[1] for part in parts if part[0] == "dtnotes" and FLOORS.get(part[1], 4) > floor]


def test_the_public_interface_is_as_recorded():
    recorded = SNAPSHOT.read_text(encoding="utf-8").splitlines()
    assert interface() == recorded, "If this change is meant, run: python -m tests.core.signatures"


def test_imports_point_down():
    paths = [path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py")]
    found = {path.as_posix(): upward(path, (PACKAGE / path).read_text(encoding="utf-8")) for path in paths}
    # A Dataset shows itself, and so fetches its renderer at that moment.
    assert {path: set(names) for path, names in found.items() if names} == {"_tables/dataset.py": {"_render"}}


@pytest.mark.parametrize(
    "line",
    ["from .._tree import Tree", "import dtnotes", "from dtnotes import load", "from .. import _render"],
)
def test_that_check_can_fail(line):
    assert upward(Path("_working/steps.py"), line)


def test_the_engine_knows_nothing_of_pandas_sympy_labels_or_languages():
    names = {
        name
        for path in (PACKAGE / "_engine").glob("*.py")
        for name in imported(path.read_text(encoding="utf-8"), "dtnotes._engine")
    }
    allowed = ("numpy", "scipy.special", "dtnotes._engine", "dtnotes._exact")
    outside = {name for name in names if name.partition(".")[0] not in sys.stdlib_module_names}
    assert {name for name in outside if not name.startswith(allowed)} == set()


def test_importing_and_fitting_load_no_heavy_library():
    script = """
import sys
import dtnotes as dt
def heavy():
    print(sorted({"sympy", "matplotlib", "ipywidgets"} & set(sys.modules)))
data = dt.load("watermelon_missing")
for learner in (dt.id3, dt.c45, dt.j48, dt.cart):
    tree = learner(data).prune("pessimistic")
    tree.predict(data), str(tree), tree.to_dict()
float(dt.gain_ratio(data, "colour"))
heavy()
str(dt.entropy([6, 3]))
heavy()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["[]", "['sympy']"]
