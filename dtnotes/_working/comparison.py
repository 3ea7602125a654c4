"""The features compared at one node: each candidate's working, a table of them all, and the choice.

The engine has searched the node again, and its `Examination` says who wins. Nothing is decided here: each
feature's best split is scored once more in exact numbers, to be shown. A feature goes by its position.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from dtnotes._engine.criteria import Criterion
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
MOST_LISTED = 30  # rows in the table of candidates
_MOST_NAMED = 12  # features in one sentence

Scores: TypeAlias = Mapping[str, Exact]  # one split's, by the names in `Comparison.columns`


@dataclass(frozen=True, eq=False)
class Comparison:
    """`present` is the split that the node has. In a given tree, it need not be the best.

    `J48Comparison` replaces the parts in which Weka departs from the books.
    """

    training: Training
    examination: Examination
    symbols: Symbols
    present: Candidate | None = None

    cuts_message = "choice.cuts"
    too_small_message = "choice.too_small"

    @staticmethod
    def too_light(settings: Settings) -> Text:
        """Why a node with too few rows is not searched at all."""
        if settings.min_split > 2:
            return say("tree.min_split", least=settings.min_split)
        return say("tree.too_light")

    @property
    def _settings(self) -> Settings:
        return self.training.settings

    @property
    def _criterion(self) -> Criterion:
        return self.training.settings.criterion

    def name(self, feature: int) -> object:
        return self.training.schema.name(feature)

    # The splits

    def _partition(self, candidate: Candidate) -> Partition:
        symbols = replace(self.symbols, feature=candidate.split.feature)
        return self.training.partition(self.examination.sample, candidate, symbols)

    @cached_property
    def partitions(self) -> dict[int, Partition]:
        """The best split of each feature that has one. These are the candidates."""
        searches = self.examination.searches
        return {search.feature: self._partition(search.best[0]) for search in searches if search.best}

    @cached_property
    def _extra_partition(self) -> Partition | None:
        """The present split, if it divides the rows and is not among the candidates."""
        if self.present is None or self.present.width < 2:
            return None
        best_of_its_feature = self.examination.searches[self.present.split.feature].best
        if best_of_its_feature and _divide_alike(self.present, best_of_its_feature[0]):
            return None
        return self._partition(self.present)

    @property
    def _all_partitions(self) -> list[Partition]:
        partitions = list(self.partitions.values())
        if self._extra_partition is not None:
            partitions.append(self._extra_partition)
        return partitions

    @property
    def present_partition(self) -> Partition | None:
        """How the node's own split divides its rows. None if it does not divide them."""
        if self.present is None or self.present.width < 2:
            return None
        return self._extra_partition or self.partitions[self.present.split.feature]

    @property
    def is_inseparable(self) -> bool:
        """Whether the node's rows agree in every feature."""
        return all(search.constant for search in self.examination.searches)

    # Their scores

    def gain(self, partition: Partition) -> Exact:
        return formulas.decrease(self._criterion, partition)

    @cached_property
    def columns(self) -> list[str]:
        """The names of the scores that are listed. Most rules rank the splits by the last."""
        if self._settings.uses_ratio:
            return ["gain", "split_information", "gain_ratio"]
        criterion = self._criterion
        # The impurity that is left ranks the splits only if they all start from the same rows.
        has_gaps = any(partition.missing for partition in self._all_partitions)
        if criterion.by_decrease or self._settings.min_gain or has_gaps:
            return [criterion.remaining_name, criterion.decrease_name]
        return [criterion.remaining_name]

    def _scores(self, partition: Partition) -> Scores:
        criterion = self._criterion
        gain = self.gain(partition)
        if self._settings.uses_ratio:
            information = formulas.split_information(criterion, partition)
            return {"gain": gain, "split_information": information, "gain_ratio": gain / information}
        scores = {criterion.remaining_name: formulas.remaining(criterion, partition)}
        if criterion.decrease_name in self.columns:
            scores[criterion.decrease_name] = gain
        return scores

    @cached_property
    def scores(self) -> dict[int, Scores]:
        return {feature: self._scores(partition) for feature, partition in self.partitions.items()}

    @property
    def _mean_gain(self) -> Exact | None:
        """The gain that C4.5 asks of a candidate before it looks at its ratio. None under other rules."""
        decision = self.examination.decision
        return decision.mean_gain if decision else None

    @cached_property
    def _digits(self) -> dict[str, int]:
        """For each column, enough decimals to tell its scores apart, and from what they are held against."""
        rows = list(self.scores.values())
        if self._extra_partition is not None:
            rows.append(self._scores(self._extra_partition))
        bounds = [Exact.of(self._settings.min_gain)]
        if self._mean_gain:
            bounds.append(self._mean_gain)

        digits = {}
        for column in self.columns:
            values = [row[column] for row in rows]
            if column in (self._criterion.decrease_name, "gain_ratio"):
                values += bounds
            digits[column] = digits_for(*values, tolerance=self.examination.tolerance)
        return digits

    @property
    def gain_digits(self) -> int:
        return self._digits[self._criterion.decrease_name]

    # Their order

    @cached_property
    def eligible(self) -> set[int]:
        """The features that the rule lets win."""
        decision = self.examination.decision
        if decision is None:
            return set()
        return {candidate.split.feature for candidate in decision.eligible}

    @cached_property
    def best(self) -> list[int]:
        """The winner, and then those that tie with it."""
        decision = self.examination.decision
        if decision is None:
            return []
        return [candidate.split.feature for candidate in decision.best]

    def _wins(self, feature: int) -> bool:
        return bool(self.best) and self.best[0] == feature

    def _merit(self, scores: Scores) -> Exact:
        """What splits are ranked by. The highest wins."""
        if self._settings.selection.least_information:
            return -scores["split_information"]
        deciding = self.columns[-1]
        if deciding == self._criterion.remaining_name:
            return -scores[deciding]
        return scores[deciding]

    @cached_property
    def ranking(self) -> list[int]:
        """The best features, then the other eligible ones by merit, and then the rest by merit."""
        others = [feature for feature in self.partitions if feature not in self.best]
        others.sort(key=lambda feature: self._merit(self.scores[feature]), reverse=True)
        eligible = [feature for feature in others if feature in self.eligible]
        ineligible = [feature for feature in others if feature not in self.eligible]
        return [*self.best, *eligible, *ineligible]

    @property
    def is_overruled(self) -> bool:
        """Whether the node has a split other than the one that wins."""
        if self.present is None:
            return False
        if self._extra_partition is not None or self.present.width < 2:
            return True
        return not self._wins(self.present.split.feature)

    # The working of each

    def working(self, full: bool, *, with_absent: bool = True) -> Iterator[Step]:
        """The node's own impurity, the features that are no candidates, and the working of the others."""
        # The splits are worked first, since they decide how many decimals the node's impurity needs.
        worked = self._features_to_work(full)
        steps: list[Step] = []
        node_digits = 0
        for feature in worked:
            partition = self.partitions[feature]
            search = self.examination.searches[feature]
            split_steps, used_digits = self._split_steps(partition, full)
            node_digits = max(node_digits, used_digits)
            steps.append(Heading(Joined([Math(partition.symbols.attribute), " = ", partition.feature]), 2))
            steps += option_steps(self.training, search, full, self.cuts_message)
            steps += split_steps
        if self._extra_partition is not None:  # `present_beside_best` shows its working
            _, used_digits = self._split_steps(self._extra_partition, full)
            node_digits = max(node_digits, used_digits)

        undivided = self.training.partition(self.examination.sample, None, self.symbols)
        yield from equations.group_equations(self._criterion, undivided, full=full, reused_digits=node_digits)
        if with_absent:
            yield from self.left_out()
        yield from steps
        yield from and_more("choice.more_candidates", len(self.ranking) - len(worked))

    def _features_to_work(self, full: bool) -> list[int]:
        """In the order of their columns: all, or of many the best few and the one that the node tests."""
        if full or len(self.ranking) <= WORKED_IN_FULL:
            return sorted(self.ranking)
        features = set(self.ranking[:BEST_FEW])
        if self.present is not None and self.present.split.feature in self.partitions:
            features.add(self.present.split.feature)
        return sorted(features)

    def _split_steps(self, partition: Partition, full: bool) -> tuple[list[Step], int]:
        """The working of one split, and the decimals to which it uses the node's own impurity.

        It is built from the end, since each equation says how many decimals it needs of the one before.
        """
        criterion = self._criterion
        ending: list[Step] = []
        needed = 0
        if self._settings.uses_ratio:
            ending, needed = self.ratio_steps(partition, full)
        if criterion.decrease_name in self.columns:
            gain = equations.decrease_equation(
                criterion, partition, self.gain_digits, general=False, reused_digits=needed
            )
            ending = [gain, *ending]
            needed = gain.input_digits
        digits = self._digits.get(criterion.remaining_name) or self.gain_digits
        branches = equations.branch_equations(
            criterion, partition, digits, general=False, full=full, reused_digits=needed
        )

        counts = list(count_grid(partition, criterion, full))
        if not partition.missing:
            return [*counts, *branches, *ending], needed
        # With gaps, the gain starts from the impurity of the known rows, and not from the node's.
        known = equations.group_equations(criterion, partition, full=full, reused_digits=needed)
        return [*counts, *known, *branches, *ending], 0

    def ratio_steps(self, partition: Partition, full: bool) -> tuple[list[Step], int]:
        """What follows a split's gain, and the decimals to which it uses that gain."""
        information, ratio = self.ratio_equations(partition, full)
        return [information, ratio], ratio.input_digits

    def ratio_equations(
        self, partition: Partition, full: bool, gain: tuple[str, Exact] | None = None
    ) -> tuple[Equation, Equation]:
        """The split information, and the gain ratio."""
        ratio = equations.ratio(partition, self._digits["gain_ratio"], general=False, gain=gain)
        information = equations.split_information(
            partition,
            self._digits["split_information"],
            general=False,
            full=full,
            reused_digits=ratio.input_digits,
        )
        return information, ratio

    def left_out(self) -> Iterator[Step]:
        """Which features are no candidates, and why."""
        searches = self.examination.searches
        drawn = [search for search in searches if search.drawn]
        absent = [search for search in drawn if not search.best]
        constant = [search for search in absent if search.constant]
        one_outcome = [search for search in absent if search.one_outcome]
        too_small = [search for search in absent if not search.constant and not search.one_outcome]

        reasons = []
        # A forest draws some of the features, and draws more if none of those can split the node.
        first_draw = self._settings.features_drawn or len(searches)
        if len(drawn) > first_draw:
            reasons.append(self._naming("choice.redrawn", drawn))
        elif 0 < len(drawn) < len(searches):
            reasons.append(self._naming("choice.drawn", drawn))
        if constant:
            reasons.append(self._naming("choice.constant", constant))
            is_root = not self.symbols.path
            if self._settings.uses_ratio and is_root:
                reasons.append(say("choice.constant_ratio"))
        if one_outcome:
            key = "choice.one_number" if self.training.regression else "choice.one_class"
            reasons.append(self._naming(key, one_outcome))
        if too_small:
            reasons.append(self._naming(self.too_small_message, too_small))
        if reasons:
            yield sentences(*reasons)

    def _naming(self, key: str, searches: list[FeatureSearch]) -> Text:
        names = a_few([self.name(search.feature) for search in searches], _MOST_NAMED)
        return say(key, n=len(searches), features=names, least=self._settings.min_leaf)

    # The table

    def _score_cells(self, scores: Scores) -> list[object]:
        as_fraction = self._criterion.fractions
        return [
            score_text(scores[name], self._digits[name], as_fraction=as_fraction) for name in self.columns
        ]

    @property
    def _score_header(self) -> list[object]:
        return [say(f"criteria.{name}_column") for name in self.columns]

    def _is_two_way(self, feature: int) -> bool:
        """Whether its best split is a cut or a choice of values, which the table then has to name."""
        split = self.examination.searches[feature].best[0].split
        return bool(split.between or split.chosen)

    def grid(self, full: bool) -> Iterator[Step]:
        """A row for each candidate, with the winner's in bold."""
        names_splits = any(self._is_two_way(feature) for feature in self.partitions)
        header: list[object] = [say("choice.feature")]
        if names_splits:
            header.append(say("choice.split"))
        labels = len(header)
        header += self._score_header
        if self._settings.filters_by_mean:
            header.append(say("choice.eligible"))

        listed = self.ranking if full else self.ranking[:MOST_LISTED]
        yield Grid(header, [self._row(feature, names_splits) for feature in listed], labels=labels)
        yield from and_more("choice.more_features", len(self.ranking) - len(listed))

    def _row(self, feature: int, names_splits: bool) -> list[object]:
        cells = [self.name(feature)]
        if names_splits:
            cells.append(split_text(self.partitions[feature]) if self._is_two_way(feature) else "")
        cells += self._score_cells(self.scores[feature])
        if self._settings.filters_by_mean:
            cells.append(say("choice.yes" if feature in self.eligible else "choice.no"))
        if self._wins(feature):
            return [cell if cell == "" else Strong(cell) for cell in cells]
        return cells

    # The choice, in words

    @property
    def merit_text(self) -> Text:
        """Such as "the highest gain"."""
        rule = self._settings.select if self._settings.uses_ratio else self.columns[-1]
        return say(f"criteria.{rule}_merit")

    def verdict(self) -> Iterator[Step]:
        """Who wins and by which rule, with any tie."""
        if not self.best:
            return
        said: list[object] = []
        if self._mean_gain is not None and len(self.partitions) > 1:
            said.append(say("choice.mean_gain", mean=figure_text(self._mean_gain, self.gain_digits)))
        said.append(self._winner_text())
        decision = self.examination.decision
        splits_for_no_gain = decision is not None and decision.enough and not decision.best[0].gain
        if splits_for_no_gain and not self.is_overruled:
            said.append(say("choice.zero_gain"))
        yield sentences(*said)

    def _winner_text(self) -> object:
        winner = Strong(self.name(self.best[0]))
        if len(self.partitions) == 1:
            return say("choice.only", winner=winner)
        if len(self.best) == 1:
            key = "choice.would_win" if self.is_overruled else "choice.wins"
            return say(key, winner=winner, merit=self.merit_text)

        tied = a_few([self.name(feature) for feature in sorted(self.best)], _MOST_NAMED)
        key = "choice.near_tie" if self.examination.tolerance else "choice.tie"
        tie = say(key, features=tied, merit=self.merit_text)
        if self.is_overruled:
            return tie
        key = "choice.preferred" if self.best[0] in self._settings.prefer else "choice.first_column"
        return sentences(tie, say(key, winner=winner)).text

    def shortfall(self) -> Text:
        """Why the winner is not good enough."""
        decision = self.examination.decision
        assert decision is not None
        column = "gain_ratio" if self._settings.uses_ratio else self._criterion.decrease_name
        return say(
            "tree.below_min_gain",
            name=say(f"criteria.{column}_column"),
            score=figure_text(score(decision.best[0], self._settings), self._digits[column]),
            least=setting_text(self._settings.min_gain),
        )

    def present_beside_best(self, full: bool) -> Iterator[Step]:
        """The split that the node has, beside the one that would have won."""
        assert self.present is not None
        name = Strong(self.name(self.present.split.feature))
        present = self.present_partition
        yield Heading(say("choice.present_heading", symbol=Math(self.symbols.rows)), 2)
        if present is None:
            yield Paragraph(say("choice.present_idle", feature=name))
            return
        if self._extra_partition is not None:
            steps, _ = self._split_steps(present, full)
            yield from steps
        if not self.best:
            yield Paragraph(say("choice.present_alone", feature=name))
            return

        def row(label: Text, partition: Partition) -> list[object]:
            return [
                label,
                partition.feature,
                split_text(partition),
                *self._score_cells(self._scores(partition)),
            ]

        best = self.partitions[self.best[0]]
        header = ["", say("choice.feature"), say("choice.branches"), *self._score_header]
        rows = [row(say("choice.present_row"), present), row(say("choice.best_row"), best)]
        yield Grid(header, rows, labels=3)
        standing = self._standing(self._scores(present))
        yield Paragraph(
            say(f"choice.present_{standing}", feature=name, winner=best.feature, merit=self.merit_text)
        )

    def _standing(self, scores: Scores) -> str:
        """How a split with these scores stands to the winner."""
        tolerance = self.examination.tolerance
        if self._mean_gain is not None and scores["gain"] + tolerance < self._mean_gain:
            return "ineligible"
        behind = self._merit(self.scores[self.best[0]]) - self._merit(scores)
        if abs(behind) <= tolerance:
            return "ties"
        return "worse" if behind > 0 else "better"


def _divide_alike(one: Candidate, other: Candidate) -> bool:
    """Whether two splits make the same groups of rows, however they number their branches."""
    pairs = np.unique(np.column_stack([one.branch, other.branch]), axis=0)
    return len(pairs) == len(np.unique(one.branch)) == len(np.unique(other.branch))
