"""The features compared at one node: each candidate's working, a table of them all, and the choice."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dtnotes._engine.examine import Examination, FeatureSearch
from dtnotes._engine.settings import Settings
from dtnotes._engine.settle import Candidate, score
from dtnotes._exact import Exact
from dtnotes._messages import Joined, Math, Strong, Text, a_few, say
from dtnotes._model import formulas
from dtnotes._model.numbers import digits_for, figure_text, score_text, setting_text
from dtnotes._model.partition import Partition, Symbols
from dtnotes._model.training import Training

from . import equations
from .calculation import count_grid
from .options import option_steps, split_text
from .steps import Equation, Grid, Heading, Paragraph, Step
from .wording import and_more, sentences

WORKED_IN_FULL = 10  # candidates; with more than this, only the best few are worked
BEST_FEW = 3
MOST_LISTED = 30

Scores = Mapping[str, Exact]  # one split's, by the name of their column among the messages


@dataclass(frozen=True, eq=False)
class Comparison:
    """`present` is the split that the node has. In a given tree, it need not be the best."""

    training: Training
    examination: Examination
    symbols: Symbols
    present: Candidate | None = None

    cuts_message = "choice.cuts"
    too_small_message = "choice.too_small"

    @staticmethod
    def too_light(settings: Settings) -> Text:
        """Why a node with too few rows is not searched at all."""
        return say("tree.too_light")

    def _partition(self, candidate: Candidate) -> Partition:
        symbols = replace(self.symbols, feature=candidate.split.feature)
        return self.training.partition(self.examination.sample, candidate, symbols)

    def name(self, feature: int) -> object:
        return self.training.schema.name(feature)

    @cached_property
    def partitions(self) -> dict[int, Partition]:
        """The best split of each feature that has one."""
        return {
            found.feature: self._partition(found.best[0]) for found in self.examination.searches if found.best
        }

    @cached_property
    def _other(self) -> Partition | None:
        """The present split, unless it is the one that stands for its feature."""
        if (present := self.present) is None or present.width < 2:
            return None
        for best in self.examination.searches[present.split.feature].best[:1]:
            pairs = np.unique(present.branch * (best.width + 1) + best.branch)
            if len(pairs) == len(np.unique(present.branch)) == len(np.unique(best.branch)):
                return None
        return self._partition(present)

    def gain(self, partition: Partition) -> Exact:
        return formulas.decrease(self.training.settings.criterion, partition)

    @cached_property
    def columns(self) -> list[str]:
        """The names of the scores that are listed. Most rules rank the splits by the last."""
        settings, criterion = self.training.settings, self.training.settings.criterion
        if settings.uses_ratio:
            return ["gain", "split_information", "gain_ratio"]
        # What is left ranks the splits only if they all start from the same rows.
        has_gaps = any(each.missing for each in [*self.partitions.values(), self._other] if each)
        with_fall = criterion.by_decrease or settings.min_gain or has_gaps
        return [criterion.remaining_name, *([criterion.decrease_name] if with_fall else [])]

    def _scores(self, partition: Partition) -> Scores:
        criterion, gain = self.training.settings.criterion, self.gain(partition)
        if self.training.settings.uses_ratio:
            information = formulas.split_information(criterion, partition)
            values = [gain, information, gain / information]
        else:
            values = [formulas.remaining(criterion, partition), gain]
        return dict(zip(self.columns, values, strict=False))

    @cached_property
    def scores(self) -> dict[int, Scores]:
        return {feature: self._scores(partition) for feature, partition in self.partitions.items()}

    @cached_property
    def _digits(self) -> dict[str, int]:
        """For each column, enough decimals to tell its scores apart, and from what they are held against."""
        settings, decision = self.training.settings, self.examination.decision
        bounds = [
            Exact.of(settings.min_gain),
            *([decision.mean_gain] if decision and decision.mean_gain else []),
        ]
        rows = [*self.scores.values(), *([self._scores(self._other)] if self._other else [])]
        return {
            name: digits_for(
                *(row[name] for row in rows),
                *(bounds if name in (settings.criterion.decrease_name, "gain_ratio") else []),
                tolerance=self.examination.tolerance,
            )
            for name in self.columns
        }

    @property
    def gain_digits(self) -> int:
        return self._digits[self.training.settings.criterion.decrease_name]

    @cached_property
    def eligible(self) -> set[int]:
        decision = self.examination.decision
        return {candidate.split.feature for candidate in decision.eligible} if decision else set()

    @cached_property
    def best(self) -> list[int]:
        """The winner, and then those that tie with it."""
        decision = self.examination.decision
        return [candidate.split.feature for candidate in decision.best] if decision else []

    def _merit(self, scores: Scores) -> Exact:
        """What splits are ranked by. The highest wins."""
        if self.training.settings.selection.least_information:
            return -scores["split_information"]
        name = self.columns[-1]
        return -scores[name] if name == self.training.settings.criterion.remaining_name else scores[name]

    @cached_property
    def ranking(self) -> list[int]:
        others = [feature for feature in self.partitions if feature not in self.best]
        others.sort(key=lambda feature: self._merit(self.scores[feature]), reverse=True)
        return [*self.best, *sorted(others, key=lambda feature: feature not in self.eligible)]

    @property
    def is_inseparable(self) -> bool:
        return all(found.constant for found in self.examination.searches)

    def left_out(self) -> Iterator[Step]:
        """Which features are no candidates, and why."""
        settings, searches = self.training.settings, self.examination.searches
        absent = [found for found in searches if found.drawn and not found.best]

        def reason(key: str, features: list[FeatureSearch]) -> Text | None:
            names = a_few([self.name(found.feature) for found in features], 12)
            return say(key, n=len(features), features=names, least=settings.min_leaf) if features else None

        constant, drawn = (
            [found for found in absent if found.constant],
            [each for each in searches if each.drawn],
        )
        redrawn = len(drawn) > (settings.features_drawn or len(searches))
        same = "choice.one_number" if self.training.regression else "choice.one_class"
        reasons = [
            reason("choice.redrawn" if redrawn else "choice.drawn", drawn)
            if redrawn or len(drawn) < len(searches)
            else None,
            reason("choice.constant", constant),
            say("choice.constant_ratio")
            if constant and settings.uses_ratio and not self.symbols.path
            else None,
            reason(same, [found for found in absent if found.one_outcome]),
            reason(
                self.too_small_message,
                [each for each in absent if not each.constant and not each.one_outcome],
            ),
        ]
        if any(reasons):
            yield sentences(*reasons)

    def _worked(self, full: bool) -> list[int]:
        if full or len(self.ranking) <= WORKED_IN_FULL:
            return sorted(self.ranking)
        present = {self.present.split.feature} & self.partitions.keys() if self.present else set()
        return sorted({*self.ranking[:BEST_FEW], *present})

    def working(self, full: bool, *, with_absent: bool = True) -> Iterator[Step]:
        """The node's own impurity, the features that are no candidates, and the working of the others."""
        steps: list[Step] = []
        worked, carried = self._worked(full), 0
        for feature in worked:
            partition, found = self.partitions[feature], self.examination.searches[feature]
            lines, quotes = self._split_steps(partition, full)
            title = Heading(Joined([Math(partition.symbols.attribute), " = ", partition.feature]), 2)
            steps += [title, *option_steps(self.training, found, full, self.cuts_message), *lines]
            carried = max(carried, quotes)
        carried = max(carried, self._split_steps(self._other, full)[1] if self._other else 0)
        undivided = self.training.partition(self.examination.sample, None, self.symbols)
        yield from equations.group_equations(
            self.training.settings.criterion, undivided, full=full, carried=carried
        )
        yield from self.left_out() if with_absent else ()
        yield from steps
        yield from and_more("choice.more_candidates", len(self.ranking) - len(worked))

    def _split_steps(self, partition: Partition, full: bool) -> tuple[list[Step], int]:
        """The working of one split, and the decimals to which it quotes the node's own impurity."""
        settings, criterion, digits = self.training.settings, self.training.settings.criterion, self._digits
        ending, carried = self.ratio_steps(partition, full) if settings.uses_ratio else ([], 0)
        if criterion.decrease_name in digits:
            fall = equations.fall(criterion, partition, self.gain_digits, general=False, carried=carried)
            ending, carried = [fall, *ending], fall.quotes
        steps: list[Step] = [*count_grid(partition, criterion, full)]
        if partition.missing:
            steps += equations.group_equations(criterion, partition, full=full, carried=carried)
        left = digits.get(criterion.remaining_name) or self.gain_digits
        steps += equations.branch_equations(
            criterion, partition, left, general=False, full=full, carried=carried
        )
        return [*steps, *ending], 0 if partition.missing else carried

    def ratio_steps(self, partition: Partition, full: bool) -> tuple[list[Step], int]:
        """What follows a split's gain, and the decimals to which it quotes that gain."""
        information, ratio = self.ratio_equations(partition, full)
        return [information, ratio], ratio.quotes

    def ratio_equations(
        self, partition: Partition, full: bool, gain: tuple[str, Exact] | None = None
    ) -> tuple[Equation, Equation]:
        ratio = equations.ratio(partition, self._digits["gain_ratio"], general=False, gain=gain)
        digits = self._digits["split_information"]
        return equations.split_information(
            partition, digits, general=False, full=full, carried=ratio.quotes
        ), ratio

    def _score_cells(self, scores: Scores) -> list[object]:
        fractions = self.training.settings.criterion.fractions
        return [
            score_text(value, self._digits[name], as_fraction=fractions) for name, value in scores.items()
        ]

    @property
    def _score_header(self) -> list[object]:
        return [say(f"criteria.{name}_column") for name in self.columns]

    def grid(self, full: bool) -> Iterator[Step]:
        settings, searches = self.training.settings, self.examination.searches
        two_way = {f for f in self.partitions if (split := searches[f].best[0].split).between or split.chosen}
        listed = self.ranking if full else self.ranking[:MOST_LISTED]
        rows = []
        for feature in listed:
            cells = [self.name(feature)]
            if two_way:
                cells.append(split_text(self.partitions[feature]) if feature in two_way else "")
            cells += self._score_cells(self.scores[feature])
            if settings.filters_by_mean:
                cells.append(say("choice.yes" if feature in self.eligible else "choice.no"))
            rows.append(
                [Strong(cell) if cell != "" and [feature] == self.best[:1] else cell for cell in cells]
            )
        header = [say("choice.feature"), *[say("choice.split")] * bool(two_way), *self._score_header]
        yield Grid(
            header + [say("choice.eligible")] * settings.filters_by_mean, rows, labels=1 + bool(two_way)
        )
        yield from and_more("choice.more_features", len(self.ranking) - len(listed))

    @property
    def is_overruled(self) -> bool:
        """Whether the node has a split other than the one that wins."""
        present = self.present
        return present is not None and (
            self._other is not None or present.width < 2 or [present.split.feature] != self.best[:1]
        )

    @property
    def merit_text(self) -> Text:
        settings = self.training.settings
        return say(f"criteria.{settings.select if settings.uses_ratio else self.columns[-1]}_merit")

    def verdict(self) -> Iterator[Step]:
        """Who wins and by which rule, with any tie."""
        decision, mean, zero = self.examination.decision, None, None
        if decision and decision.mean_gain is not None and len(self.partitions) > 1:
            mean = say("choice.mean_gain", mean=figure_text(decision.mean_gain, self.gain_digits))
        if decision and decision.enough and not decision.best[0].gain and not self.is_overruled:
            zero = say("choice.zero_gain")
        if self.best:
            yield sentences(mean, self._winner(), zero)

    def _winner(self) -> Text | Joined:
        winner, merit = Strong(self.name(self.best[0])), self.merit_text
        if len(self.partitions) == 1:
            return say("choice.only", winner=winner)
        if len(self.best) == 1:
            return say("choice.would_win" if self.is_overruled else "choice.wins", winner=winner, merit=merit)
        tied = a_few([self.name(feature) for feature in sorted(self.best)], 12)
        tie = say(
            "choice.near_tie" if self.examination.tolerance else "choice.tie", features=tied, merit=merit
        )
        if self.is_overruled:
            return tie
        preferred = self.best[0] in self.training.settings.prefer
        return Joined(
            [tie, say("choice.preferred" if preferred else "choice.first_column", winner=winner)],
            say("common.space"),
        )

    def shortfall(self) -> Text:
        """Why the winner is not good enough."""
        settings, decision = self.training.settings, self.examination.decision
        assert decision is not None
        name = "gain_ratio" if settings.uses_ratio else settings.criterion.decrease_name
        return say(
            "tree.below_min_gain",
            name=say(f"criteria.{name}_column"),
            score=figure_text(score(decision.best[0], settings), self._digits[name]),
            least=setting_text(settings.min_gain),
        )

    @property
    def present_partition(self) -> Partition | None:
        """How the node's own split divides its rows. None if it does not divide them."""
        if self.present is None or self.present.width < 2:
            return None
        return self._other or self.partitions[self.present.split.feature]

    def present_beside_best(self, full: bool) -> Iterator[Step]:
        """The split that the node has, beside the one that would have won."""
        assert self.present is not None
        name, here = Strong(self.name(self.present.split.feature)), self.present_partition
        yield Heading(say("choice.present_heading", symbol=Math(self.symbols.rows)), 2)
        if here is None:
            yield Paragraph(say("choice.present_idle", feature=name))
            return
        if self._other is not None:
            yield from self._split_steps(here, full)[0]
        if not self.best:
            yield Paragraph(say("choice.present_alone", feature=name))
            return
        best, scores = self.partitions[self.best[0]], self._scores(here)
        rows = [
            [say(label), each.feature, split_text(each), *self._score_cells(self._scores(each))]
            for label, each in (("choice.present_row", here), ("choice.best_row", best))
        ]
        yield Grid(["", say("choice.feature"), say("choice.branches"), *self._score_header], rows, labels=3)
        behind = self._merit(self.scores[self.best[0]]) - self._merit(scores)
        decision, tolerance = self.examination.decision, self.examination.tolerance
        if decision and decision.mean_gain is not None and scores["gain"] + tolerance < decision.mean_gain:
            outcome = "ineligible"
        else:
            outcome = "ties" if abs(behind) <= tolerance else "worse" if behind > 0 else "better"
        yield Paragraph(
            say(f"choice.present_{outcome}", feature=name, winner=best.feature, merit=self.merit_text)
        )
