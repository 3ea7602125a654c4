"""The value of a typed formula. It is parsed, never executed, and worked in floats, so it cannot run long."""

import math
import re
from collections.abc import Callable

from dtnotes._messages import Text, say

DEEPEST = 40
LARGEST = 1e100

NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
# Digits stuck to "log" are its argument in log9/14 and log2/3. In log23 and log3(9) they may be a base.
_LOG_OF_DIGITS = r"log(?=(?:2|10)/[0-9])|log(?!2|10)(?=[0-9.]++(?! ?[(0-9]))"
_TOKEN = re.compile(
    rf"{_LOG_OF_DIGITS}|log ?_ ?(?:\([0-9]+\)|10|[0-9]|e)|log(?:2|10)(?![0-9.])|log(?![0-9])"
    rf"|ln|lg|lb|sqrt|exp|frac|{NUMBER}|[a-z]+[0-9]*|\S"
)
_BASES = {"log": 2.0, "lb": 2.0, "lg": 10.0, "ln": math.e}


class UnreadableError(ValueError):
    """An answer that cannot be given a value."""

    def __init__(self, reason: Text, advice: object = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.advice = advice


def evaluate(text: str) -> float:
    """NaN if the formula has no value, as when it divides by zero.

    >>> evaluate("-1/2 log2(1/2) - 2/4*log(2/4) - 0 log2 0")
    1.0
    """
    parser = _Parser(_TOKEN.findall(text))
    value = parser.sum()
    if parser.next:
        raise parser.surprise()
    return value if math.isfinite(value) else math.nan


def _is_number(token: str) -> bool:
    return re.fullmatch(NUMBER, token) is not None


def _base(token: str) -> float | None:
    """The base that a token such as "ln" or "log_2" takes logarithms in."""
    if token in _BASES:
        return _BASES[token]
    found = re.fullmatch(r"log(?:(2|10)| ?_ ?\(?([0-9]+|e)\)?)", token)
    if found is None:
        return None
    base = found[1] or found[2]
    return math.e if base == "e" else float(base)


def _bounded(value: float) -> float:
    if value > LARGEST or -math.inf < value < -LARGEST:
        raise UnreadableError(say("check.too_large"))
    return value


def _logarithm(number: float, base: float) -> float:
    if not (number >= 0 and base > 0 and base != 1):
        return math.nan
    if number == 0:
        return -math.inf
    return math.log2(number) / math.log2(base)


def _times(left: float, right: float) -> float:
    if math.isinf(left) or math.isinf(right):
        return 0.0 if 0 in (left, right) else math.nan  # 0·log 0 is 0
    return _bounded(left * right)


def _over(top: float, bottom: float) -> float:
    if bottom == 0 or not math.isfinite(bottom):
        return math.nan
    return _times(top, _bounded(1 / bottom))


def _power(base: float, exponent: float) -> float:
    try:
        return _bounded(math.pow(base, exponent))
    except OverflowError:
        raise UnreadableError(say("check.too_large")) from None
    except ValueError:
        return math.nan


def _pow(arguments: list[float]) -> float:
    return _power(*arguments) if len(arguments) == 2 else math.nan


_OF_ONE: dict[str, Callable[[float], float]] = {
    "sqrt": lambda number: _power(number, 0.5),
    "exp": lambda number: _power(math.e, number),
    "abs": abs,
}
_OF_LISTS: dict[str, Callable[[list[float]], float]] = {"max": max, "min": min, "pow": _pow}
_WORDS = {"frac", "e", *_OF_ONE, *_OF_LISTS}


def has_words(text: str) -> bool:
    """Whether it has letters that are no part of a formula, as "h(d) - 0.694" has and "log2(3)" has not."""
    tokens = _TOKEN.findall(text)
    return any(each[0].isalpha() and each not in _WORDS and _base(each) is None for each in tokens)


class _Parser:
    """Recursive descent. A product with no sign binds like one with a sign, so 6/9 log 3 is (6/9)·log 3."""

    def __init__(self, tokens: list[str]) -> None:
        self._rest = tokens[::-1]  # the next token is the last
        self._depth = 0
        self._closed_at = -1  # how many tokens were left after the last closing bracket

    @property
    def next(self) -> str:
        return self._rest[-1] if self._rest else ""

    def _take(self, *choices: str) -> bool:
        """Pass over the next token, if it is one of these."""
        if self.next not in choices:
            return False
        self._rest.pop()
        return True

    def surprise(self) -> UnreadableError:
        if not self.next:
            return UnreadableError(say("check.ends_early"))
        return UnreadableError(say("check.unexpected", text=self.next[:20]))

    def _expect(self, token: str) -> None:
        if not self._take(token):
            raise self.surprise()
        if token == ")":
            self._closed_at = len(self._rest)

    def _nested(self, part: Callable[[], float]) -> float:
        self._depth += 1
        if self._depth > DEEPEST:
            raise UnreadableError(say("check.too_deep"))
        value = part()
        self._depth -= 1
        return value

    def sum(self) -> float:
        value = self._product()
        while True:
            if self._take("+"):
                value += self._product()
            elif self._take("-"):
                value -= self._product()
            else:
                return value

    def _product(self) -> float:
        value = self._signed()
        while True:
            if self._take("/"):
                value = _over(value, self._signed())
            elif self._take("*") or self._factor_follows():
                value = _times(value, self._signed())
            else:
                return value

    def _factor_follows(self) -> bool:
        """A number counts only after a bracket: (8/14)0.811 is a product, and 0.9 18 a slip of the thumb."""
        if _is_number(self.next):
            return self._closed_at == len(self._rest)
        return self.next == "(" or self.next in _WORDS or _base(self.next) is not None

    def _signed(self) -> float:
        if self._take("+"):
            return self._nested(self._signed)
        if self._take("-"):
            return -self._nested(self._signed)
        value = self._nested(self._atom)
        if self._take("%"):
            value /= 100
        if self._take("^"):
            value = _power(value, self._nested(self._signed))
        return value

    def _atom(self) -> float:
        if _is_number(self.next):
            return _bounded(float(self._rest.pop()))
        if self._take("frac"):
            return _over(self._tex_argument(), self._tex_argument())
        if self._take("e"):
            return math.e
        if self.next in _OF_ONE:
            function = _OF_ONE[self._rest.pop()]
            return function(self._one_argument())
        if self.next in _OF_LISTS:
            function_of_list = _OF_LISTS[self._rest.pop()]
            return function_of_list(self._arguments())
        base = _base(self.next)
        if base is not None:
            return self._logarithm(base)
        return self._bracketed()

    def _one_argument(self) -> float:
        """It needs no brackets, as in "sqrt 2" and "exp -1"."""
        if self.next == "-":
            return self._nested(self._signed)
        return self._nested(self._atom)

    def _tex_argument(self) -> float:
        r"""A bracket, or one digit, as in \frac49."""
        if not self.next[:1].isdecimal() or not _is_number(self.next):
            return self._bracketed()
        token = self._rest.pop()
        if len(token) > 1:
            self._rest.append(token[1:])
        self._closed_at = len(self._rest)
        return float(token[0])

    def _arguments(self) -> list[float]:
        self._expect("(")
        values = [self.sum()]
        while self._take(","):
            values.append(self.sum())
        self._expect(")")
        return values

    def _bracketed(self) -> float:
        self._expect("(")
        value = self.sum()
        self._expect(")")
        return value

    def _logarithm(self, base: float) -> float:
        name = self._rest.pop()
        if self._take("("):
            number = self.sum()
            if name in ("log", "ln") and self._take(",", ";"):  # as in Python's log(8, 2)
                base = self.sum()
            self._expect(")")
        else:
            number = self._nested(self._atom)
            # "log₂ 6/9" is how the book's logarithm of a fraction comes out on one line.
            if self.next == "/" and len(self._rest) > 1 and _is_number(self._rest[-2]):
                self._expect("/")
                number = _over(number, self._atom())
        return _logarithm(number, base)
