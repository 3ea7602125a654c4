"""The problem of growing a whole ID3 tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from dtnotes._api.dataset import Dataset, table_of
from dtnotes._api.learners import id3
from dtnotes._api.measures import entropy, gain_ratio, information_gain
from dtnotes._api.results import measurement_of, steps_of
from dtnotes._api.tree import Tree
from dtnotes._checking.answers import is_blank
from dtnotes._checking.check import check
from dtnotes._checking.features import features_named
from dtnotes._checking.formula import UnreadableError
from dtnotes._checking.hints import line_at
from dtnotes._checking.verdict import Verdict, right, unanswered, unreadable, wrong
from dtnotes._messages import Strong, plain, say
from dtnotes._support.seeds import Dice
from dtnotes._tables import Name
from dtnotes._working.steps import Bullets, Grid, Paragraph, Step
from dtnotes._working.wording import makeup

from . import _fairness
from ._problem import Posing, Problem, WordKey
from ._stories import Story


def _tested(tree: Tree) -> list[str]:
    return [node["feature"] for node in tree.to_dict()["nodes"] if "feature" in node]


@dataclass(frozen=True)
class _Test:
    """A node that is split: the values that lead to it, its rows, and the feature that wins there."""

    path: dict[object, object]
    rows: Dataset
    feature: str

    @property
    def place(self) -> object:
        return [f"{name} = {value}" for name, value in self.path.items()] or say("tree.root")


def _tests(data: Dataset, tree: Tree) -> list[_Test]:
    """Level by level, from the root."""
    nodes = tree.to_dict()["nodes"]
    tests = []
    waiting: list[tuple[dict[str, Any], dict[object, object]]] = [(nodes[0], {})]
    for node, path in waiting:
        tests.append(_Test(path, data.where(path) if path else data, node["feature"]))
        for branch in node["branches"]:
            child = nodes[branch["node"]]
            if "feature" in child:
                waiting.append((child, path | {node["feature"]: branch["values"][0]}))
    return tests


def id3_problem(dice: Dice, story: Story) -> Problem:
    drawn = _fairness.for_id3(dice)
    data = story.table(drawn.rows, drawn.features)
    return pose_id3(data, story.about(len(data)), dice.below(10**9))


def pose_id3(data: Dataset, story: object, choices_seed: int) -> Problem:
    tree = id3(data)
    task = say("practice.id3", target=data.target)
    key = WordKey(partial(_check_features, data, tree), partial(_choices, data, tree, choices_seed))
    hints = partial(_growing_hints, data, tree)
    summary = partial(_gains_by_node, data, tree)
    posing = Posing(story, task, key, hints, form=None, result=tree, summary=summary)
    return Problem("id3", data, tree.explain(), plain(_tested(tree)), posing)


def _choices(data: Dataset, tree: Tree, seed: int) -> list[str]:
    """For each feature as the root, a list of two features and one of three. So no choice stands out."""
    dice = Dice("choices", seed)
    tested = _tested(tree)
    choices = []
    for root in map(str, data.features):
        others = dice.shuffled(str(name) for name in data.features if name != root)
        listed = [root, *others]
        if root == tested[0]:  # one of its two lists is then the right answer
            listed = list(dict.fromkeys([*tested, *others]))
        choices += [plain(listed[:2]), plain(listed[:3])]
    return list(dict.fromkeys(choices))


def _gains_by_node(data: Dataset, tree: Tree) -> Iterator[Step]:
    """One table of every feature's gain at each node that is split, with the winners in bold."""
    lines = []
    for test in _tests(data, tree):
        gains = [_gain_cell(test, name) for name in data.features]
        lines.append([test.place, len(test.rows), *gains])
    yield Paragraph(say("practice.id3_summary"))
    yield Grid([say("practice.node"), say("practice.row_count"), *data.features], lines)


def _gain_cell(test: _Test, feature: Name) -> object:
    if feature in test.path:
        return ""
    gain = format(information_gain(test.rows, feature), ".3f")
    return Strong(gain) if feature == test.feature else gain


def _check_features(data: Dataset, tree: Tree, answer: object) -> Verdict:
    if is_blank(answer):
        return unanswered()
    if isinstance(answer, dict) or (isinstance(answer, str) and answer.lstrip().startswith("{")):
        return check(tree, answer)
    tested = _tested(tree)
    if isinstance(answer, str) and answer.strip() == plain(tested):  # whatever words the names are made of
        return right()
    try:
        named = _tested(answer) if isinstance(answer, Tree) else features_named(answer, table_of(data))
    except UnreadableError as error:
        return unreadable(error.reason, error.advice)
    if not named:
        return unreadable(say("practice.name_features"))
    if named[0] != tested[0]:
        return _wrong_root(data, named[0])
    if set(named) != set(tested):
        return _wrong_below(_tests(data, tree), named)
    if isinstance(answer, Tree) and sorted(str(answer).splitlines()) != sorted(str(tree).splitlines()):
        return wrong("wrong_node", say("practice.other_tree"))
    return right()


def _wrong_root(data: Dataset, root: str) -> Verdict:
    gain = information_gain(data, root)
    working = [Paragraph(say("practice.gain_at_root", feature=root)), *steps_of(gain)]
    if all(gain <= information_gain(data, name) for name in data.features):
        return wrong("lowest_gain", say("practice.lowest_gain", feature=root), then=working)
    if all(gain_ratio(data, root) >= gain_ratio(data, name) for name in data.features):
        return wrong("gain_ratio", say("practice.root_by_ratio", feature=root), then=working)
    return wrong("wrong_root", say("practice.wrong_root", feature=root), then=working)


def _wrong_below(tests: list[_Test], named: list[str]) -> Verdict:
    """The verdict where the root is right, with the arithmetic of the highest test that was not named."""
    tested = [test.feature for test in tests]
    extra = [name for name in named if name not in tested]
    missed = [test for test in tests if test.feature not in named]
    if not extra:
        mixed = missed[0]
        working = [Paragraph(say("practice.still_mixed", place=mixed.place)), *steps_of(entropy(mixed.rows))]
        return wrong("incomplete", say("practice.incomplete"), then=working)
    words = say("practice.wrong_node", feature=extra[0])
    if not missed:
        return wrong("wrong_node", words, say("practice.already_pure"))
    gain = information_gain(missed[0].rows, extra[0])
    working = [
        Paragraph(say("practice.gain_below", feature=extra[0], place=missed[0].place)),
        *steps_of(gain),
    ]
    return wrong("wrong_node", words, then=working)


def _growing_hints(data: Dataset, tree: Tree) -> Iterator[list[Step]]:
    gains = {name: information_gain(data, name) for name in data.features}
    counts = [step for gain in gains.values() for step in line_at(measurement_of(gain), "counts")]
    yield [Paragraph(say("practice.id3_start")), *counts]
    scores = [[name, format(gain, ".3f")] for name, gain in gains.items()]
    yield [Paragraph(say("practice.id3_gains")), Grid(["", say("working.information_gain")], scores)]
    root = _tested(tree)[0]
    partition = measurement_of(gains[root]).partition
    branches = [
        say("practice.id3_branch", feature=root, value=value, makeup=makeup(part, partition.classes))
        for value, part in zip(partition.names, partition.parts, strict=True)
    ]
    yield [Paragraph(say("practice.id3_below", feature=root)), Bullets(branches)]
