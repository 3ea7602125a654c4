"""A node of our tree beside the node of a student's that the same rows reach."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dtnotes._engine.examine import Examination, candidate_at, examine, sample_at
from dtnotes._engine.grow import threshold_of
from dtnotes._engine.nodes import Nodes, Stop, float_cut
from dtnotes._engine.settings import Settings
from dtnotes._engine.settle import Candidate, Sample, merit
from dtnotes._model.fitted import TreeModel
from dtnotes._model.given import Question


@dataclass(frozen=True, eq=False)
class NodePair:
    """A node of ours, and the node of theirs that the same rows reach.

    `nodes` is our tree, or a subtree of it that has been grown again. The rows are found from theirs.
    """

    ours: TreeModel
    nodes: Nodes
    node: int
    theirs: TreeModel
    their_node: int

    @cached_property
    def their_split(self) -> Candidate:
        criterion = self.ours.settings.criterion
        return candidate_at(self._their_sample, self.theirs.nodes, self.their_node, criterion)

    @cached_property
    def _their_sample(self) -> Sample:
        return sample_at(self.theirs.require_training().matrix, self.theirs.nodes, self.their_node)

    @cached_property
    def sample(self) -> Sample:
        """The rows, in our own matrix: theirs may take a column of numbers for categories."""
        return replace(self._their_sample, matrix=self.ours.require_training().matrix)

    @cached_property
    def our_split(self) -> Candidate:
        return candidate_at(self.sample, self.nodes, self.node, self.ours.settings.criterion)

    @cached_property
    def examination(self) -> Examination:
        return examine(self.sample, self.ours.settings)

    @property
    def both_split(self) -> bool:
        return not (self.nodes.is_leaf[self.node] or self.theirs.nodes.is_leaf[self.their_node])

    def branches(self) -> dict[int, int] | None:
        """Their child for each of ours that has rows, or None unless the two tests divide the rows alike."""
        if not self.both_split:
            return None
        ours = filled_children(self.nodes, self.node)
        theirs = filled_children(self.theirs.nodes, self.their_node)
        if self._have_same_cut():  # which spares a look at the rows
            return dict(zip(ours, theirs, strict=True))
        pairs = _paired(self.our_split, self.their_split)
        if pairs is None:
            return None
        return {ours[our]: theirs[their] for our, their in pairs.items()}

    def _have_same_cut(self) -> bool:
        if not self.nodes.questions.is_numeric(self.node):
            return False
        return question_at(self.nodes, self.node) == question_at(self.theirs.nodes, self.their_node)

    @property
    def has_a_choice(self) -> bool:
        """Whether our test was chosen by its score among all the features, so that another could tie."""
        grown = self.ours.grown
        settings = self.ours.settings
        is_given = grown.label is not None or (grown.stop == Stop.GIVEN).any()
        if is_given or settings.features_drawn or self.sample.matrix.rounded:
            return False
        is_forced_root = self.their_node == 0 and settings.root is not None
        return not is_forced_root or settings.root == self.their_split.split.feature

    @property
    def has_our_shape(self) -> bool:
        """Whether our learner makes tests of their kind: a cut, a branch for each value, or two groups."""
        if self._is_their_feature_numeric:
            return self.their_split.width == 2
        shape = self.ours.settings.shape
        sizes = [len(group) for group in self.their_split.groups()]
        if shape == "multiway":
            return max(sizes, default=0) == 1
        return len(sizes) == 2 and (shape == "subsets" or min(sizes) == 1)

    @property
    def _is_their_feature_numeric(self) -> bool:
        return self.sample.matrix.features[self.their_split.split.feature].kind == "numeric"

    def tie(self) -> Question | None:
        """Their test as we would write it, if it scores exactly as well as ours."""
        if not (self.both_split and self.has_a_choice and self.has_our_shape):
            return None
        theirs = self.their_split
        feature = theirs.split.feature
        best_of_feature = self.examination.searches[feature].best
        if not best_of_feature or theirs.gain < best_of_feature[0].gain - self.examination.tolerance:
            return None
        if not self._feature_ties():
            return None

        settings = self.ours.settings
        same_split = next((each for each in best_of_feature if _paired(each, theirs)), None)
        if self._is_their_feature_numeric:
            if same_split is None:
                return None
            return question_for(same_split, settings)
        if self.examination.j48_choice is not None:  # J48 keeps a branch for every value
            values = self.sample.matrix.features[feature].size
            return Question(feature, values, edges=[(code, code) for code in range(values)])
        children = filled_children(self.theirs.nodes, self.their_node)
        has_small_branch = self.theirs.nodes.rows[children].min() < settings.min_leaf
        if has_small_branch and same_split is None:
            return None
        return question_for(theirs, settings)

    def _feature_ties(self) -> bool:
        """Whether our learner could have chosen their feature, and it scores as well as ours."""
        their_feature = self.their_split.split.feature
        our_feature = self.our_split.split.feature
        tolerance = self.examination.tolerance

        j48_choice = self.examination.j48_choice
        if j48_choice is not None:
            lead = j48_choice.ratio.item(our_feature, 0) - j48_choice.ratio.item(their_feature, 0)
            return bool(j48_choice.eligible[their_feature, 0]) and lead <= tolerance

        assert self.examination.decision is not None
        eligible = {candidate.split.feature for candidate in self.examination.decision.eligible}
        if their_feature != our_feature and their_feature not in eligible:
            return False
        settings = self.ours.settings
        return merit(self.their_split, settings) >= merit(self.our_split, settings) - tolerance


def filled_children(nodes: Nodes, node: int) -> list[int]:
    return [child for child in nodes.children(node) if nodes.weight[child]]


def _paired(one: Candidate, other: Candidate) -> dict[int, int] | None:
    """Which branch of the other each branch of one is, or None if two splits of the same rows differ."""
    if (one.split.feature, one.width) != (other.split.feature, other.width):
        return None
    has_value = one.branch < one.width
    branches = np.stack([one.branch, other.branch])[:, has_value]  # 2 × rows
    pairs = np.unique(branches, axis=1).T.tolist()
    if len(pairs) != one.width:  # some branch of one is divided by the other
        return None
    return dict(pairs)


def question_for(candidate: Candidate, settings: Settings) -> Question | None:
    """A candidate as our learner would write it. None for a cut that has no threshold."""
    matrix = candidate.sample.matrix
    feature = candidate.split.feature
    if matrix.features[feature].kind != "numeric":
        edges = [(code, branch) for branch, group in enumerate(candidate.groups()) for code in group]
        return Question(feature, candidate.width, edges=edges)
    threshold = threshold_of(matrix, settings, candidate.split)
    if threshold is None:
        return None
    return Question(feature, 2, threshold, float_cut(threshold))


def question_at(nodes: Nodes, node: int) -> Question:
    if nodes.is_leaf[node]:
        return Question()
    questions = nodes.questions
    feature = questions.feature.item(node)
    width = questions.width.item(node)
    if questions.is_numeric(node):
        return Question(feature, width, questions.threshold[node], questions.cut.item(node))
    edges = [(code, branch) for branch in range(width) for code in questions.codes(node, branch)]
    return Question(feature, width, edges=edges)
