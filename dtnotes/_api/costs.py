"""`Tree.cost`, and the number that it gives."""

from functools import partial
from typing import Any

from dtnotes._engine.criteria import ENTROPY
from dtnotes._engine.prune import TrainingCost
from dtnotes._model.costs import TreeCost
from dtnotes._model.fitted import TreeModel
from dtnotes._support.arguments import one_of
from dtnotes._working.tree_cost import SYMBOLS, cost_steps

from .pruning import request_for
from .results import Calculation


class Cost(Calculation):
    """What a whole tree costs. `check` knows its slips."""

    def __init__(self, model: TreeModel, cost: TreeCost) -> None:
        symbol = SYMBOLS[cost.request.method.name]
        super().__init__(cost.value, symbol, partial(cost_steps, model.schema, cost), compound="/" in symbol)
        self.parts = cost


def cost_of(model: TreeModel, method: str, **arguments: Any) -> Cost:
    """With no α, the two methods that have no usual one give the fit alone."""
    method = one_of("method", method, SYMBOLS)
    if method in ("loss", "cost_complexity") and arguments["alpha"] is None:
        arguments["alpha"] = 0
    request = request_for(model, method, False, arguments)
    criterion = None
    if method == "loss":
        criterion = ENTROPY
    elif method == "cost_complexity" and request.cost == "impurity":
        criterion = model.settings.criterion
    return Cost(model, TreeCost(request, TrainingCost.in_rows(model.nodes, criterion)))
