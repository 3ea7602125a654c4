"""Working, which shows itself, and Calculation, which is also a number."""

import numbers
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from dtnotes._exact import Exact, as_meant, exact_value, rounded
from dtnotes._messages import InputError, Math, say
from dtnotes._model.numbers import decimals, digits_for, figure_text
from dtnotes._render.html import HtmlWriter
from dtnotes._render.latex import SlideWriter
from dtnotes._render.markdown import MarkdownWriter, bundle
from dtnotes._render.plaintext import TextWriter
from dtnotes._support.arguments import is_number
from dtnotes._working.equations import bare_result
from dtnotes._working.expressions import to_sympy
from dtnotes._working.steps import Step

if TYPE_CHECKING:
    import pandas as pd

Build = Callable[[bool], Iterable[Step]]  # takes whether to leave nothing out


class Working:
    """The steps of a solution. It is typeset in a notebook, and `str()` gives it as text.

    >>> import dtnotes as dt
    >>> print(dt.gini([6, 3]))
    Gini index of 9 rows: 6, 3.
    <BLANKLINE>
    Gini(D) = 1 − Σₖ pₖ²
            = 1 − (6/9)² − (3/9)²
            = 4/9
            ≈ 0.444
    """

    def __init__(self, build: Build, full: bool = False) -> None:
        self._build = build
        self._full = full

    def _steps(self) -> list[Step]:
        return list(self._build(self._full))

    def full(self) -> "Working":
        """The same with nothing left out, however large the tree or however many the thresholds."""
        return Working(self._build, full=True)

    def to_markdown(self) -> str:
        """Markdown with TeX maths, as GitHub and Jupyter show it."""
        return MarkdownWriter().document(self._steps())

    def to_latex(self) -> str:
        """LaTeX for the body of a document that loads amsmath, booktabs, longtable and tikz.

        It is narrow enough for a Beamer frame. Long working needs the frame's `allowframebreaks`.
        """
        return SlideWriter().document(self._steps())

    def to_html(self) -> str:
        """HTML for the body of a page. Its maths is MathML, which needs no script."""
        return HtmlWriter().document(self._steps())

    def __str__(self) -> str:
        return TextWriter().document(self._steps())

    def __repr__(self) -> str:
        return str(self)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        return bundle(self._steps())


@dataclass(frozen=True, eq=False)
class Confusion:
    """How many rows of each true class were given each class."""

    classes: Sequence[object]
    counts: NDArray[Any]  # true × predicted


class Report(Working):
    """Working whose main table is also to be had as a DataFrame.

    >>> import dtnotes as dt
    >>> dt.id3(dt.load("loan")).rules().frame["prediction"].tolist()
    ['yes', 'yes', 'no']
    """

    def __init__(
        self,
        build: Build,
        frame: Callable[[], "pd.DataFrame"],
        score: float | None = None,
        confusion: Confusion | None = None,
    ) -> None:
        super().__init__(build)
        self._frame = frame
        self._score = score
        self._confusion = confusion

    def __float__(self) -> float:
        """The score of a report that comes to one, such as a cross-validation's mean."""
        if self._score is None:
            raise TypeError(str(say("evaluation.no_score")))
        return self._score

    @property
    def frame(self) -> "pd.DataFrame":
        """The table in full, unrounded."""
        return self._frame()


def confusion_of(report: object) -> Confusion | None:
    """The confusion table of a report from `evaluate`. None for a regression's, and for anything else."""
    return report._confusion if isinstance(report, Report) else None


def _exact(other: object) -> Exact | None:
    """Another operand. A float stands for what was typed, so 0.48 is 12/25 and 4/9 is 4/9."""
    if isinstance(other, Calculation):
        return other._number
    if isinstance(other, numbers.Integral):
        return Exact.of(int(other))
    if isinstance(other, Fraction) or (isinstance(other, Decimal) and other.is_finite()):
        return Exact.of(Fraction(other))
    if isinstance(other, numbers.Real) and is_number(other):
        return Exact.of(as_meant(float(other)))
    return None  # an infinity or NaN


def _is_undefined(operand: object) -> bool:
    """Whether it is a gain ratio whose split information is 0."""
    return isinstance(operand, Calculation) and operand._value is None


def _comparison(compare: Callable[[Any, Any], bool]) -> Callable[["Calculation", object], bool]:
    """The method of a Calculation for one of <, == and the like."""

    def method(self: "Calculation", other: object) -> Any:
        if not isinstance(other, numbers.Real | Decimal):
            return NotImplemented
        # What is undefined equals nothing. To ask whether it is larger or smaller raises an error.
        if compare is operator.eq and (_is_undefined(self) or _is_undefined(other)):
            return False
        exact = _exact(other)
        if exact is None:
            return compare(float(self), float(other))
        return compare(self._number, exact)

    return method


def _arithmetic(
    operate: Callable[[Any, Any], Any], sign: str, *, reflected: bool = False
) -> Callable[["Calculation", object], Any]:
    """The method of a Calculation for one operation, whose `sign` is in TeX."""

    def method(self: "Calculation", other: object) -> Any:
        if not isinstance(other, numbers.Real):
            return NotImplemented
        left: Any = other if reflected else self
        right: Any = self if reflected else other
        if not isinstance(other, Calculation | numbers.Rational):
            return operate(float(left), float(right))
        value = operate(_exact(left), _exact(right))
        symbol = f"{_operand_text(left)} {sign} {_operand_text(right)}"
        return Calculation(value, symbol, partial(_bare_result, symbol, value), compound=True)

    return method


def _operand_text(operand: "Calculation | Fraction | int") -> str:
    """Its TeX, in brackets if it would otherwise run into the sign beside it."""
    if isinstance(operand, Calculation):
        return operand._operand
    if operand.denominator > 1 or operand < 0:
        return f"({operand})"
    return str(operand)


def _bare_result(symbol: str, value: Exact, full: bool) -> Iterable[Step]:
    return [bare_result(symbol, value)]


class Calculation(Working):
    """An exact number that can show its working.

    It compares exactly, and converts, formats and rounds like a float. Sums, differences, products and
    quotients stay exact unless a float takes part.

    >>> import dtnotes as dt
    >>> dt.entropy([6, 3]) == dt.entropy([1, 2]), f"{dt.entropy([6, 3]):.5f}"
    (True, '0.91830')
    >>> dt.entropy([1, 1, 1, 1]) - dt.entropy([5, 5]) == 1
    True
    """

    def __init__(
        self,
        value: Exact | None,
        symbol: str | Callable[[], str],
        build: Build,
        measurement: Any = None,
        compound: bool = False,
    ) -> None:
        super().__init__(build)
        self._value = value  # None for a gain ratio that is undefined
        self._name = symbol
        self._measurement = measurement
        self._compound = compound  # whether its symbol is a sum or the like, which needs brackets in another

    @property
    def _symbol(self) -> str:
        """A measure's is looked up each time, so that it follows `set_notation` as its working does."""
        return self._name if isinstance(self._name, str) else self._name()

    @property
    def _operand(self) -> str:
        return f"({self._symbol})" if self._compound else self._symbol

    @property
    def _number(self) -> Exact:
        if self._value is None:
            raise InputError(say("errors.undefined_ratio"))
        return self._value

    def to_sympy(self) -> Any:
        """The exact value, as a SymPy expression."""
        return to_sympy(self._number)

    def __repr__(self) -> str:
        if self._value is None:
            return f"{Math(self._symbol)}: {say('working.undefined')}"
        digits = digits_for(self._value)
        _, is_rounded = decimals(self._value, digits)
        relation = "≈" if is_rounded else "="
        return f"{Math(self._symbol)} {relation} {figure_text(self._value, digits)}"

    def __float__(self) -> float:
        return float(self._number)

    def __int__(self) -> int:
        return int(self._number.approximation(25))

    __trunc__ = __int__

    @property
    def real(self) -> "Calculation":
        """With `imag`, what Python's own numbers ask of a real one."""
        return self

    @property
    def imag(self) -> int:
        return 0

    def __bool__(self) -> bool:
        return bool(self._number)

    def __round__(self, digits: int | None = None) -> float:
        if digits is None:
            return int(rounded(self._number, 0))
        return float(rounded(self._number, digits))

    def __format__(self, spec: str) -> str:
        """With no format, the number as the working ends on it. Decimals are rounded from the exact value."""
        if not spec:
            if self._value is None:
                return str(say("working.undefined"))
            return figure_text(self._value, digits_for(self._value))
        fixed_point = re.search(r"\.(\d+)f$", spec)  # as in "8.3f"
        if fixed_point:
            return format(rounded(self._number, int(fixed_point[1])), spec)
        return format(float(self), spec)

    def __hash__(self) -> int:
        return hash(self._value)

    def __neg__(self) -> "Calculation":
        symbol = f"-{self._operand}"
        return Calculation(-self._number, symbol, partial(_bare_result, symbol, -self._number), compound=True)

    def __pos__(self) -> "Calculation":
        return self

    def __abs__(self) -> "Calculation":
        return -self if self._number < 0 else self

    def __pow__(self, power: float) -> Any:
        return float(self) ** power

    def __floordiv__(self, other: float) -> float:
        return float(self) // other

    def __mod__(self, other: float) -> float:
        return float(self) % other

    def __rpow__(self, base: float) -> Any:
        return base ** float(self)

    __eq__ = _comparison(operator.eq)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)

    __add__ = _arithmetic(operator.add, "+")
    __sub__ = _arithmetic(operator.sub, "-")
    __mul__ = _arithmetic(operator.mul, r"\cdot")
    __truediv__ = _arithmetic(operator.truediv, "/")
    __radd__ = _arithmetic(operator.add, "+", reflected=True)
    __rsub__ = _arithmetic(operator.sub, "-", reflected=True)
    __rmul__ = _arithmetic(operator.mul, r"\cdot", reflected=True)
    __rtruediv__ = _arithmetic(operator.truediv, "/", reflected=True)


numbers.Real.register(Calculation)


def steps_of(working: Working) -> list[Step]:
    """The records that a working is made of, for the views that set them among others."""
    return working._steps()


@exact_value.register
def value_of(calculation: Calculation) -> Exact | None:
    """The exact value, or None for a gain ratio that is undefined."""
    return calculation._value


def measurement_of(calculation: Calculation) -> Any:
    """The `Measurement` that a measure's result came from, or None for the result of arithmetic."""
    return calculation._measurement
