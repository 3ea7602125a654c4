"""The two catalogues agree with each other, and with the code that draws on them."""

import ast
import re
import tomllib
from pathlib import Path

import pytest

import dtnotes as dt
from dtnotes._api.pruning import METHODS
from dtnotes._engine.criteria import CRITERIA
from dtnotes._messages import Math, plain, say

PACKAGE = Path(dt.__file__).parent
FILLED = re.compile(r"\$.+?\$|\{(\w+)\}")


def catalogue(language):
    """Each key's templates: one, or its singular and its plural."""
    return {
        f"{path.stem}.{name}": [entry] if isinstance(entry, str) else [entry["one"], entry["other"]]
        for path in (PACKAGE / "_messages" / language).glob("*.toml")
        for name, entry in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }


ENGLISH, CHINESE = catalogue("en"), catalogue("zh")
AREAS = {key.partition(".")[0] for key in ENGLISH}


def placeholders(templates):
    return {name for template in templates for name in FILLED.findall(template) if name}


def pattern(key):
    """What a key in the code can stand for, as a regular expression. None if it is a variable."""
    if isinstance(key, ast.Constant):
        return re.escape(key.value)
    if isinstance(key, ast.JoinedStr):
        return "".join(
            re.escape(part.value) if isinstance(part, ast.Constant) else ".*" for part in key.values
        )
    return None


def faults(source):
    """The keys in some source that the catalogue lacks, and the placeholders that a call leaves unfilled."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            # A key may be picked in one place and said in another.
            key = re.fullmatch(
                r"(\w+)\.(?!(?:csv|css|html|json|md|pdf|png|py|tex|toml)$)\w*[a-z0-9]", node.value
            )
            if key and key[1] in AREAS and node.value not in ENGLISH:
                yield node.value
        elif isinstance(node, ast.Call) and getattr(node.func, "id", None) == "say":
            if (wanted := pattern(node.args[0])) is None:
                continue
            given = {keyword.arg for keyword in node.keywords}
            keys = [key for key in ENGLISH if re.fullmatch(wanted, key)]
            if not any(None in given or placeholders(ENGLISH[key]) <= given for key in keys):
                yield ast.unparse(node)


def test_both_languages_have_the_same_keys():
    assert sorted(ENGLISH.keys() ^ CHINESE.keys()) == []


def test_both_languages_have_the_same_placeholders():
    shared = ENGLISH.keys() & CHINESE.keys()
    assert [key for key in sorted(shared) if placeholders(ENGLISH[key]) != placeholders(CHINESE[key])] == []


def test_every_criterion_and_pruning_method_has_its_words():
    wanted = {f"pruning.{name}_title" for name in METHODS}
    for name, criterion in CRITERIA.items():
        ranked_by = criterion.decrease_name if criterion.by_decrease else criterion.remaining_name
        wanted |= {f"criteria.{name}_name", f"criteria.{name}_rule", f"criteria.{ranked_by}_merit"}
        wanted |= {f"criteria.{each}_column" for each in (criterion.remaining_name, ranked_by)}
        wanted |= set() if criterion.regression else {f"criteria.{name}_cost", f"criteria.{name}_left"}
    assert sorted(wanted - ENGLISH.keys()) == []


def test_no_sentence_is_left_in_english():
    def words(template):
        return len(re.findall("[A-Za-z]+ ", re.sub(r"\$.+?\$|`.+?`", "", template)))

    copied = [key for key in CHINESE if CHINESE[key] == ENGLISH.get(key) and words(CHINESE[key][0]) > 2]
    assert copied == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_markup_is_left_in_plain_text(language):
    dt.set_language(language)
    for key, templates in catalogue(language).items():
        for count in (1, 2):
            text = plain(say(key, **dict.fromkeys(placeholders(templates), "x") | {"n": count}))
            assert not re.search(r"\*\*|`", text), key
        for formula in re.findall(r"\$(.+?)\$", " ".join(templates)):
            assert "\\" not in str(Math(formula)), key


def test_the_code_uses_only_keys_that_exist_and_fills_their_placeholders():
    found = {path: list(faults(path.read_text(encoding="utf-8"))) for path in PACKAGE.rglob("*.py")}
    assert {name: wrong for name, wrong in found.items() if wrong} == {}


@pytest.mark.parametrize(
    "source",
    [
        'say("tree.nonsense")',
        'say("nonsense.leaf")',
        'say("tree.leaf")',
        'say(f"tree.{x}_z")',
        'k = "why.not"',
    ],
)
def test_that_check_can_fail(source):
    assert list(faults(source))


def test_a_value_is_never_taken_for_markup():
    assert plain(say("tree.leaf", prediction="{n} $x$ **y** `z`")) == "This is a leaf: {n} $x$ **y** `z`."


def test_working_takes_the_language_of_the_moment_it_is_shown():
    gain = dt.information_gain(dt.load("loan", language="zh"), "年龄")
    assert str(gain).startswith("Information gain for A = 年龄, on 15 rows.")
    dt.set_language("zh")
    assert str(gain).startswith("在 15 个样本上求信息增益，特征为 A = 年龄。")


def test_a_space_stands_beside_a_latin_value_but_not_between_chinese_words():
    dt.set_language("zh")
    assert str(say("tables.no_rows", source=say("tables.pasted_text"))).startswith("粘贴的文本没有数据行")
    assert str(say("tables.no_rows", source="a.csv")).startswith("a.csv 没有数据行")
    assert str(say("why.under", place="纹理 = 清晰", step="")) == "在纹理 = 清晰之下："
    assert str(say("why.under", place="x ≤ 2", step="")) == "在 x ≤ 2 之下："
