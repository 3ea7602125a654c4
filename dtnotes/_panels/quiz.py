"""Endless practice problems, with a diagnosis, hints and the solution."""

import time
from collections import Counter
from dataclasses import dataclass, replace

from dtnotes._api.results import steps_of
from dtnotes._api.tree import Tree, sketch_of
from dtnotes._checking.verdict import Verdict, steps_in, was_judged
from dtnotes._messages import Strong, plain, say
from dtnotes._render.pictures.canvas import Picture
from dtnotes._render.pictures.painting import tree_picture
from dtnotes._support.arguments import one_of, whole_number
from dtnotes._working.steps import Heading, Paragraph, Step
from dtnotes.practice import KINDS, Problem, problem
from dtnotes.practice._own import kinds_for, own_problem
from dtnotes.practice._problem import posing_of, question_steps

from .elements import Button, Element, Group, Menu, Note, TextBox
from .panel import Panel, Screen
from .tables import Data, given
from .view import View, view_html

# Over a slow link, the last keys that were typed can arrive this many seconds after the Enter that followed.
LATE = 0.5


@dataclass(frozen=True)
class _Attempt:
    """How far the reader has got with one problem."""

    problem: Problem
    hints: list[list[Step]]
    hints_taken: int = 0
    verdict: Verdict | None = None
    wrong: int = 0
    solved: bool = False
    revealed: bool = False


class Quiz(Panel):
    """The problem in hand, the answer as typed so far, and the score."""

    def __init__(self, data: Data = None, kind: str | None = None, seed: int = 0) -> None:
        self._data = None if data is None else given(data, "")
        self._seed = whole_number("seed", seed, 0)
        self._kinds = list(KINDS) if self._data is None else kinds_for(self._data)
        self._topic = None if kind is None else one_of("kind", kind, self._kinds)
        self._asked = Counter[str]()  # by kind
        self._first_topic = 0  # of a mixed quiz, as a position among the kinds
        self._solved = 0
        self._unaided = 0
        self._next()
        super().__init__(say("quiz.about"))

    def _choose_topic(self, position: int) -> None:
        self._topic = [None, *self._kinds][position]
        self._next()

    def _next(self) -> None:
        turn = (self._first_topic + self._asked.total()) % len(self._kinds)
        kind = self._topic or self._kinds[turn]
        seed = self._seed + self._asked[kind]
        self._asked[kind] += 1
        if self._data is None:
            made = problem(kind, seed=seed)
        else:
            made = own_problem(self._data, kind, seed)
        self._question = _question(made, self._asked.total())
        self._answer = ""
        self._last_check: tuple[float, _Attempt] | None = None  # when it was, and the attempt before it
        self._advance(_Attempt(made, list(posing_of(made).hints())))

    def _advance(self, attempt: _Attempt) -> None:
        """The feedback is written now, so that typing need not wait for it."""
        self._attempt = attempt
        self._feedback = view_html(self._feedback_view())

    def _type(self, answer: str) -> None:
        """Typing submits nothing, unless it is the rest of an answer that Enter overtook."""
        is_continued = answer.startswith(self._answer)
        self._answer = answer
        if self._last_check is None:
            return
        checked_at, before = self._last_check
        self._last_check = None
        if is_continued and time.monotonic() - checked_at < LATE:
            self._attempt = before
            self._check()
            self._last_check = None

    def _check(self) -> None:
        before = self._attempt
        verdict = before.problem.check(self._answer)
        attempt = replace(before, verdict=verdict)
        if verdict:
            attempt = self._credited(attempt)
        elif was_judged(verdict):
            attempt = replace(attempt, wrong=attempt.wrong + 1)
        # A verdict that finds no slip gives the first hint, so the button goes on from there.
        if not verdict and not attempt.hints_taken and attempt.hints[0][0] in steps_in(verdict):
            attempt = replace(attempt, hints_taken=1)
        self._advance(attempt)
        self._last_check = None if attempt.solved else (time.monotonic(), before)

    def _credited(self, attempt: _Attempt) -> _Attempt:
        """Add a right answer to the score, unless it was counted already or could have been copied."""
        if attempt.solved or attempt.revealed:
            return attempt
        self._solved += 1
        if not (attempt.wrong or attempt.hints_taken):
            self._unaided += 1
        return replace(attempt, solved=True)

    def _hint(self) -> None:
        self._last_check = None
        self._advance(replace(self._attempt, hints_taken=self._attempt.hints_taken + 1))

    def _reveal(self) -> None:
        self._last_check = None
        self._advance(replace(self._attempt, revealed=True))

    def draw(self) -> Screen:
        topics = [plain(say("quiz.mixed")), *(plain(_title(kind)) for kind in self._kinds)]
        position = [None, *self._kinds].index(self._topic)
        topic = Menu("topic", plain(say("quiz.kind")), topics, position, self._choose_topic)
        below: list[Element] = [self._answering(), self._buttons(), Note("feedback", self._feedback)]
        return Screen([Group("controls", [topic])], self._question, below)

    def _answering(self) -> Group:
        is_tree = self._attempt.problem.kind == "id3"
        example = say("quiz.features_example") if is_tree else say("quiz.number_example")
        label = plain(say("quiz.answer"))
        box = TextBox(
            "answer", label, self._answer, self._type, plain(example), is_live=True, submits="check"
        )
        return Group("answering", [box, Button("check", plain(say("quiz.check")), self._check)])

    def _buttons(self) -> Group:
        attempt = self._attempt
        no_more_hints = attempt.revealed or attempt.hints_taken >= len(attempt.hints)
        buttons: list[Element] = [
            Button("hint", plain(say("quiz.hint")), self._hint, disabled=no_more_hints),
            Button("solution", plain(say("quiz.solution")), self._reveal, disabled=attempt.revealed),
            Button("next", plain(say("quiz.next")), self._next),
        ]
        return Group("buttons", buttons)

    def _feedback_view(self) -> View:
        attempt = self._attempt
        steps = [] if attempt.verdict is None else steps_in(attempt.verdict)
        if attempt.revealed:
            answer = Paragraph(say("quiz.answer_is", answer=attempt.problem.answer))
            solution = [Heading(say("quiz.solution_heading")), answer, *steps_of(attempt.problem.solution)]
            return View([*steps[:1], *solution], _pictures(posing_of(attempt.problem).result))
        if attempt.verdict:
            steps.append(Paragraph(say("quiz.tally", solved=self._solved, unaided=self._unaided)))
        for hint in attempt.hints[: attempt.hints_taken]:
            if hint[0] not in steps:
                steps += hint
        return View(steps)


def _title(kind: str) -> object:
    return say(f"practice.{kind}_title")


def _question(asked: Problem, number: int) -> View:
    heading = Strong(say("quiz.heading", number=number, title=_title(asked.kind)))
    return View([Paragraph(heading), *question_steps(asked)], _pictures(posing_of(asked).given))


def _pictures(tree: Tree | None) -> list[Picture]:
    return [] if tree is None else [tree_picture(sketch_of(tree))]
