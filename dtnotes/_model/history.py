"""What was done to a tree after it was grown. `_api/pruning.py` lists the methods."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from dtnotes._engine.arrays import Floats, Ints
from dtnotes._engine.j48 import Review
from dtnotes._engine.nodes import Nodes
from dtnotes._engine.prune import TrainingCost, Validation, Verdicts
from dtnotes._engine.weakest import CrossValidation, Links

from .folds import Folds
from .rows import Rows
from .schema import Schema

CONFIDENCE = 0.25


@dataclass(frozen=True)
class Account:
    """The steps of a pruning method's working: of the whole pass (in full or not), and of one node."""

    whole: Callable[[Schema, "Pruning", bool], Iterable[Any]]
    one_node: Callable[[Schema, "Pruning", int], Iterable[Any]]


@dataclass(frozen=True, eq=False)
class PruningMethod:
    """All that there is to know of one way to prune."""

    name: str
    run: Callable[[Any, "Request"], "Pruning"] | None  # takes the TreeModel; None if it cannot be run
    account: Account
    forms: tuple[tuple[str, ...], ...] = ((),)  # the arguments that go together; they are also what is saved
    defaults: Mapping[str, object] = field(default_factory=dict)  # where they are not those of Request
    also_saves: tuple[str, ...] = ()
    classes_only: bool = False
    by_learner: bool = False  # whether it is part of growing a tree, and not asked for afterwards

    def __post_init__(self) -> None:
        _BY_NAME[self.name] = self

    def __reduce__(self) -> tuple[Callable[[str], "PruningMethod"], tuple[str]]:
        """A pickled or copied tree refers to its methods by name, since their working cannot be pickled."""
        return _named, (self.name,)


_BY_NAME: dict[str, PruningMethod] = {}


def _named(name: str) -> PruningMethod:
    return _BY_NAME[name]


@dataclass(frozen=True, eq=False)
class Request:
    """A method and its checked arguments, as `Tree.prune` describes them. `form` names those in use."""

    method: PruningMethod
    form: tuple[str, ...] = ()
    strict: bool = False
    validation: Rows | None = None
    alpha: Fraction | None = None
    confidence: float = CONFIDENCE
    limit: str = "binomial"
    cost: str = "impurity"
    leaves: int | None = None
    depth: int | None = None
    folds: Folds | None = None
    seed: int = 0
    one_se: bool = False

    def record(self) -> dict[str, Any]:
        """The saved form: enough to do the same again on the training rows, unless it took others too."""
        arguments = {
            "alpha": str(self.alpha),  # a fraction, which JSON would round
            "confidence": self.confidence,
            "limit": self.limit,
            "cost": self.cost,
            "leaves": self.leaves,
            "depth": self.depth,
            "folds": self.folds,
            "seed": self.seed,
            "one_se": self.one_se,
        }
        record: dict[str, Any] = {
            "method": self.method.name,
            "strict": self.strict,
            "validated": "validation" in self.form,
        }
        for name in (*self.form, *self.method.also_saves):
            if name != "validation":
                record[name] = arguments[name]
        if record.get("limit") == "binomial":
            del record["limit"]  # a file with no limit has the binomial one
        return record


@dataclass(frozen=True, eq=False)
class Pruning:
    """One pass over a tree, with whatever its method decided by. `origin` maps `after` to `before`."""

    request: Request
    before: Nodes
    after: Nodes
    origin: Ints
    verdicts: Verdicts | None = None
    cost: TrainingCost | None = None
    holdout: Validation | None = None
    labels: Sequence[object] = ()  # of the validation rows, if they are few
    links: Links | None = None
    chosen: int = 0  # the subtree of `links` that was taken, or −1 for the whole tree
    validation_costs: Floats | None = None  # of each subtree of `links`
    cross_validation: CrossValidation | None = None
    reviews: Sequence[Review] = ()

    @property
    def account(self) -> Account:
        return self.request.method.account

    @property
    def by_learner(self) -> bool:
        return self.request.method.by_learner
