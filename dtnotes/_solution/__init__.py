"""The worked solution for a table of one's own, as `dtnotes solve` and the solver widget give it.

A `Recipe` says how to grow and prune. `solve` follows it, and the `Solution` is written as a page by
`document`, or as a notebook by `notebook`.
"""

from .document import FORMATS, document
from .recipe import ALGORITHMS, Recipe, Solution, Tables, solve, usual_algorithm

__all__ = ["ALGORITHMS", "FORMATS", "Recipe", "Solution", "Tables", "document", "solve", "usual_algorithm"]
