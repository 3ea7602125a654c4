"""The smallest tree that agrees with a list of rules, or of boxes in the plane.

Each feature's range is cut into pieces that no rule divides. A rule, like a node, then covers a set of pieces
of each feature. Every way to split a node is tried, and each node is solved once.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import combinations, pairwise
from typing import Any, NamedTuple, TypeAlias

from dtnotes._engine.nodes import StrictThreshold, float_cut
from dtnotes._messages import Joined, excerpt, say
from dtnotes._tables import Table, TableError
from dtnotes._tables.cells import folded, is_scalar
from dtnotes._tables.matching import positions_in

from .alone import unnamed_values
from .branches import Side, bounds_of, other_than, span_of, values_of
from .encoded import as_in_table
from .schema import sides

MOST_RULES = 100
MOST_NODES = 20_000  # that the search may look at
MOST_DEPTH = 100

Box: TypeAlias = tuple[frozenset[int], ...]  # by feature: the pieces that it covers


def are_rules(typed: object) -> bool:
    if not isinstance(typed, list | tuple) or not typed:
        return False
    return all(map(_is_rule, typed))


def _is_rule(typed: object) -> bool:
    """A dict of conditions, and a label."""
    return isinstance(typed, list | tuple) and len(typed) == 2 and isinstance(typed[0], Mapping)


@dataclass(frozen=True)
class _Numbers:
    """A numeric feature. Piece i lies between thresholds i − 1 and i."""

    name: Any
    thresholds: list[Decimal]
    open_at: set[Decimal]  # numbers that the rules leave to neither side, as in "< 1" and "> 1"

    @staticmethod
    def of(name: Any, conditions: Sequence[object]) -> "_Numbers":
        bounds = [side for condition in conditions for side in span_of(condition) or ()]
        open_at = set()
        for number in {side.number for side in bounds}:
            if {side.sign for side in bounds if side.number == number} == {"<", ">"}:
                open_at.add(number)
        axis = _Numbers(name, [], open_at)
        by_cut = {float_cut(axis.threshold(side)): axis.threshold(side) for side in bounds}
        return _Numbers(name, [by_cut[cut] for cut in sorted(by_cut)], open_at)

    def threshold(self, side: Side) -> Decimal:
        if side.number in self.open_at:  # the number itself goes to the high side
            return Side("<", side.number).threshold
        return side.threshold

    @property
    def pieces(self) -> frozenset[int]:
        return frozenset(range(len(self.thresholds) + 1))

    def covered(self, condition: object) -> frozenset[int]:
        cuts = list(map(float_cut, self.thresholds))
        pieces = self.pieces
        for side in span_of(condition) or ():
            last_low = cuts.index(float_cut(self.threshold(side)))
            pieces = frozenset(piece for piece in pieces if (piece <= last_low) == side.is_low)
        return pieces

    def domain(self, named: frozenset[int], covered: frozenset[int]) -> frozenset[int]:
        """The pieces that need a rule. Of the `covered` ones, `named` are so by a condition on this feature.

        What lies beyond the frame of the boxes needs none, and nor does the gap between "≤ 30" and "≥ 31".
        """
        ends = {0, len(self.thresholds)}
        needless = ends if ends.isdisjoint(named) else ends - covered
        for piece, (low, high) in enumerate(pairwise(self.thresholds), 1):
            is_open = isinstance(high, StrictThreshold) and not isinstance(low, StrictThreshold)
            if is_open and low == int(low) and high == low + 1:
                needless.add(piece)
        needed = self.pieces - needless
        return needed or self.pieces

    def words(self, piece: int) -> list[object]:
        """The conditions that bound a piece. The first and the last have only one."""
        bounds = []
        if piece > 0:
            _, above = sides(self.thresholds[piece - 1])
            bounds.append(above)
        if piece < len(self.thresholds):
            below, _ = sides(self.thresholds[piece])
            bounds.append(below)
        return [Joined([self.name, " ", bound]) for bound in bounds]

    def splits(self, kinds: Mapping[int, object]) -> Iterator[dict[Any, frozenset[int]]]:
        """`kinds` has the pieces that some rule covers, and is equal where the same rules do."""
        pieces = sorted(kinds)
        for position in range(1, len(pieces)):
            if kinds[pieces[position - 1]] != kinds[pieces[position]]:
                low, high = sides(self.thresholds[pieces[position - 1]])
                yield {low: frozenset(pieces[:position]), high: frozenset(pieces[position:])}


@dataclass(frozen=True)
class _Values:
    """A categorical feature. Each value is a piece."""

    name: Any
    values: list[Any]

    @staticmethod
    def of(name: Any, conditions: Sequence[object], known: Sequence[Any]) -> "_Values":
        named = [value for condition in conditions for value in _listed(condition, known)]
        values = tuple({folded(value): value for value in [*named, *known]}.values())
        if not known and (len(values) == 1 or any(map(other_than, conditions))):
            values += unnamed_values(values)
        return _Values(name, list(values))

    @property
    def pieces(self) -> frozenset[int]:
        return frozenset(range(len(self.values)))

    def covered(self, condition: object) -> frozenset[int]:
        named = set(map(folded, _listed(condition, self.values)))
        listed = frozenset(piece for piece in self.pieces if folded(self.values[piece]) in named)
        if other_than(condition) and condition not in self.values:
            return self.pieces - listed
        return listed

    def domain(self, named: frozenset[int], covered: frozenset[int]) -> frozenset[int]:
        return self.pieces

    def words(self, piece: int) -> list[object]:
        return [Joined([self.name, " = ", self.values[piece]])]

    def splits(self, kinds: Mapping[int, object]) -> Iterator[dict[Any, frozenset[int]]]:
        """Values that no rule tells apart share a branch."""
        groups: dict[object, list[int]] = {}
        for piece in sorted(kinds):
            groups.setdefault(kinds[piece], []).append(piece)
        if len(groups) > 1:
            yield {tuple(self.values[at] for at in group): frozenset(group) for group in groups.values()}


def _listed(condition: Any, known: Sequence[Any]) -> list[Any]:
    """The values that a condition names, whether it takes them or, as "≠ red" does, excludes them."""
    if isinstance(condition, list | set):
        return list(condition)
    if condition in known:
        return [condition]
    return other_than(condition, known) or values_of(condition)


def _axis(name: Any, conditions: Sequence[object], table: Table | None) -> _Numbers | _Values:
    are_bounds = any(map(bounds_of, conditions)) and all(map(span_of, conditions))
    if table is None:
        if are_bounds:
            return _Numbers.of(name, conditions)
        return _Values.of(name, conditions, ())
    column = table.columns[table.position(as_in_table(name, table))]
    # A category may be called "<=30". It is no bound if the column holds it as a value.
    if are_bounds and (column.kind == "numeric" or max(positions_in(column, conditions)) < 0):
        return _Numbers.of(name, conditions)
    return _Values.of(name, conditions, column.coded().values)


class _Rule(NamedTuple):
    box: Box
    label: Any


class _Subtree(NamedTuple):
    leaves: int
    depth: int
    nested: Any


def _meet(one: Box, other: Box) -> bool:
    return not any(map(frozenset.isdisjoint, one, other))


def _holds(outer: Box, inner: Box) -> bool:
    return all(map(frozenset.issuperset, outer, inner))


def _narrowed(box: Box, feature: int, pieces: frozenset[int]) -> Box:
    """The box with only these pieces of one feature."""
    return (*box[:feature], pieces, *box[feature + 1 :])


def smallest_tree(typed: Sequence[Any], table: Table | None, *, fills_holes: bool = False) -> Any:
    """The nested dicts with the fewest leaves and then the least depth. `typed` has conditions and labels."""
    if len(typed) > MOST_RULES:
        raise TableError(say("outlines.many_rules", most=MOST_RULES))
    typed = _spelled_alike(typed)
    names = dict.fromkeys(name for conditions, _ in typed for name in conditions)
    axes = []
    for name in names:
        on_feature = [conditions[name] for conditions, _ in typed if name in conditions]
        axes.append(_axis(name, on_feature, table))
    rules = _as_boxes(typed, axes)

    if axes and len({rule.label for rule in rules}) == 1:
        raise TableError(say("outlines.one_answer"))
    _require_no_clash(rules)
    if not fills_holes:
        _require_no_hole(axes, rules)
    everything = tuple(axis.pieces for axis in axes)
    return _Search(axes).best(everything, rules, depth=0).nested


def _as_boxes(typed: Sequence[Any], axes: Sequence[_Numbers | _Values]) -> list[_Rule]:
    """A rule covers the whole of a feature on which it has no condition."""
    rules = []
    for number, (conditions, label) in enumerate(typed, 1):
        box = tuple(
            axis.covered(conditions[axis.name]) if axis.name in conditions else axis.pieces for axis in axes
        )
        if label is None or not is_scalar(label):
            raise TableError(say("outlines.rule_label", number=number, label=excerpt(repr(label))))
        if not all(box):
            raise TableError(say("outlines.empty_rule", number=number))
        rules.append(_Rule(box, label))
    return rules


def _require_no_clash(rules: Sequence[_Rule]) -> None:
    """Rules with different labels may overlap only if the later one is wider, and so a fallback."""
    for (first, one), (second, other) in combinations(enumerate(rules, 1), 2):
        is_fallback = _holds(other.box, one.box) and other.box != one.box
        if one.label != other.label and _meet(one.box, other.box) and not is_fallback:
            raise TableError(say("outlines.overlap", first=first, second=second))


def _spelled_alike(typed: Sequence[Any]) -> Sequence[Any]:
    """With one spelling for each feature, unless a rule has both "x" and "X", and so tells them apart."""
    if any(len(set(map(folded, conditions))) < len(conditions) for conditions, _ in typed):
        return typed
    first_spelling: dict[str, Any] = {}
    respelled = []
    for conditions, label in typed:
        for name in conditions:
            first_spelling.setdefault(folded(name), name)
        renamed = {first_spelling[folded(name)]: condition for name, condition in conditions.items()}
        respelled.append((renamed, label))
    return respelled


def _require_no_hole(axes: Sequence[_Numbers | _Values], rules: Sequence[_Rule]) -> None:
    """The smallest tree would give a region that has no rule the answer of whichever neighbour suits it."""
    domains = []
    for feature, axis in enumerate(axes):
        covers = [rule.box[feature] for rule in rules]
        named = frozenset[int]().union(*(cover for cover in covers if cover != axis.pieces))
        domains.append(axis.domain(named, named.union(*covers)))
    hole = _hole(tuple(domains), rules)
    if hole is None:
        return
    region = []
    for axis, domain, pieces in zip(axes, domains, hole, strict=True):
        if pieces != domain:
            region += axis.words(min(pieces))
    raise TableError(say("outlines.hole", region=region))


def _hole(whole: Box, rules: Sequence[_Rule]) -> Box | None:
    """A box that no rule reaches. Each box is cut along a rule's side, until one rule holds it."""
    waiting = [whole]
    for box in waiting:
        if len(waiting) > MOST_NODES:
            raise TableError(say("outlines.hard_rules", most=f"{MOST_NODES:,}"))
        reaching = _in_force(rules, box)
        if not reaching:
            return box
        if _holds(reaching[-1].box, box):
            continue
        cutting = reaching[0].box
        feature = next(at for at, pieces in enumerate(box) if not pieces <= cutting[at])
        for pieces in (box[feature] - cutting[feature], box[feature] & cutting[feature]):
            waiting.append(_narrowed(box, feature, pieces))
    return None


@dataclass
class _Search:
    axes: Sequence[_Numbers | _Values]
    solved: dict[Box, _Subtree] = field(default_factory=dict)

    def best(self, box: Box, rules: Sequence[_Rule], depth: int) -> _Subtree:
        if box not in self.solved:
            if len(self.solved) > MOST_NODES or depth > MOST_DEPTH:
                raise TableError(say("outlines.hard_rules", most=f"{MOST_NODES:,}"))
            self.solved[box] = self._solve(box, _in_force(rules, box), depth)
        return self.solved[box]

    def _solve(self, box: Box, rules: Sequence[_Rule], depth: int) -> _Subtree:
        if len({rule.label for rule in rules}) == 1:
            return _Subtree(1, 0, rules[0].label)
        options = []
        for feature, axis in enumerate(self.axes):
            kinds = {}  # for each piece that some rule covers, which of the rules do
            for piece in box[feature]:
                is_covered = tuple(piece in rule.box[feature] for rule in rules)
                if any(is_covered):
                    kinds[piece] = is_covered
            for split in axis.splits(kinds):
                parts = [_narrowed(box, feature, pieces) for pieces in split.values()]
                subtrees = [self.best(part, rules, depth + 1) for part in parts]
                options.append(_joined(axis.name, list(split), subtrees))
        return min(options, key=lambda option: (option.leaves, option.depth))


def _in_force(rules: Sequence[_Rule], box: Box) -> list[_Rule]:
    """The rules that reach into a box, up to the first that holds all of it."""
    found = []
    for rule in rules:
        if _meet(rule.box, box):
            found.append(rule)
            if _holds(rule.box, box):
                break
    return found


def _joined(name: Any, keys: Sequence[Any], subtrees: Sequence[_Subtree]) -> _Subtree:
    if all(subtree == subtrees[0] for subtree in subtrees):
        return subtrees[0]
    branches = {key: subtree.nested for key, subtree in zip(keys, subtrees, strict=True)}
    depth = 1 + max(subtree.depth for subtree in subtrees)
    return _Subtree(sum(subtree.leaves for subtree in subtrees), depth, {name: branches})
