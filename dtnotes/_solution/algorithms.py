"""The algorithms that a solution can follow, one record each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import signature
from typing import Any

from dtnotes._api import ensemble_learners, given_parts, learners
from dtnotes._engine.criteria import CRITERIA
from dtnotes._messages import say

_CRITERIA = ("gain", *CRITERIA)
_FOR_CLASSES = tuple(name for name, criterion in CRITERIA.items() if not criterion.regression)


@dataclass(frozen=True)
class Algorithm:
    """`learner` is the public function, `dt.<name>`. Its arguments are the algorithm's settings."""

    name: str  # as `--algorithm` takes it
    learner: Callable[..., Any]
    title: object
    criteria: Sequence[str] = ()
    is_ensemble: bool = False
    implied_by: str | None = None  # a parameter that no other algorithm takes
    renamed: Mapping[str, str] = field(default_factory=dict)  # the parameter for an argument, if they differ

    @property
    def takes(self) -> list[str]:
        """Its parameters, in the order of the learner's arguments."""
        return [self.renamed.get(name, name) for name in signature(self.learner).parameters]

    @property
    def needs(self) -> list[str]:
        """What it cannot do without. "data" is the table."""
        arguments = signature(self.learner).parameters.values()
        return [self.renamed.get(each.name, each.name) for each in arguments if each.default is each.empty]

    def arguments(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The settings by the learner's own names for them."""
        own_names = {parameter: argument for argument, parameter in self.renamed.items()}
        return {own_names.get(name, name): value for name, value in settings.items()}

    def call(self, arguments: str, *, on_data: bool) -> str:
        """The Python that runs it. `arguments` is all but `data`, each after a comma."""
        if not on_data:
            return f"dt.{self.name}({arguments.removeprefix(', ')})"
        if self.takes[0] == "data":
            return f"dt.{self.name}(data{arguments})"
        return f"dt.{self.name}(data=data{arguments})"


ALGORITHMS = {
    algorithm.name: algorithm
    for algorithm in (
        Algorithm("id3", learners.id3, "ID3", _CRITERIA),
        Algorithm("c45", learners.c45, "C4.5"),
        Algorithm("j48", learners.j48, "J48"),
        Algorithm("cart", learners.cart, "CART", _CRITERIA),
        Algorithm(
            "given_tree",
            learners.given_tree,
            say("solve.given_tree"),
            (*_CRITERIA, "gain_ratio"),
            implied_by="tree",
        ),
        Algorithm("forest", ensemble_learners.forest, say("solve.forest"), _CRITERIA, is_ensemble=True),
        Algorithm(
            "adaboost",
            ensemble_learners.adaboost,
            "AdaBoost",
            _FOR_CLASSES,
            is_ensemble=True,
            implied_by="stumps",
        ),
        Algorithm(
            "gradient_boosting",
            ensemble_learners.gradient_boosting,
            say("solve.gradient_boosting"),
            is_ensemble=True,
        ),
        Algorithm("xgboost", ensemble_learners.xgboost, "XGBoost", is_ensemble=True),
        Algorithm(
            "given_ensemble",
            given_parts.given_ensemble,
            say("solve.given_ensemble"),
            is_ensemble=True,
            implied_by="given_trees",
            renamed={"trees": "given_trees"},
        ),
        Algorithm(
            "adaboost_round",
            given_parts.adaboost_round,
            say("solve.adaboost_round"),
            is_ensemble=True,
            implied_by="right",
        ),
        Algorithm("vote", given_parts.vote, say("solve.vote"), is_ensemble=True, implied_by="outputs"),
        Algorithm(
            "majority_error",
            given_parts.majority_error,
            say("solve.majority_error"),
            is_ensemble=True,
            implied_by="tree_error",
            renamed={"error": "tree_error"},
        ),
    )
}


def chosen_algorithm(given: Mapping[str, Any]) -> str | None:
    """The one that is named, or else that a parameter implies."""
    named: str | None = given.get("algorithm")
    if named:
        return named
    for algorithm in ALGORITHMS.values():
        if algorithm.implied_by in given:
            return algorithm.name
    return None
