"""The solver's and the quiz's pages, on a phone, with the package running in the browser."""

import base64
import html
import re
import shutil
from urllib.parse import quote, urlencode

import pytest
from click.testing import CliRunner
from openpyxl import Workbook
from playwright.sync_api import expect

from dtnotes._cli.solve import command
from dtnotes._solution import ALGORITHMS
from dtnotes._tables.read.built_in import BUILT_IN
from tools import book
from tools.browser import PATIENCE, find, offline_tab
from tools.serving import served

from .reader import PHONE, SETTLED, faults, reading, touch, visit

pytestmark = pytest.mark.browser

WALKS = "sky,wind,walk\nsun,calm,yes\nsun,gale,yes\nrain,calm,no\nrain,gale,no\nfog,calm,yes\nfog,gale,no\n"
TEXTBOOK_TABLES = [name for name in BUILT_IN if name not in ("iris", "penguins", "votes")]
LEARNERS = [name for name, algorithm in ALGORITHMS.items() if "data" in algorithm.needs]
FEW = {"forest": {"trees": "2"}, "adaboost": {"rounds": "2"}}
FEW |= {"gradient_boosting": {"rounds": "2"}, "xgboost": {"rounds": "2"}}

# Follows a link, and gives the solution's text and its file, or else the message.
SOLVED = """async fragment => {
    const panel = document.querySelector(".live"), named = name => panel.querySelector(`[data-name=${name}]`);
    const idle = async () => {
        while (panel.ariaBusy == "true") await new Promise(done => setTimeout(done, 5));
    };
    await new Promise(done => {
        addEventListener("hashchange", done, {once: true});
        location.hash = fragment;
    });
    await idle();
    if (!named("solution")) return {message: panel.textContent};
    named("make-file").click();
    await idle();
    const solution = named("solution").cloneNode(true);
    solution.querySelector("nav")?.remove();
    return {text: solution.textContent, file: named("link").firstChild.href};
}"""


@pytest.fixture(scope="module")
def site(book_tools, tmp_path_factory):
    source = tmp_path_factory.mktemp("pages")
    (source / "README.md").write_text("# Home\n", encoding="utf-8")
    book.build(source, source / "site", [])
    yield source / "site"
    shutil.rmtree(source)


@pytest.fixture
def host(site):
    with served(site) as host:
        yield host


def named(page, name):
    page.evaluate(SETTLED)
    return page.locator(f"[data-name={name}]")


def words_of(text):
    return "".join(text.split())


def compare_with_the_command(page, table, flags, file):
    """Gives whether there is a solution. If there is, it is the command's; if not, the command has none."""
    shown = page.evaluate(SOLVED, urlencode({"table": table, **flags, "full": 1}, quote_via=quote))
    arguments = [table, *(f"--{name}={value}" for name, value in flags.items()), "--full", "-o", str(file)]
    done = CliRunner().invoke(command, arguments)
    if done.exit_code:
        assert isinstance(done.exception, ValueError), arguments
        assert re.search("cannot be solved|First, a question", shown["message"]), arguments
        return False
    written = file.read_text(encoding="utf-8")
    assert "file" in shown, (arguments, shown)
    assert base64.b64decode(shown["file"].partition(",")[2]).decode() == written, arguments
    # The page has the same sections, with the answers first.
    top, *sections = re.split("(?=<h2)", written.partition("<body>")[2])
    sections.sort(key=lambda section: not re.match('<h2 id="(tree|questions)"', section))
    # Where the file names a flag, the page names its control.
    pieces = re.split("<code>--[^<]*</code>", "".join([top.partition("<nav>")[0], *sections]))
    texts = [words_of(html.unescape(re.sub("<[^>]*>", "", piece))) for piece in pieces]
    assert re.fullmatch(".{1,60}?".join(map(re.escape, texts)), words_of(shown["text"])), arguments
    return True


def test_the_solution_is_the_commands_for_each_textbook_table_and_algorithm(browser, host, tmp_path):
    solved = set()
    with reading(browser, PHONE) as page:
        page.goto(f"{host.address}/solve.html")
        for table in TEXTBOOK_TABLES:
            for algorithm in LEARNERS:
                flags = {"algorithm": algorithm, **FEW.get(algorithm, {})}
                if compare_with_the_command(page, table, flags, tmp_path / "solution.html"):
                    solved |= {table, algorithm}
        for method in ("pessimistic", "cost_complexity"):
            flags = {"algorithm": "cart", "prune": method} | ({"folds": "3"} if "cost" in method else {})
            assert compare_with_the_command(page, "watermelon_missing", flags, tmp_path / "solution.html")
    assert solved == {*TEXTBOOK_TABLES, *LEARNERS}


def test_a_student_pastes_checks_downloads_and_uploads(each_browser, host, tmp_path):
    with reading(each_browser, PHONE, dark=True) as page:
        page.goto(f"{host.address}/solve.html")
        assert "sky = sunny" in named(page, "solution").inner_text()
        assert [each for each in host.asked if "_python" in each] == []

        page.locator("textarea").fill(WALKS)
        assert "sky = fog" in named(page, "solution").inner_text()
        assert page.url.endswith(f"#table={quote(WALKS, safe='')}")
        assert faults(page.locator("article")) == {}
        touch(page.get_by_role("button", name="Solve", exact=True))
        expect(page.locator(".solution-title")).to_be_in_viewport(timeout=PATIENCE * 1000)
        touch(page.locator(".solution .tree a").first)
        assert page.url.endswith(f"#table={quote(WALKS, safe='')}")
        assert page.locator("h3:focus").count() == 1

        for position in range(4):
            page.get_by_label("solution as").select_option(index=position)
            address = named(page, "link").locator("a").get_attribute("href")
            assert "0.667" in base64.b64decode(address.partition(",")[2]).decode()

        # One bit at the root, and one bit left in a third of the rows.
        touch(page.get_by_role("button", name="Check my answer"))
        page.get_by_label("Your answer").fill("1 − ⅓")
        page.get_by_label("Your answer").press("Enter")
        assert "✓" in named(page, "verdict").inner_text()
        assert faults(page.locator("article")) == {}

        touch(page.get_by_role("button", name="The solution"))
        workbook = Workbook()
        for line in WALKS.replace("fog", "mist").split():
            workbook.active.append(line.split(","))
        workbook.save(tmp_path / "walks.xlsx")
        (tmp_path / "gbk.csv").write_bytes("天气,散步\n晴天,是\n晴天,是\n下雨,否\n下雨,否\n".encode("gbk"))
        (tmp_path / "large.csv").write_bytes(b"a,b\n" * 300_000)
        for name, said in {"walks.xlsx": "sky = mist", "gbk.csv": "下雨", "large.csv": "up to 1 MB"}.items():
            page.locator("[type=file]").set_input_files(tmp_path / name)
            page.locator(".live", has_text=said).wait_for()
    assert [each for each in host.asked if "sky" in each] == []


def test_a_long_fit_is_stopped_and_the_link_is_kept(each_browser, host):
    with reading(each_browser, PHONE) as page:
        page.goto(f"{host.address}/solve.html#table=penguins&algorithm=forest&trees=9000&language=zh")
        page.locator(".python-status", has_text="Python").locator("progress").wait_for()
        touch(page.get_by_role("button", name="停止"))
        assert "已停止" in named(page, "messages").inner_text()
        named(page, "trees").locator("input").fill("2")
        touch(page.get_by_role("button", name="求解"))
        assert "随机森林" in named(page, "solution").inner_text()
        assert page.locator("#twin").get_attribute("href").endswith("algorithm=forest&trees=2")


def test_a_failed_download_says_so_and_the_quiz_goes_on_from_where_it_was(each_browser, host):
    host.withheld.append("libraries")
    with offline_tab(each_browser, **PHONE, touch=True) as tab:
        page = tab.page
        page.goto(f"{host.address}/quiz.html")
        page.get_by_label("Your answer").fill("99")
        page.evaluate(SETTLED)  # entering the box is one try, and the pause after typing is another
        assert "could not be downloaded" in page.locator(".python-status.failed").inner_text()
        host.withheld.clear()
        touch(page.get_by_role("button", name="Try again"))
        touch(page.get_by_role("button", name="Check"))
        assert "Not yet" in named(page, "feedback").inner_text()
        assert named(page, "feedback").evaluate("e => e.getBoundingClientRect().bottom - innerHeight") < 1
        touch(page.get_by_role("button", name="Show the solution"))
        assert "The answer is" in named(page, "feedback").inner_text()
        assert faults(page.locator("article")) == {}
        for _ in range(14):
            touch(page.get_by_role("button", name="Next problem"))
            touch(page.get_by_role("button", name="Show the solution"))
            assert "The answer is" in named(page, "feedback").inner_text()
        assert "Problem 15" in named(page, "the-view").inner_text()


def test_python_is_fetched_once_for_all_the_pages(browser, host, tmp_path):
    """With a profile on disk, since a private window keeps no large file."""
    launch = browser.browser_type.launch_persistent_context
    with launch(tmp_path, executable_path=find("chromium")) as profile:
        profile.set_default_timeout(PATIENCE * 1000)
        for link, said in {"solve.html#table=loan": "owns_house", "quiz.zh.html#kind=gini": "基尼"}.items():
            profile.pages[0].goto(f"{host.address}/{link}")
            profile.pages[0].locator(".live:not([aria-busy=true])", has_text=said).wait_for()
    parts = [each for each in host.asked if each.endswith(".bin")]
    assert len(parts) == len(set(parts)) > 0


def test_a_page_opened_from_a_file_says_how_to_serve_it(each_browser, site):
    with reading(each_browser, PHONE) as page:
        article = visit(page, site / "solve.html")
        assert "python -m http.server" in article.locator(".python-status").inner_text()
