"""A question about how the table is meant, with a button for each reading."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

from dtnotes._messages import Joined, plain, say
from dtnotes._panels.elements import Button, Element, Group, Note
from dtnotes._render.html import HtmlWriter, escape
from dtnotes._solution.choices import in_words
from dtnotes._tables.errors import Choice
from dtnotes._tables.read.grid import CORNER


class Readings:
    """The readings of an ambiguous table.

    Parameters
    ----------
    choices
        Those of a TableError, the likeliest first.
    in_force
        The options of `load` that are set already. Each choice may repeat them.
    take
        Called with the choice that is pressed, and the words on its button.
    """

    def __init__(
        self, choices: Sequence[Choice], in_force: Choice, take: Callable[[Choice, str], None]
    ) -> None:
        self._choices = choices
        self._in_force = in_force
        self._take = take
        self._heading = None
        joinings = _joinings_among(choices)
        if joinings and "names" not in in_force:
            self._heading = _HeadingWords(joinings, self._press)

    def _label(self, choice: Choice) -> str:
        """It leaves out what all the choices share or, of a single one, what is set already."""
        among = self._choices if len(self._choices) > 1 else [choice, self._in_force]
        return plain(in_words(choice, among))

    def _press(self, choice: Choice) -> None:
        self._take(choice, self._label(choice))

    def elements(self) -> list[Element]:
        elements: list[Element] = []
        for number, choice in enumerate(self._choices):
            elements.append(Button(f"choice-{number}", self._label(choice), partial(self._press, choice)))
        if self._heading is not None:
            elements += self._heading.elements()
        return elements


@dataclass(frozen=True)
class _Joining:
    """A choice, with those of its names that are made of the heading's own words."""

    choice: Choice
    headings: list[str]

    @property
    def words(self) -> list[str]:
        return " ".join(self.headings).split()


def _joinings_among(choices: Sequence[Choice]) -> list[_Joining]:
    """The likeliest choices that join the same words in different ways, if there are any."""
    if not all("names" in choice for choice in choices):
        return []
    names = [[str(name) for name in choice["names"]] for choice in choices]
    # The corner's name is made up for row labels that have none, unless a choice shows it among other words.
    is_corner_written = any(CORNER in name.split() and name != CORNER for each in names for name in each)
    joinings = []
    for choice, headings in zip(choices, names, strict=True):
        if choice.get("index") == CORNER and not is_corner_written:
            headings = headings[1:]
        joinings.append(_Joining(choice, headings))
    for joining in joinings:
        alike = [each for each in joinings if each.words == joining.words]
        if len(alike) > 1:
            return alike
    return []


class _HeadingWords:
    """A heading's words, which the student joins or parts. It starts as the first joining has them."""

    def __init__(self, joinings: Sequence[_Joining], take: Callable[[Choice], None]) -> None:
        first = joinings[0]
        self._take = take
        self._words = first.words
        self._columns = len(first.choice["names"])
        # The positions of the words that begin a name, apart from the first.
        self._starts = set(accumulate(len(name.split()) for name in first.headings[:-1]))
        # For each number of names that fits the table, a choice that has the other options to go with it.
        self._fitting = {len(each.headings): each.choice for each in reversed(joinings)}

    def _names(self) -> list[str]:
        names = [self._words[0]]
        for position, word in enumerate(self._words[1:], 1):
            if position in self._starts:
                names.append(word)
            else:
                names[-1] += f" {word}"
        return names

    def _toggle(self, position: int) -> None:
        self._starts ^= {position}

    def _use(self) -> None:
        names = self._names()
        choice = {name: value for name, value in self._fitting[len(names)].items() if name != "index"}
        if len(names) < self._columns:
            names = [CORNER, *names]
        if names[0] == CORNER:
            choice["index"] = CORNER
        self._take({**choice, "names": names})

    def elements(self) -> list[Element]:
        words: list[Element] = []
        for position, word in enumerate(self._words):
            if position > 0:
                words.append(self._gap(position))
            words.append(Note(f"word-{position}", f"<strong>{escape(word)}</strong>"))

        names = self._names()
        is_complete = len(names) in self._fitting
        if is_complete:
            state = say("solver.names_fit", names=Joined(names, " | "))
        else:
            state = say("solver.names_do_not_fit", n=len(names), columns=self._columns)
        inline = HtmlWriter().inline
        return [
            Note("how-to-join", f"<p>{inline(say('solver.how_to_join'))}</p>"),
            Group("words", words, "words"),
            Note("joined", f'<p role="status">{inline(state)}</p>'),
            Button("use-names", plain(say("solver.use_names")), self._use, disabled=not is_complete),
        ]

    def _gap(self, position: int) -> Button:
        """The button before the word at this position."""
        first, second = self._words[position - 1 : position + 1]
        if position in self._starts:
            sign = "|"
            hint = say("solver.join_words", first=first, second=second)
        else:
            sign = "+"
            hint = say("solver.part_words", first=first, second=second)
        return Button(f"gap-{position}", sign, partial(self._toggle, position), hint=plain(hint))
