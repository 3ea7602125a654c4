"""Each book's symbols, with the same numbers."""

import re

import pytest

import dtnotes as dt
from dtnotes._render.plaintext import Terminal
from tests.helpers import ROOT
from tests.reading import check_lines, prose
from tests.solution.support import Page
from tests.solution.test_formats import GITHUB, typeset

BOOKS = ["li_hang", "zhou", "mitchell", "han", "tan"]
CONVENTIONS = (ROOT / "docs" / "conventions.md").read_text(encoding="utf-8")
SYMBOLS = re.findall(r"(?m)^\| `(dt\.\w+\(data.*?\))` \| (.*) \|$", CONVENTIONS)


@pytest.mark.parametrize("book", BOOKS)
def test_the_symbols_are_those_of_the_documented_table(book):
    results = [eval(call, {"dt": dt, "data": dt.load("loan")}) for call, _ in SYMBOLS]
    dt.set_notation(book)
    expected = [row.split(" | ")[BOOKS.index(book)].replace("\\", "").strip("* ") for _, row in SYMBOLS]
    assert [re.split(" [=≈] ", repr(result))[0] for result in results] == expected
    assert len(expected) == 9


@pytest.mark.parametrize(
    ("book", "line"),
    [
        ("zhou", "Ent(D|a) = Σᵥ |Dᵛ|/|D| Ent(Dᵛ) = 6/15·Ent(D¹) + 9/15·Ent(D²)"),
        ("mitchell", "Entropy(S|A) = Σᵥ |Sᵥ|/|S| Entropy(Sᵥ)"),
        ("han", "Info_A(D) = Σⱼ |Dⱼ|/|D| Info(Dⱼ)"),
        ("tan", "Entropy(children) = Σⱼ N(vⱼ)/N(t) Entropy(vⱼ)"),
    ],
    ids=BOOKS[1:],
)
def test_no_number_changes_and_every_format_can_write_them(book, line):
    gain = dt.information_gain(dt.load("loan"), "owns_house")
    node = dt.c45(dt.load("watermelon_missing").rows(range(1, 12)), max_depth=2).explain(["curly"])
    before = [re.findall(r"\d\.\d+", str(working)) for working in (gain, node)]
    dt.set_notation(book)
    assert line in prose(gain)
    assert [re.findall(r"\d\.\d+", str(working)) for working in (gain, node)] == before
    check_lines(node)
    assert not re.search(r"\bH\(|g_R|\\", Terminal("ascii").spelled(str(node)) + Page(node.to_html()).text)
    shown = Page(GITHUB.render(source := node.to_markdown())).text
    assert [each for each in re.findall(r"(?s)\$\$.*?\$\$", source) if each not in shown] == []


def test_the_longest_symbols_fit_a_slide(tmp_path):
    frames = []
    for book in BOOKS[1:]:
        dt.set_notation(book)
        working = dt.gain_ratio(dt.load("watermelon_missing"), "colour").to_latex()
        frames.append(rf"\begin{{frame}}[allowframebreaks]{{W}} {working} \end{{frame}}")
    opening = r"\documentclass{beamer}\usepackage{amsmath,booktabs}\begin{document}"
    (tex := tmp_path / "slides.tex").write_text("\n".join([opening, *frames, r"\end{document}"]), "utf-8")
    assert "SplitInformation" in typeset(tex)


def test_an_unknown_book_is_refused():
    with pytest.raises(ValueError, match="li_hang, zhou, mitchell, han, tan"):
        dt.set_notation("quinlan")


def test_problems_and_slips_use_the_books_symbols():
    dt.set_notation("mitchell")
    assert "the information gain Gain(S, A) of A = " in dt.practice.problem("gain", seed=0).question
    assert "the entropy Entropy(S) of" in dt.practice.problem("entropy", seed=0).question
    # The wind leaves 0.892 bits, and 1 − 0.892 = 0.108.
    wind = dt.information_gain(dt.load("play_tennis"), "Wind")
    assert "takes 1 for Entropy(S)" in dt.check(wind, 0.108).message
    dt.set_notation("zhou")
    assert "Gain_ratio(D, a) of a = " in dt.practice.problem("gain_ratio", seed=0).question
