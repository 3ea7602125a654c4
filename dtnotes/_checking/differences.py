"""Checking a whole tree: the highest node at which a student's tree differs from ours, and why.

The nodes of the two are paired, and ours is grown again with its ties settled the student's way.
"""

import ast
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from dtnotes._api.predictor import model_of
from dtnotes._api.pruning import METHODS
from dtnotes._api.tree import Tree
from dtnotes._engine.nodes import Stop
from dtnotes._engine.settle import Candidate, score
from dtnotes._messages import Text, message_of, say
from dtnotes._model.alone import table_for
from dtnotes._model.fitted import TreeModel
from dtnotes._model.history import Request
from dtnotes._model.nested import Nested, to_nested
from dtnotes._model.numbers import figure_text
from dtnotes._model.outlines import is_outline, read_outline
from dtnotes._model.rule_lists import WrittenRule, as_paths, read_rules, tree_of
from dtnotes._model.schema import tally_of
from dtnotes._tables import TableError
from dtnotes._working.wording import makeup

from .answers import is_blank
from .key import AnswerKey
from .pairing import NodePair
from .ties import other_growths, with_their_ties
from .trees_alone import other_answer, other_pruning, their_nodes
from .verdict import Verdict, right, unanswered, unreadable, wrong

LONGEST_TEXT = 100_000
# For the search among ties: how many trees are grown again, and from how many rows in all.
MOST_GROWTHS = 100
MOST_ROWS_REGROWN = 20_000

Fault = tuple[str, object]  # the name of the mistake, and the words for it

_WHY_A_LEAF = {
    Stop.PURE: ("overgrown", "pure"),
    Stop.MAX_DEPTH: ("overgrown", "max_depth"),
    Stop.TOO_LIGHT: ("overgrown", "too_light"),
    Stop.NO_CANDIDATE: ("overgrown", "no_candidate"),
    Stop.MIN_GAIN: ("overgrown", "min_gain"),
    Stop.PRUNED: ("unpruned", "pruned"),
}

_DECREASE_NAMES = {
    "entropy": say("differences.fall_entropy"),
    "gini": say("differences.fall_gini"),
    "error": say("differences.fall_error"),
}


class _Mispruning(NamedTuple):
    """A slip in pruning, and the pruning that it amounts to."""

    mistake: str
    words: Text
    request: Request


@dataclass(frozen=True)
class _Difference:
    theirs: TreeModel
    their_node: int
    mistake: str
    words: object

    @property
    def place(self) -> Text:
        if self.their_node == 0:
            return say("differences.root")
        return say("differences.place", place=self.theirs.schema.place(self.theirs.nodes, self.their_node))

    @property
    def is_of_pruning(self) -> bool:
        return self.mistake in ("unpruned", "over_pruned", "incomplete")

    def verdict(self) -> Verdict:
        return wrong(self.mistake, self.place, self.words)


def check_tree(tree: Tree, answer: object) -> Verdict:
    """Whether `answer`, a Tree, nested dicts or an outline, could have been made as `tree` was."""
    ours = model_of(tree)
    rules = read_rules(answer) if isinstance(answer, str) else None
    if rules is None:
        return _check_structure(ours, answer)
    return _check_rules(ours, rules)


def _check_rules(ours: TreeModel, rules: list[WrittenRule]) -> Verdict:
    """Rules that give our answers are right, in any order. Others may be the paths of a tree that ties."""
    try:
        nested = tree_of(rules, table_for(ours.schema))
        theirs = their_nodes(ours, nested)
        is_partial = _leave_rows_out(ours, rules)
    except TableError as error:
        return unreadable(message_of(error), say("differences.example"))
    fault = other_answer(ours, theirs)
    is_unpruned = _is_pruning_asked(ours) and len(rules) > ours.nodes.is_leaf.sum()
    if fault is None and is_partial:
        return wrong("missing_branch", say("differences.rules_leave_rows_out"))
    if fault is None and not is_unpruned:
        return right()
    verdict = _check_structure(ours, nested)
    if verdict.correct or fault is None or as_paths(rules) is not None:
        return verdict
    return wrong(*fault)  # since we, and not they, chose the order of the tests


def _leave_rows_out(ours: TreeModel, rules: list[WrittenRule]) -> bool:
    """If so, one of two different last rules for all other rows must give a wrong answer."""
    if as_paths(rules) is not None or not all(rule.conditions for rule in rules):
        return False
    for label in list(dict.fromkeys(rule.label for rule in rules))[:2]:
        completed = tree_of([*rules, WrittenRule([], label)], table_for(ours.schema))
        if other_answer(ours, their_nodes(ours, completed)) is not None:
            return True
    return False


def _check_structure(ours: TreeModel, answer: object) -> Verdict:
    if ours.schema.from_tree:
        return _check_alone(ours, answer)
    table = ours.require_training().table
    if is_blank(answer):
        return unanswered()
    try:
        theirs = Nested.of(_as_nested(answer), table).model(ours.settings)
    except (TableError, TypeError) as error:
        reason = message_of(error)
        if isinstance(reason, Text) and reason.key == "given.no_branch":
            return wrong("missing_branch", reason)
        return unreadable(reason, say("differences.example"))
    return _compared(ours, theirs)


def _compared(ours: TreeModel, theirs: TreeModel) -> Verdict:
    """The verdict on a tree of our table. It is right if it is ours, with ties settled in any way."""
    found = _first_difference(ours, theirs)
    if found is None:
        return right()

    regrown = with_their_ties(ours, theirs)
    requests = [pruning.request for pruning in ours.history]
    can_prune_again = all(request.method.run is not None for request in requests)
    if not can_prune_again:
        if regrown is None:
            return found.verdict()
        return unreadable(say("differences.cannot_prune_again"))
    if regrown is not None:
        found = _first_difference(_pruned(regrown, requests), theirs)
        if found is None:
            return right(say("differences.tie"))

    if requests and found.is_of_pruning:
        return _verdict_on_pruning(regrown or _unpruned(ours), requests, theirs, found)
    return found.verdict()


def _check_alone(ours: TreeModel, answer: object) -> Verdict:
    """With no table, any tree that gives the same answers is right. A pruned one must have our leaves."""
    if is_blank(answer):
        return unanswered()
    try:
        theirs = their_nodes(ours, _as_nested(answer))
    except (TableError, TypeError) as error:
        return unreadable(message_of(error), say("differences.example"))
    assert theirs.label is not None
    if np.isnan(theirs.label[theirs.is_leaf]).any():
        return unreadable(say("differences.needs_labels"))
    if not ours.history:
        fault = other_answer(ours, theirs)
        return right() if fault is None else wrong(*fault)

    fault = other_pruning(ours, theirs)
    if fault is None:
        return right()
    *earlier, last = [pruning.request for pruning in ours.history]
    before = _pruned(_unpruned(ours), earlier)
    if other_pruning(_pruned(before, [_with_ties_reversed(last)]), theirs) is None:
        return right(say("differences.pruning_tie"))
    _, difference = fault
    for slip in _misprunings(last):
        if other_pruning(_pruned(before, [slip.request]), theirs) is None:
            return wrong(slip.mistake, difference, slip.words)
    return wrong(*fault)


def _misprunings(request: Request) -> list[_Mispruning]:
    """The usual slips of one pruning method, the likeliest first."""
    if request.method.name == "penalty":
        no_penalty = Request(METHODS["penalty"], alpha=Fraction(0))
        return [_Mispruning("no_penalty", say("differences.no_penalty"), no_penalty)]
    if request.method.name == "pep":
        half_error_alone = Request(METHODS["penalty"], alpha=Fraction(1, 2))
        return [
            _Mispruning("no_standard_error", say("differences.no_standard_error"), half_error_alone),
            _Mispruning("other_pruning", say("differences.by_pessimistic"), Request(METHODS["pessimistic"])),
        ]
    if request.method.name == "pessimistic":
        limit = "binomial" if request.limit == "normal" else "normal"
        return [
            _Mispruning("other_limit", say(f"differences.by_{limit}"), replace(request, limit=limit)),
            _Mispruning("other_pruning", say("differences.by_pep"), Request(METHODS["pep"])),
        ]
    return []


def _with_ties_reversed(request: Request) -> Request:
    """The same pruning, but deciding the other way where a subtree is exactly as good as a leaf."""
    return replace(request, strict=not request.strict)


def _verdict_on_pruning(
    grown: TreeModel, requests: list[Request], theirs: TreeModel, found: _Difference
) -> Verdict:
    """Their tree is cut back otherwise than ours. A tie may explain that, or else a slip."""
    *earlier, last = requests
    other_way = [*earlier, _with_ties_reversed(last)]
    if _first_difference(_pruned(grown, other_way), theirs) is None:
        return right(say("differences.pruning_tie"))

    rows = grown.require_training().table.size
    search = _TieSearch(theirs, tries=min(MOST_GROWTHS, MOST_ROWS_REGROWN // rows))
    if search.explains(grown, requests) or search.explains(grown, other_way):
        return right(say("differences.tie"))

    caveat = say("differences.many_ties") if search.gave_up else None
    for slip in _misprunings(last):
        if _first_difference(_pruned(grown, [*earlier, slip.request]), theirs) is None:
            return wrong(slip.mistake, found.place, found.words, slip.words, caveat)
    return wrong(found.mistake, found.place, found.words, caveat)


@dataclass
class _TieSearch:
    """Looks for a way to settle the ties that their pruning has hidden, in so many `tries` at most."""

    theirs: TreeModel
    tries: int
    gave_up: bool = False

    def explains(self, grown: TreeModel, requests: list[Request]) -> bool:
        """Whether one way prunes to their tree. The differences are removed one by one, from the top."""
        found = _first_difference(_pruned(grown, requests), self.theirs)
        if found is None:
            return True
        for other in other_growths(grown, self.theirs, found.their_node):
            if not self.tries:
                self.gave_up = True
                return False
            self.tries -= 1
            left = _first_difference(_pruned(other, requests), self.theirs)
            is_lower = left is None or left.their_node > found.their_node
            if is_lower and self.explains(other, requests):
                return True
        return False


def _unpruned(model: TreeModel) -> TreeModel:
    return replace(model, history=(), records=())


def _pruned(model: TreeModel, requests: Iterable[Request]) -> TreeModel:
    for request in requests:
        assert request.method.run is not None
        model = model.after(request.method.run(model, request))
    return model


def _as_nested(answer: object) -> object:
    """A Tree, an outline or the text of nested dicts, as nested dicts. Anything else is left as it is."""
    if isinstance(answer, Tree):
        model = model_of(answer)
        return to_nested(model.schema, model.nodes)
    if not isinstance(answer, str):
        return answer
    if answer.lstrip().startswith("{") and len(answer) <= LONGEST_TEXT:
        return _as_dict(answer)
    if is_outline(answer):
        return read_outline(answer, needs_counts=False)
    return answer


def _as_dict(text: str) -> object:
    """The dict that some text spells, or else the text. It is parsed, and never executed."""
    try:
        literal = ast.literal_eval(text.strip())
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return text
    return literal if isinstance(literal, Mapping) else text


def _first_difference(ours: TreeModel, theirs: TreeModel) -> _Difference | None:
    """The highest, going level by level."""
    # Pairs of our node and theirs. We have none for a branch of theirs that no row takes.
    waiting: list[tuple[int | None, int]] = [(0, 0)]
    for node, their_node in waiting:
        if node is None:
            fault = _in_empty_branch(theirs, their_node)
        else:
            pair = NodePair(ours, ours.nodes, node, theirs, their_node)
            their_children = pair.branches()
            if their_children:
                our_children = {their: our for our, their in their_children.items()}
                waiting += [(our_children.get(child), child) for child in theirs.nodes.children(their_node)]
                continue
            fault = _fault_at(pair)
        if fault is not None:
            mistake, words = fault
            return _Difference(theirs, their_node, mistake, words)
    return None


def _in_empty_branch(theirs: TreeModel, node: int) -> Fault | None:
    """A branch that no row takes may be left out. If it is there, it answers as its parent would."""
    if not theirs.nodes.is_leaf[node]:
        return "overgrown", say("differences.empty")
    if theirs.schema.classes and theirs.nodes.overruled[node]:
        return "wrong_leaf", say("differences.empty")
    return None


def _fault_at(pair: NodePair) -> Fault | None:
    """What is wrong with their node, given that it does not divide the rows as ours does."""
    if pair.both_split:
        return _other_test(pair)
    if not pair.theirs.nodes.is_leaf[pair.their_node]:
        return _test_for_leaf(pair)
    if not pair.nodes.is_leaf[pair.node]:
        return _leaf_for_test(pair)
    return _other_leaf(pair)


def _makeup_at(pair: NodePair) -> object:
    return makeup(tally_of(pair.nodes, pair.node), pair.ours.schema.classes)


def _test_for_leaf(pair: NodePair) -> Fault:
    """They go on where we stop."""
    stop = Stop(pair.nodes.stop[pair.node])
    mistake, reason = _WHY_A_LEAF.get(stop, ("overgrown", "given"))
    why = say(f"differences.why_{reason}", makeup=_makeup_at(pair))
    feature = pair.ours.schema.name(pair.theirs.nodes.questions.feature[pair.their_node])
    return mistake, say("differences.overgrown", feature=feature, why=why)


def _leaf_for_test(pair: NodePair) -> Fault:
    """They stop where we go on."""
    feature = pair.ours.schema.name(pair.nodes.questions.feature[pair.node])
    if _is_pruning_asked(pair.ours):
        return "over_pruned", say("differences.over_pruned", makeup=_makeup_at(pair), feature=feature)
    return "incomplete", say("differences.incomplete", makeup=_makeup_at(pair), feature=feature)


def _is_pruning_asked(ours: TreeModel) -> bool:
    """Whether the question prunes the tree, beyond what its learner does by itself."""
    return any(not pruning.by_learner for pruning in ours.history)


def _other_leaf(pair: NodePair) -> Fault | None:
    """Both have a leaf. Theirs is right with our mean, or with any class that ties for the most rows."""
    ours = pair.nodes
    theirs = pair.theirs.nodes
    if ours.mean is not None and theirs.mean is not None:
        their_mean = theirs.mean.item(pair.their_node)
        if AnswerKey(ours.mean.item(pair.node), list).judge(their_mean):
            return None
        return "wrong_leaf", say("differences.wrong_mean", label=f"{their_mean:.12g}")

    if ours.majority[pair.node] == theirs.majority[pair.their_node]:
        return None
    is_tie = not (ours.overruled[pair.node] or theirs.overruled[pair.their_node])
    if is_tie:
        return None
    their_label = pair.ours.schema.prediction(theirs, pair.their_node)
    our_label = pair.ours.schema.prediction(ours, pair.node)
    words = say("differences.wrong_leaf", makeup=_makeup_at(pair), label=their_label, right=our_label)
    return "wrong_leaf", words


def _other_test(pair: NodePair) -> Fault:
    """Why their test is not ours."""
    feature = pair.their_split.split.feature
    is_our_feature = feature == pair.our_split.split.feature
    is_cut = pair.ours.schema.features[feature].kind == "numeric"
    if is_our_feature:
        mistake = "wrong_threshold" if is_cut else "wrong_split"
    else:
        mistake = "wrong_root" if pair.their_node == 0 else "wrong_node"

    names = _names(pair)
    if not pair.has_a_choice:
        if is_our_feature:
            return mistake, say("differences.other_branches", **names)
        return mistake, say("differences.other_test", **names)
    if pair.their_split.width < 2:
        return mistake, say("differences.constant", **names)
    if not pair.has_our_shape:
        shape = "cut" if is_cut else pair.ours.settings.shape
        return "wrong_split", say(f"differences.shape_{shape}", **names)
    slip, words = _why_it_loses(pair)
    return slip or mistake, words


def _names(pair: NodePair) -> dict[str, object]:
    """Their feature and ours, as the messages call them."""
    schema = pair.ours.schema
    return {
        "feature": schema.name(pair.their_split.split.feature),
        "best": schema.name(pair.our_split.split.feature),
    }


def _why_it_loses(pair: NodePair) -> tuple[str | None, Text]:
    """The most telling reason against a test of the right shape, with the slip's name if it has one."""
    theirs = pair.their_split
    ours = pair.our_split
    examination = pair.examination
    feature = theirs.split.feature
    is_our_feature = feature == ours.split.feature

    if is_our_feature and theirs.gain < ours.gain:
        return None, say("differences.worse_split", **_decreases(pair))
    if examination.decision is None:
        return None, say("differences.by_j48", **_names(pair))
    if is_our_feature or not examination.searches[feature].best:
        return None, say("differences.no_candidate", **_names(pair))

    rivals = [search.best[0] for search in examination.searches if search.best]
    if pair.ours.settings.uses_ratio:
        return _why_it_loses_by_ratio(pair, rivals, examination.decision.eligible)
    if theirs.gain >= ours.gain:
        return None, say("differences.no_candidate", **_names(pair))
    if len(rivals) > 2 and all(theirs.gain <= rival.gain for rival in rivals):
        return "lowest_gain", say("differences.lowest", **_decreases(pair))
    is_by_entropy = pair.ours.settings.criterion.name == "entropy"
    if is_by_entropy and all(theirs.ratio >= rival.ratio for rival in rivals):
        return "gain_ratio", say("differences.by_ratio", **_decreases(pair))
    return None, say("differences.worse", **_decreases(pair))


def _why_it_loses_by_ratio(
    pair: NodePair, rivals: Iterable[Candidate], eligible: Iterable[Candidate]
) -> tuple[str | None, Text]:
    """`rivals` are each feature's best test, and `eligible` those with gain enough to be chosen."""
    theirs = pair.their_split
    ours = pair.our_split
    if not any(candidate.split.feature == theirs.split.feature for candidate in eligible):
        return "below_mean_gain", say("differences.below_mean", **_names(pair))
    if pair.ours.settings.selection.least_information or theirs.ratio >= ours.ratio:
        return None, say("differences.other_test", **_names(pair))

    ratios = {"score": say("differences.ratio"), **_told_apart(theirs.ratio, ours.ratio), **_names(pair)}
    if all(theirs.gain >= rival.gain for rival in rivals):
        return "information_gain", say("differences.by_gain", **ratios)
    return None, say("differences.worse", **ratios)


def _decreases(pair: NodePair) -> dict[str, object]:
    """What a message needs to set the decrease in impurity of their test beside that of ours."""
    settings = pair.ours.settings
    if settings.uses_ratio:
        figures = _told_apart(pair.their_split.gain, pair.our_split.gain)
    else:
        figures = _told_apart(score(pair.their_split, settings), score(pair.our_split, settings))
    name = _DECREASE_NAMES.get(settings.criterion.name, say("differences.fall_other"))
    return {"score": name, **figures, **_names(pair)}


def _told_apart(theirs: Any, ours: Any) -> dict[str, str]:
    """Two scores to three decimals, or to as many more as it takes to show that they differ."""
    enough = (each for each in range(3, 12) if figure_text(theirs, each) != figure_text(ours, each))
    decimals = next(enough, 3)
    return {"theirs": figure_text(theirs, decimals), "ours": figure_text(ours, decimals)}
