"""Pictures of trees, and the canvas on which every figure of the course is drawn.

A `Sketch` becomes a `Drawing`, a list of plain shapes, which `tree` paints with matplotlib and `tikz` writes
as LaTeX. On the way, `fitting` chooses a style, `folding` chooses the nodes to show, `cards` draws each of
them, `layout` places and joins them, and `page` sets the result above its `legend`.

Nothing is imported here, so that `palette` can be used without loading matplotlib.
"""
