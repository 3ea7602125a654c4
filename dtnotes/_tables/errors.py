"""What is raised, and what is warned."""

from collections.abc import Sequence


class TableError(ValueError):
    """A table cannot be read, or does not hold what was asked for. The message says where, and the fix.

    >>> import dtnotes as dt
    >>> try:
    ...     dt.load("loan").counts("agee")
    ... except dt.TableError as error:
    ...     print(error)
    There is no column "agee". Did you mean "age"?
    """

    def __init__(self, message: object) -> None:
        super().__init__(str(message))


class TableWarning(UserWarning):
    """A table was read, but perhaps not as its author meant. The same words are in its `notes`."""


def a_few(things: Sequence[object], most: int = 8) -> list[object]:
    """The start of a list, so that a message stays short."""
    return [*things[:most], "…"] if len(things) > most else list(things)


def excerpt(text: object, most: int = 60) -> str:
    """The start of a cell or line, for the same reason."""
    whole = str(text)
    return whole if len(whole) <= most else whole[:most] + "…"
