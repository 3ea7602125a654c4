"""The book, opened from its files with outside requests blocked."""

import shutil
from urllib.parse import unquote, urlsplit

import click
import nbformat
import pytest
from nbformat.v4 import new_output

from tools import book, refresh
from tools.browser import offline_tab

from . import checks
from .support import CHAPTERS, LABEL_CELLS, LOAD_LABELS, chapter_id, labels_not_shown, write_notebook

pytestmark = pytest.mark.browser

ANSWER = r"""# Odd labels

See [the manual](../docs/page.md#a-heading), [its folder](../docs) and [中文](zh/01_odd.ipynb).

<details><summary>Answer</summary>

It is $\frac{1}{2}$:

```python
print("$a$")
```

</details>
"""


@pytest.fixture(scope="module", autouse=True)
def _tools():
    pytest.importorskip("myst_nb", reason="the dependency group `book` is not installed")
    if shutil.which("npm") is None:
        pytest.skip("npm is not on the PATH")


@pytest.fixture
def tab(browser):
    with offline_tab(browser, width=1280, dark=True) as tab:
        failures = []
        tab.page.on("pageerror", lambda error: failures.append(error.message))
        tab.page.on("requestfailed", lambda request: failures.append(request.url))
        yield tab
        assert tab.blocked == []
        # Sphinx's search asks for excerpts, which a browser refuses to a page opened from a file.
        assert [each for each in failures if not each.endswith((".html", "Failed to fetch"))] == []


def typeset(page):
    page.evaluate("window.MathJax?.startup?.promise.then(() => null)")
    return page.locator("article.bd-article")


def visit(tab, file):
    tab.page.goto(file.as_uri())
    return typeset(tab.page)


def unfolded(article):
    article.evaluate("article => article.querySelectorAll('details').forEach(fold => fold.open = true)")
    return article


def search(tab, site, words):
    tab.page.goto(f"{(site / 'search.html').as_uri()}?q={words}")
    tab.page.wait_for_selector(".search-summary:text-matches('finished|did not match')")
    links = tab.page.locator("#search-results li > a").evaluate_all(
        "links => links.map(link => link.pathname)"
    )
    return {link.removeprefix(urlsplit(site.as_uri()).path) for link in links}


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    site = tmp_path_factory.mktemp("course") / "book"
    book.build(book.ROOT, site)
    return site


@pytest.mark.parametrize("chapter", CHAPTERS, ids=chapter_id)
def test_a_chapter_reads_well_and_has_all_its_outputs(tab, site, chapter):
    article = unfolded(visit(tab, site / "notebooks" / f"{chapter_id(chapter)}.html"))
    assert checks.faults(article) == {}
    cells = nbformat.read(chapter, as_version=4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    alts = [each.metadata["image/png"]["alt"] for each in outputs if "image/png" in each.get("data", {})]
    assert (
        article.locator(".text_html > img").evaluate_all("images => images.map(image => image.alt)") == alts
    )
    filled = article.locator(".cell_output").evaluate_all(
        "all => all.filter(each => each.offsetHeight > 12).length"
    )
    assert filled == sum(bool(cell.get("outputs")) for cell in cells)


def test_every_page_is_in_the_contents_and_every_link_leads_somewhere(tab, site):
    visit(tab, site / "index.html")
    listed = tab.page.locator(".bd-docs-nav a.reference").evaluate_all(
        "links => links.map(link => link.href)"
    )
    sources = [*CHAPTERS, *book.ROOT.glob("docs/*.md"), book.ROOT / "docs" / "api.rst"]
    assert {(site / each.relative_to(book.ROOT)).with_suffix(".html").as_uri() for each in sources} <= set(
        listed
    )

    links, places = set(), {each.as_uri() for each in site.rglob("*") if each.is_file()}
    for url in [tab.page.url, (site / "README.html").as_uri(), *listed]:
        tab.page.goto(url)
        article = typeset(tab.page)
        assert checks.broken_maths(article) + checks.without_alt_text(article) == [], url
        links |= set(article.locator("a[href]").evaluate_all("links => links.map(link => link.href)"))
        places |= {
            f"{url}#{name}" for name in tab.page.locator("[id]").evaluate_all("all => all.map(e => e.id)")
        }
    internal = {unquote(link).removesuffix("#") for link in links if link.startswith("file:")}
    assert internal - set(map(unquote, places)) == set()


def test_search_finds_a_chapter_and_a_function(tab, site):
    assert {"/notebooks/01_entropy.html", "/docs/api.html"} <= search(tab, site, "entropy")


def test_the_api_reference_has_every_public_name(tab, site):
    import dtnotes as dt

    article = visit(tab, site / "docs" / "api.html")
    described = set(article.locator("dt[id]").evaluate_all("terms => terms.map(term => term.id)"))
    modules = [dt, dt.practice, dt.figures, dt.widgets]
    public = {
        f"{each.__name__}.{name}"
        for each in modules
        for name in each.__all__
        if callable(getattr(each, name))
    }
    assert public | {"dtnotes.Tree.prune"} <= described


@pytest.fixture(scope="module")
def small_site(browser, tmp_path_factory):
    source = tmp_path_factory.mktemp("small")
    (source / "notebooks" / "zh").mkdir(parents=True)
    (source / "docs").mkdir()
    (source / "README.md").write_text("# Home\n", encoding="utf-8")
    (source / "docs" / "page.md").write_text("# Page\n\n## A heading\n", encoding="utf-8")
    write_notebook(
        source / "notebooks" / "zh" / "01_odd.ipynb", prose=["# 标签\n\n先算经验熵再用信息增益比来剪枝。"]
    )
    refresh.refresh(
        write_notebook(source / "notebooks" / "01_odd.ipynb", LOAD_LABELS, *LABEL_CELLS, prose=[ANSWER])
    )
    book.build(source, source / "build")
    return source / "build"


def test_labels_are_literal(tab, small_site):
    article = visit(tab, small_site / "notebooks" / "01_odd.html")
    assert checks.broken_maths(article) == []
    for output, (code, labels) in zip(
        article.locator(".cell_output").all(), LABEL_CELLS.items(), strict=True
    ):
        assert labels_not_shown(output, labels) == [], code


def test_an_answer_unfolds_and_links_are_followed(tab, small_site):
    answer = visit(tab, small_site / "notebooks" / "01_odd.html").locator("details")
    formula = answer.locator("mjx-container > svg")
    assert (formula.count(), formula.is_visible()) == (1, False)
    answer.locator("summary").press("Enter")
    formula.wait_for()
    assert answer.locator("pre").inner_text().strip() == 'print("$a$")'
    tab.page.get_by_role("link", name="the manual").click()
    tab.page.wait_for_url("**/docs/page.html#a-heading")


@pytest.mark.parametrize(
    ("words", "found"), [("熵", 1), ("剪枝", 1), ("信息增益", 1), ("基尼", 0), ("枝剪", 0)]
)
def test_search_finds_chinese_words_inside_a_sentence(tab, small_site, words, found):
    assert list(search(tab, small_site, words)) == ["/notebooks/zh/01_odd.html"] * found


def test_a_warning_fails_the_build_and_leaves_the_last_site(tmp_path, capfd):
    source, site = tmp_path / "source", tmp_path / "site"
    (source / "notebooks").mkdir(parents=True)
    site.mkdir()
    (site / "index.html").write_bytes(b"as it was")
    home = "# Home\n\n[a](gone.md) [b](notebooks/01.ipynb#nowhere)\n\n### Too deep\n"
    (source / "README.md").write_text(home, encoding="utf-8")
    path = write_notebook(source / "notebooks" / "01.ipynb", "plot()", prose=["# One"])
    notebook = nbformat.read(path, as_version=4)
    notebook.cells[1].outputs = [new_output("display_data", {"image/png": ""})]
    nbformat.write(notebook, path)
    with pytest.raises(click.ClickException):
        book.build(source, site)
    said = capfd.readouterr().err
    assert [each for each in ("gone", "nowhere", "H1 to H3", "no alt text") if each not in said] == []
    assert (site / "index.html").read_bytes() == b"as it was"
