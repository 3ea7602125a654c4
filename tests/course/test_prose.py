"""nbval checks the outputs. These check the words beside them, and the code in the folded answers."""

import ast
import contextlib
import io
import re
from decimal import Decimal

import pytest

from .chapters import BOTH_EDITIONS, CODE_BLOCK, cells, is_answer, name, stored_text

DECIMAL = re.compile(r"\d+\.\d+")
# Two decimals or a percentage make a result. "Table 5.1" and "ε = 0.4" are not.
RESULT = re.compile(r"\d+\.\d{2,}|\d+\.\d(?=\\?%)")


def without_its_result(cell):
    """A cell's code, less a last line that only shows something. nbval runs that line."""
    code = ast.parse(cell.source)
    if isinstance(code.body[-1], ast.Expr) and any("data" in output for output in cell.outputs):
        code.body.pop()
    return compile(code, "cell", "exec")


def printed_by_answers(path):
    """Each answer's code runs where a reader would paste it: after the cells above it."""
    namespace, printed = {"display": print}, io.StringIO()
    with contextlib.redirect_stdout(printed):
        for cell in cells(path):
            if cell.cell_type == "code":
                exec(without_its_result(cell), namespace)
            elif is_answer(cell):
                for block in CODE_BLOCK.findall(cell.source):
                    exec(block, dict(namespace))
    return printed.getvalue()


def unsupported(prose, evidence):
    """The results in the prose that no number in the evidence rounds to."""
    known = {Decimal(number) for number in DECIMAL.findall(evidence)}
    quoted = {Decimal(number) for number in RESULT.findall(CODE_BLOCK.sub("", prose))}
    return sorted(str(each) for each in quoted if all(number.quantize(each) != each for number in known))


@pytest.mark.parametrize("path", BOTH_EDITIONS, ids=name)
def test_every_result_in_the_prose_was_computed(path):
    evidence = "\n".join(f"{cell.source}\n{stored_text(cell)}" for cell in cells(path, "code"))
    prose = "\n".join(cell.source for cell in cells(path, "markdown"))
    assert unsupported(prose, evidence + printed_by_answers(path)) == []


def test_a_drifted_number_is_found():
    assert unsupported("It is 0.918, or 0.92, not 0.919 or 94.3%.", "≈ 0.9183, 94.2%") == ["0.919", "94.3"]
