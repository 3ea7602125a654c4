"""The arguments of `load`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from numbers import Integral
from typing import Any, Literal

import numpy as np

from dtnotes._messages import say

from .cells import is_scalar
from .column import Name, Value
from .errors import Choice, TableError
from .names import find, header_name, listed
from .numerals import DecimalMark


@dataclass(frozen=True)
class Options:
    """`checked` makes one from what a caller typed. An option that lists things is then a tuple."""

    target: Name | None = None
    categorical: Iterable[Name] | Name | bool = ()
    numeric: Iterable[Name] | Name = ()
    ordered: Mapping[Any, Sequence[Value]] | None = None
    ignore: Iterable[Name] | Name = ()
    index: Name | Literal[False] | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    language: str | None = None
    header: bool | None = None
    names: Iterable[Name] | None = None
    transpose: bool = False
    count: Iterable[Name] | Name | None = ()
    weight: Name | None = None
    missing: Iterable[Value] | Value | Mapping[Any, Iterable[Value] | Value] = ()
    decimal: DecimalMark | None = None
    skip: Iterable[object] | Value = ()
    part: int | None = None

    def checked(self) -> "Options":
        if not isinstance(self.ordered or {}, Mapping):
            raise TableError(say("tables.ordered_needs_mapping"))
        if self.decimal not in (None, ".", ","):
            raise TableError(say("tables.bad_decimal", value=repr(self.decimal)))
        if self.part is not None and not (isinstance(self.part, Integral) and self.part >= 1):
            raise TableError(say("tables.bad_table", value=repr(self.part)))
        return replace(
            self,
            target=_one("target", self.target),
            categorical=True if self.categorical is True else _several(self.categorical),
            numeric=_several(self.numeric),
            ordered={name: listed(levels) for name, levels in (self.ordered or {}).items()} or None,
            ignore=_several(self.ignore),
            index=_one("index", self.index),
            header=None if self.header is None else _switch("header", self.header),
            names=_several(self.names) or None,
            transpose=self.transpose is not None and _switch("transpose", self.transpose),
            count=_several(self.count),
            weight=_one("weight", self.weight),
            missing=_gaps(self.missing),
            skip=_several(self.skip),
        )

    def given(self) -> dict[str, Any]:
        """The options that are not left at their defaults, as `load` takes them."""
        given = {}
        for option in fields(self):
            value = getattr(self, option.name)
            if value is not option.default and value != ():
                given[option.name] = list(value) if isinstance(value, tuple) else value
        return given

    def with_choice(self, choice: Choice) -> dict[str, Any]:
        """These options and an answer to a question, together."""
        given = self.given()
        for option, value in choice.items():
            earlier = given.get(option)
            adds_to_list = isinstance(earlier, list) and isinstance(value, list) and option != "names"
            given[option] = list(dict.fromkeys([*listed(earlier), *value])) if adds_to_list else value
        return given

    def categories(self) -> list[Name]:
        """The columns that `categorical` names one by one."""
        return [] if self.categorical is True else listed(self.categorical)

    def numbers(self) -> list[Name]:
        """The columns that `numeric` names."""
        return _names(*listed(self.numeric))

    def spelled(self) -> list[Name]:
        """The columns in which 01 and 1 differ, so that a reader must keep their text."""
        return _names(*self.categories(), *(self.ordered or ()), self.index)

    def ignored(self) -> list[Name]:
        return _names(*listed(self.ignore))

    def set_aside(self) -> list[Name]:
        """The columns that these options keep from being the target."""
        return _names(self.index, self.weight, *listed(self.ignore), *listed(self.count))

    def named(self) -> list[Name]:
        """Every column that an option speaks of."""
        return [*self.spelled(), *self.set_aside(), *self.numbers(), *_names(self.target)]

    def skips(self, row: object) -> bool:
        return str(row) in self._skipped

    @cached_property
    def _skipped(self) -> frozenset[str]:
        return frozenset(map(str, listed(self.skip)))

    def over(self, declared: "Options") -> "Options":
        """These options, with what a source declares of its own columns wherever they leave it open."""

        def left_open(names: object) -> list[Name]:
            return [name for name in listed(names) if name is not None and find(name, self.named()) is None]

        def first_open(name: object) -> Name | None:
            return next(iter(left_open(name)), None)

        takes_target = self.target is None and find(declared.target, self.set_aside()) is None
        counts = _names(*listed(declared.count))
        return replace(
            self,
            target=declared.target if takes_target else self.target,
            index=first_open(declared.index) if self.index is None else self.index,
            weight=first_open(declared.weight) if self.weight is None else self.weight,
            ignore=[*listed(self.ignore), *left_open(declared.ignore)],
            count=self.count or (counts if left_open(counts) == counts else ()),
        )


def _several(given: object) -> tuple[Any, ...]:
    """They are read more than once, which would exhaust a generator."""
    return () if given is None or given is False else tuple(listed(given))


def _gaps(given: object) -> tuple[Any, ...]:
    """{"age": [999]} becomes "age=999", which is how a flag or a control says it."""
    if isinstance(given, Mapping):
        return tuple(f"{name}={value}" for name, values in given.items() for value in listed(values))
    return _several(given)


def _one(option: str, given: Any) -> Any:
    """A list of one name is that name. A tuple may itself name a DataFrame's column."""
    if is_scalar(given) or isinstance(given, tuple):
        return given
    several = list(given)
    if len(several) != 1:
        raise TableError(say("tables.one_column_wanted", option=option, n=len(several)))
    return several[0]


def _switch(option: str, given: object) -> bool:
    if not isinstance(given, bool | np.bool_):
        raise TableError(say("tables.true_or_false", option=option, value=repr(given)))
    return bool(given)


def _names(*given: object) -> list[Name]:
    return [header_name(name) for name in given if name is not None and name is not False]
