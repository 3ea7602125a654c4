"""A Sphinx extension that makes book pages of files written for JupyterLab and GitHub."""

import html
import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.util.logging import getLogger

from dtnotes._render.mathml import display_mathml, inline_mathml
from tools.refresh import WIDGET

from . import anchors, frame, front, maths, media, search

Output = dict[str, Any]


def _prepare_output(output: Output, page: str, cell_id: str) -> None:
    data = output.get("data", {})
    data.pop(WIDGET, None)
    if "image/png" in data:
        # myst-nb takes one alt text for a whole cell, and a widget's cell may hold several pictures.
        about = output["metadata"].get("image/png", {})
        if not about.get("alt"):
            getLogger(__name__).warning(f"A picture in cell {cell_id} has no alt text.", location=page)
        attributes = " ".join(f'{name}="{html.escape(str(value))}"' for name, value in about.items())
        source = "".join(data["image/png"]).strip()
        image = f'<img src="data:image/png;base64,{source}" {attributes}>'
        box = (
            f'<div class="picture" style="--width:{about["width"]}px">{image}</div>'
            if "width" in about
            else image
        )
        output["data"] = {"text/html": f'<div class="sideways">{box}</div>'}
    elif "text/markdown" in data:
        # Sphinx allows Markdown's own rule only between the parts of a section.
        output["data"] = {"text/markdown": re.sub(r"(?m)^---$", "<hr>", "".join(data["text/markdown"]))}


def _brought_to_life(outputs: list[Output], shown: list[dict[str, Any]]) -> Iterator[Output]:
    """A cell's stored outputs, with the recorded HTML in place of those that have some.

    Each thing that the cell displays stored one output, except that a widget stored several.
    """
    displays, entries = sum("data" in output for output in outputs), []
    for number, entry in enumerate(shown, 1):
        entries.append(entry["html"])
        if entry["is_widget"]:
            entries += [""] * (displays - len(entries) - (len(shown) - number))
    for output in outputs:
        recorded = entries.pop(0) if "data" in output and entries else None
        if recorded is None:
            yield output
        elif recorded:
            yield {"output_type": "display_data", "data": {"text/html": recorded}, "metadata": {}}


def _recorded_cells(app: Sphinx, page: str) -> dict[str, list[dict[str, Any]]]:
    """What each cell of a chapter displays, by its position. The scripts that this needs go into the site."""
    file = app.config.recordings.get(page)
    if not file:
        return {}
    recording = json.loads(Path(file).read_bytes())
    folder = Path(app.outdir, "_recorded")
    folder.mkdir(exist_ok=True)
    for name, script in recording["scripts"].items():
        (folder / name).write_text(script, encoding="utf-8")
    return recording["cells"]


def _layout_tags(code: str, outputs: list[Output]) -> list[str]:
    """Tags that tell the style sheet what it may wrap on a narrow screen."""
    tags = []
    if re.search(r'(?m)^ |"""', code):
        tags.append("lined-up")
    printed = "".join("".join(output.get("text", "")) for output in outputs)
    if printed and not re.search(r"\S {2}|(?m:^ {3})", printed):
        tags.append("sentences")
    return tags


def _prepared_chapter(app: Sphinx, page: str, notebook: dict[str, Any]) -> dict[str, Any]:
    recorded = _recorded_cells(app, page)
    for position, cell in enumerate(notebook["cells"]):
        text = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            cell["source"] = media.for_the_web(text)
        else:
            cell["metadata"].setdefault("tags", []).extend(_layout_tags(text, cell.get("outputs", [])))
        for output in cell.get("outputs", []):
            _prepare_output(output, page, cell["id"])
        shown = recorded.get(str(position))
        if shown:
            cell["outputs"] = list(_brought_to_life(cell["outputs"], shown))
            if media.is_exercise(text):
                cell["metadata"].setdefault("tags", []).append("remove-input")
    return notebook


def _prepare_source(app: Sphinx, page: str, source: list[str]) -> None:
    if page == app.config.root_doc:
        # Sphinx warns of a page that is in no toctree. The contents that a reader sees are the frame's.
        source[0] += "\n".join(["\n\n```{toctree}", ":hidden:", *sorted(app.env.found_docs - {page}), "```"])
    elif page.startswith("notebooks/"):
        source[0] = json.dumps(_prepared_chapter(app, page, json.loads(source[0])))
    else:
        source[0] = media.for_the_web(source[0])


def _unlink_folders(app: Sphinx, tree: nodes.document) -> None:
    """GitHub has a page for a folder, and the book has none."""
    for link in list(tree.findall(pending_xref)):
        if link["reftype"] == "myst" and Path(app.env.relfn2path(link["reftarget"])[1]).is_dir():
            link.replace_self(link.children)


def _escape_bars(app: Sphinx, what: str, name: str, item: object, options: object, lines: list[str]) -> None:
    """In a formula, |D| is a number of rows. reStructuredText would take it for a substitution."""
    for paragraph in (paragraphs := [each.split("\n") for each in "\n".join(lines).split("\n\n")]):
        if not paragraph[0].lstrip().startswith(">>>"):
            paragraph[:] = [
                re.sub(r"`[^`]*`|(\|)", lambda m: r"\|" if m[1] else m[0], line) for line in paragraph
            ]
    lines[:] = "\n\n".join(map("\n".join, paragraphs)).split("\n")


def _set_dashes(app: Sphinx, tree: nodes.document) -> None:
    """Sphinx writes `--` after an argument's name, and leaves the dash to smart quotes, which are off."""
    for field in tree.findall(nodes.field_body):
        for text in list(field.findall(nodes.Text)):
            if text == " -- ":
                text.parent.replace(text, nodes.Text(" – "))


def _keep_ratios_whole(app: Sphinx, tree: nodes.document) -> None:
    """No line breaks inside class counts such as 6 : 3."""
    for text in list(tree.findall(nodes.Text)):
        if isinstance(text.parent, nodes.FixedTextElement | nodes.literal | nodes.math):
            continue
        joined = re.sub(r"(?<=\d) : (?=\d)", "\N{NO-BREAK SPACE}:\N{NO-BREAK SPACE}", text)
        if joined != text:
            text.parent.replace(text, nodes.Text(joined))


def _hide_constructors(
    app: Sphinx, what: str, name: str, item: object, options: object, signature: str | None, returns: object
) -> tuple[str, None] | None:
    """Functions make the package's objects, and the classes' own arguments are private."""
    return ("", None) if signature and what in ("class", "exception") else None


def setup(app: Sphinx) -> None:
    app.add_config_value("recordings", {}, "env")  # each chapter's file, by the name of its page
    app.add_config_value("repository", "", "html")
    app.add_config_value("branch", "main", "html")
    app.add_html_math_renderer(
        "mathml",
        (partial(maths.typeset, inline_mathml), None),
        (partial(maths.typeset, display_mathml), None),
    )
    app.connect("builder-inited", lambda app: setattr(app.builder, "search", False))
    app.connect("builder-inited", front.build_wheel)
    app.connect("source-read", _prepare_source)
    app.add_transform(anchors.SpareTheFrame)
    app.connect("doctree-read", front.link_site_pages)
    app.connect("doctree-read", _unlink_folders)
    app.connect("doctree-read", _set_dashes)
    app.connect("doctree-read", _keep_ratios_whole)
    app.connect("autodoc-process-docstring", _escape_bars)
    app.connect("autodoc-process-signature", _hide_constructors)
    app.connect("html-page-context", frame.fill)
    app.connect("html-page-context", anchors.warn_of_clashes)
    app.connect("html-page-context", front.offer_wheel)
    app.connect("html-collect-pages", frame.search_pages)
    app.connect("html-collect-pages", front.front_pages)
    app.connect("build-finished", search.write_sections)
