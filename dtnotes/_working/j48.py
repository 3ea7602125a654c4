"""Where J48 departs from the textbook: in its choice at a node, and in its passes after growing."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from dtnotes._engine import j48
from dtnotes._engine.arrays import Bools
from dtnotes._engine.criteria import ENTROPY
from dtnotes._engine.grow import threshold_of
from dtnotes._engine.j48 import Review
from dtnotes._engine.nodes import LEAF, Stop
from dtnotes._engine.settings import Settings
from dtnotes._exact import Exact, decimal_text, log2
from dtnotes._messages import Strong, Text, say
from dtnotes._model import formulas
from dtnotes._model.history import Account, Pruning
from dtnotes._model.numbers import count_text, digits_for, figure_text
from dtnotes._model.partition import Partition
from dtnotes._model.schema import Schema

from .comparison import Comparison
from .expressions import Figure, Log2, Minus, Named, Over
from .lines import added, amount, equation, estimate, line
from .pruning import MOST_NODES, heading, sizes
from .steps import Bullets, Equation, Grid, Heading, Paragraph, Step
from .wording import and_more, sentences


class J48Comparison(Comparison):
    cuts_message = "weka.cuts"
    too_small_message = "weka.too_small"

    @staticmethod
    def too_light(settings: Settings) -> Text:
        return say("weka.too_light", least=2 * settings.min_leaf)

    @property
    def _choice(self) -> j48.Choice:
        """The engine's choice. Its arrays are features × nodes, and this node is the only one."""
        assert self.examination.j48_choice is not None
        return self.examination.j48_choice

    def _cuts(self, partition: Partition) -> int:
        assert partition.symbols.feature is not None
        return int(self.examination.searches[partition.symbols.feature].options.tried[0])

    def gain(self, partition: Partition) -> Exact:
        """The gain, less the bits that it takes to name one of the feature's cuts."""
        return super().gain(partition) - log2(self._cuts(partition)) / partition.weight

    @cached_property
    def eligible(self) -> set[int]:
        return {feature for feature in self.partitions if self._choice.eligible[feature, 0]}

    @cached_property
    def best(self) -> list[int]:
        if not self.partitions or self._choice.stop[0] != Stop.NOT:
            return []
        winner = int(self._choice.winner[0])
        ratio = self._choice.ratio[:, 0]
        is_as_good = abs(ratio - ratio[winner]) <= j48.TOLERANCE
        tied = np.flatnonzero(self._choice.eligible[:, 0] & is_as_good)
        return [winner, *(feature for feature in tied.tolist() if feature != winner)]

    def _charged(self, partition: Partition, symbol: str, reused_digits: int) -> Equation:
        """The equation that takes the charge for the cuts off the gain."""
        gain = formulas.decrease(ENTROPY, partition)
        value = self.gain(partition)
        digits = digits_for(value)
        charge = Over(Log2(Figure.of(self._cuts(partition))), amount(partition.weight))
        named = added([Named.of(partition.symbol("decrease", ENTROPY), gain), Minus(charge)])
        numbers = estimate(
            lambda write: added([write(gain), Minus(write(gain - value))]),
            value,
            digits,
            reused_digits=reused_digits,
            inputs=[gain],
        )
        return equation(symbol, [line(named), numbers], value, digits, reused_digits=reused_digits)

    def ratio_steps(self, partition: Partition, full: bool) -> tuple[list[Step], int]:
        cuts = self._cuts(partition)
        if cuts <= 1:
            return super().ratio_steps(partition, full)
        symbol = partition.symbol("decrease", ENTROPY).replace("(", "'(", 1)  # g'(D, A)
        value = self.gain(partition)
        ending: list[Step]
        if value > 0:
            information, ratio = self.ratio_equations(partition, full, (symbol, value))
            ending = [information, ratio]
            charged = self._charged(partition, symbol, ratio.input_digits)
        else:
            ending = [Paragraph(say("weka.charged_away"))]
            charged = self._charged(partition, symbol, 0)
        return [Paragraph(say("weka.charge", n=cuts)), charged, *ending], charged.input_digits

    @property
    def merit_text(self) -> Text:
        return say("criteria.mean_gain_merit")

    def verdict(self) -> Iterator[Step]:
        notes = list(self._departures())
        if notes:
            yield Bullets(notes)
        yield from super().verdict()

    def _departures(self) -> Iterator[Text]:
        """Those of J48's own rules that have a bearing at this node."""
        choice = self._choice
        is_valid = choice.valid[:, 0]
        mean = float(choice.mean[0])

        def names(chosen: Bools) -> list[object]:
            return [self.name(feature) for feature in np.flatnonzero(chosen).tolist()]

        many_valued = names(is_valid & j48.many_valued(self.training.matrix))
        if many_valued:
            yield say("weka.many_values", features=many_valued)
        if is_valid.sum() > 1:
            yield say("weka.mean_gain", mean=figure_text(mean, self.gain_digits))
        eligible_below_mean = names(choice.eligible[:, 0] & (choice.gain[:, 0] < mean - j48.TOLERANCE))
        if eligible_below_mean:
            yield say("weka.slack", features=eligible_below_mean)
        if self.best:
            yield from self._departures_in_split(self.best[0])

    def _departures_in_split(self, winner: int) -> Iterator[Text]:
        """J48 keeps a branch for a value with no rows, and moves a threshold down to a value of the table."""
        matrix = self.training.matrix
        candidate = self.examination.searches[winner].best[0]
        middle = candidate.split.midpoint(matrix)
        if middle is None:
            if len(candidate.branches) < matrix.features[winner].size:
                yield say("weka.empty_branches")
            return
        threshold = threshold_of(matrix, self.training.settings, candidate.split)
        if threshold is not None and threshold != middle:
            yield say("weka.threshold", middle=decimal_text(middle), threshold=decimal_text(threshold))

    def shortfall(self) -> Text:
        return say("weka.no_gain")


def collapse_steps(schema: Schema, pruning: Pruning, full: bool) -> Iterator[Step]:
    assert pruning.verdicts is not None
    undone = [node for node in pruning.origin.tolist() if pruning.verdicts.pruned[node]]
    yield Heading(say("weka.collapse_heading"))
    yield sentences(say("weka.collapse"), None if undone else say("weka.no_collapse"))
    shown = undone if full else undone[:MOST_NODES]
    if shown:
        yield Bullets([collapsed(schema, pruning, node) for node in shown])
    yield from and_more("pruning.more_nodes", len(undone) - len(shown))


def collapsed(schema: Schema, pruning: Pruning, node: int) -> object:
    assert pruning.verdicts is not None
    errors = count_text(float(pruning.verdicts.as_leaf[node]))
    return say("weka.collapsed", node=heading(schema, pruning.before, node), errors=errors)


def raising_steps(schema: Schema, pruning: Pruning, full: bool) -> Iterator[Step]:
    yield Heading(say("weka.pruning_heading"))
    yield sentences(
        say("weka.estimate", confidence=pruning.request.confidence),
        say("weka.no_margin") if pruning.request.confidence > 0.5 else None,
    )
    yield Paragraph(say("weka.three_ways"))
    shown = pruning.reviews if full else pruning.reviews[-MOST_NODES:]
    yield from and_more("pruning.more_nodes", len(pruning.reviews) - len(shown))
    if shown:
        yield review_grid(schema, pruning, shown)
    raised = any(review.action == "raise" for review in shown)
    yield sentences(say("weka.raised") if raised else None, sizes(pruning))


def review_grid(schema: Schema, pruning: Pruning, reviews: Sequence[Review]) -> Grid:
    """For each node, its expected errors as it is, as a leaf and as its largest branch."""
    rows = []
    for review in reviews:
        raised = None
        if review.child != LEAF:
            raised = schema.name(pruning.before.questions.feature[review.child])
        cells: list[object] = [
            heading(schema, pruning.before, review.node),
            say(f"weka.do_{review.action}", feature=raised),
            count_text(float(review.weight)),
            count_text(float(review.errors)),
        ]
        estimates = {"keep": review.as_subtree, "leaf": review.as_leaf, "raise": review.as_branch}
        for action, errors in estimates.items():
            text = figure_text(errors, 2)
            cells.append(Strong(text) if action == review.action else text)
        rows.append(cells)
    names = ["node", "decision", "weight", "errors", "subtree", "leaf", "branch"]
    return Grid([say(f"weka.{name}_column") for name in names], rows, labels=2)


def _collapse_of_node(schema: Schema, pruning: Pruning, node: int) -> Iterator[Step]:
    if pruning.verdicts is not None and pruning.verdicts.pruned[node]:
        yield sentences(say("weka.collapse"), collapsed(schema, pruning, node))


def _reviews_of_node(schema: Schema, pruning: Pruning, node: int) -> Iterator[Step]:
    yield Paragraph(say("weka.three_ways"))
    yield review_grid(schema, pruning, [review for review in pruning.reviews if review.node == node])


COLLAPSE = Account(collapse_steps, _collapse_of_node)
RAISING = Account(raising_steps, _reviews_of_node)
