"""What JupyterLab does to a chapter before it saves it."""

from typing import Any

WIDGET = "application/vnd.jupyter.widget-view+json"
STILLS = {"text/markdown", "image/png"}


def keep_stills(model: dict[str, Any], **context: object) -> None:
    """Save a widget as its still alone. Its view dies with the kernel, and would reopen as an error."""
    if model["type"] != "notebook":
        return
    for cell in model["content"]["cells"]:
        for output in cell.get("outputs", []):
            if STILLS & output.get("data", {}).keys():
                output["data"].pop(WIDGET, None)
