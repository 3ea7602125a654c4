"""One node of a grown tree looked at again in full, for the working: every feature, losers too."""

from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np

from . import weka
from .arrays import Floats
from .batch import Batch, mean_and_error
from .flow import Flow, descend
from .nodes import Nodes
from .rules import TOLERANCE, Rules
from .search import search, search_all
from .settle import Candidate, Decision, Sample, best_of, decide
from .splits import Splits
from .table import MISSING, Table


def whole(table: Table) -> Sample:
    return Sample(table, Flow.at_root(table.canonical_rows()))


def sample_at(table: Table, nodes: Nodes, node: int) -> Sample:
    """The training rows that reach a node."""
    sample = whole(table)
    for child in nodes.path(node)[1:]:
        flow, parent = sample.flow, int(nodes.parent[child])
        branch = nodes.questions.answer(table.cells, flow.row, np.full(len(flow), parent))
        taken, scale = child - int(nodes.first[parent]), sample.scale
        if (branch == MISSING).any():
            scale = sample.scale_below(flow.weights[branch == taken].sum(), flow.weights[branch >= 0].sum())
        below = descend(flow, branch, np.zeros(1, dtype=np.int64), nodes.questions.width[[parent]])
        below = below[below.node == taken]
        sample = Sample(table, below.moved(np.zeros_like(below.node)), scale)
    return sample


@dataclass(frozen=True, eq=False)
class Entrant:
    """A feature at a node. `best` holds its equally good splits, and is empty if it has none."""

    feature: int
    options: Splits
    falls: Floats  # each option's gain, per row and in the target's own units
    best: list[Candidate]
    constant: bool


@dataclass(frozen=True, eq=False)
class Examination:
    sample: Sample
    rules: Rules
    entrants: list[Entrant]  # in column order
    decision: Decision | None  # None if no feature can split the node
    tolerance: float
    contest: weka.Contest | None = None


def enter(sample: Sample, rules: Rules, feature: int) -> Entrant:
    return _entrant(sample, Batch.of(sample.table, rules.criterion, sample.flow), rules, feature)


def _entrant(sample: Sample, batch: Batch, rules: Rules, feature: int) -> Entrant:
    options = search(batch, [feature], rules, np.full(1, np.inf))
    codes = sample.table.features[feature].codes[sample.flow.row]
    codes = codes[codes != MISSING]
    best = []
    if len(options.gain):
        close = np.flatnonzero(options.gain >= options.gain.max() - batch.margin[0]).tolist()
        candidates = [sample.candidate(options.split(option), rules.criterion) for option in close]
        best = best_of(candidates, attrgetter("gain"), 0) if batch.exact[0] else candidates
    falls = options.gain / batch.weight[0]
    if sample.table.regression:
        falls *= mean_and_error(sample.flow, sample.table.outcome, 1)[1] / batch.weight
    return Entrant(feature, options, falls, best, constant=not (codes != codes[:1]).any())


def examine(sample: Sample, rules: Rules) -> Examination:
    batch = Batch.of(sample.table, rules.criterion, sample.flow)
    features = len(sample.table.features)
    entrants = [_entrant(sample, batch, rules, feature) for feature in range(features)]
    if rules.select == "weka" and entrants:
        return _as_weka(sample, rules, batch, entrants)
    tolerance = 0.0 if batch.exact[0] else TOLERANCE
    if sample.table.regression:
        tolerance *= float(rules.criterion.exact_cost(sample.tally)) / batch.weight[0]
    candidates = [entrants[feature].best[0] for feature in rules.priority(features) if entrants[feature].best]
    return Examination(
        sample, rules, entrants, decide(candidates, rules, tolerance) if candidates else None, tolerance
    )


def _as_weka(sample: Sample, rules: Rules, batch: Batch, entrants: list[Entrant]) -> Examination:
    contest = weka.contest(batch, search_all(batch, rules, weka.WINDOW * batch.weight))

    def as_kept(entrant: Entrant) -> Entrant:
        if not entrant.best:
            return entrant
        split = contest.scores.split(entrant.feature, 0)
        others = [candidate for candidate in entrant.best if candidate.split != split]
        return replace(entrant, best=[sample.candidate(split, rules.criterion), *others])

    return Examination(sample, rules, list(map(as_kept, entrants)), None, weka.TOLERANCE, contest)
