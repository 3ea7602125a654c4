"""A tree written as text: an indented outline, or a Mermaid flowchart, which GitHub and JupyterLab draw."""

import re
from collections.abc import Iterator

from dtnotes._engine.nodes import Nodes
from dtnotes._messages import plain, say
from dtnotes._model.schema import Schema, tally_of
from dtnotes._working.wording import makeup, rows_text

from .sketch import Sketch

_MOST_LEAVES = 40
_UPRIGHT_LEAVES = 10  # more than this side by side would be shrunk past reading


def outline(schema: Schema, nodes: Nodes) -> Iterator[str]:
    for node, depth in nodes.depth_first():
        condition = schema.condition(nodes, node) if node else say("tree.outline_root")
        if nodes.is_leaf[node]:
            rows = rows_text(float(nodes.rows[node]))
            if nodes.mean is not None:
                described: object = (
                    say("tree.outline_mean", rows=rows)
                    if nodes.cover is None and not nodes.overruled[node]
                    else rows
                )
            else:
                described = makeup(tally_of(nodes, node), schema.classes) if nodes.weight[node] else rows
            condition = say(
                "tree.outline_leaf",
                condition=condition,
                prediction=schema.prediction(nodes, node),
                makeup=described,
            )
        if node or nodes.is_leaf[node]:
            yield "|   " * (depth - 1) + plain(condition)


def _quoted(*lines: str) -> str:
    """Mermaid reads Markdown, HTML and maths in a label, so every ASCII sign is written as its number."""
    literal = (re.sub(r"[^\w \x80-\U0010ffff]|_", lambda sign: f"#{ord(sign[0])};", line) for line in lines)
    return f'"{"<br>".join(filter(None, literal)) or " "}"'


def flowchart(sketch: Sketch) -> str | None:
    """None for a tree that is too large to read that way."""
    leaves = sketch.box(0).leaves
    if leaves > _MOST_LEAVES:
        return None
    lines, queue = [f"flowchart {'TD' if leaves <= _UPRIGHT_LEAVES else 'LR'}"], [0]
    for node in queue:
        box = sketch.box(node)
        label = _quoted(box.title, box.tally)
        lines.append(f"  n{node}[{label}]" if box.children else f"  n{node}([{label}])")
        lines += [f"  n{node} -->|{_quoted(sketch.box(child).edge)}| n{child}" for child in box.children]
        queue += box.children
    return "\n".join(lines)
