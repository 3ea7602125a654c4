"""The chapters as decks of slides."""

import nbformat
import pytest
from nbconvert import SlidesExporter
from traitlets.config import Config

from tools.slides import mark_slides, tag_overflow

from .chapters import ENGLISH, name


@pytest.mark.parametrize("path", ENGLISH, ids=name)
def test_the_stored_slides_are_those_that_refresh_would_mark(path):
    stored, fresh = nbformat.read(path, as_version=4), nbformat.read(path, as_version=4)
    mark_slides(fresh)
    tag_overflow(fresh)
    assert stored.cells == fresh.cells


def test_a_deck_has_a_slide_for_each_section_and_no_answer_or_long_working():
    notebook = nbformat.read(ENGLISH[12], as_version=4)
    config = Config({"TagRemovePreprocessor": {"remove_single_output_tags": {"overflow"}}})
    deck, _ = SlidesExporter(config=config).from_notebook_node(notebook)
    sections = sum(cell.source.startswith("#") for cell in notebook.cells if cell.cell_type == "markdown")
    assert deck.count("<section") > 2 * sections > 20
    for shown in ("One round by hand", "What is its say this time?", "rows that the vote gets wrong"):
        assert shown in deck
    for left_out in ("believe the opposite", "No answer yet", "Round 2", "Every row has a weight"):
        assert left_out in nbformat.writes(notebook)
        assert left_out not in deck
