"""A tree as a Mermaid flowchart, which GitHub and JupyterLab draw."""

import re

from .sketch import Sketch

_MOST_LEAVES = 40
_UPRIGHT_LEAVES = 10  # more than this side by side would be shrunk past reading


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
