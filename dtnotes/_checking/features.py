"""Reading the features that a tree tests from a list or a sentence: "The root is weather, then wind"."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from dtnotes._messages import say, suggestion
from dtnotes._tables import Table

from .answers import LONGEST
from .formula import UnreadableError

# Words that say nothing about which features are meant. Any other may be a misspelt name, or turn the sense.
_FILLERS = """
    a all also an and answer are as at attribute attributes be because below best both branch branches by
    child children choose chose chosen comes else feature features final finally first followed following
    for from gain got has has have highest i id3 if ig in information internal is it its largest last lastly
    leaf leaves left level my next node nodes of on one order other others plus right root s second secondly
    select selected side so split splits splitting start starts sub subtree test tested testing tests that
    the then there these third this three to top tree two under use used uses using was we when where which
    will with
"""
_CHINESE_FILLERS = (
    "[根子叶]?[结节]点|根|然后|其次|接着|之后|首先|最后|其[他余它]|特征|属性|分支|划分|测试|选择?|(?:决策)?树"
    "|信息增益|最大|答案?|依次|分别|使用|用到?|以及|还有|作?为|第[一二三]|下面"
    "|[是和与及再先按的了在有个层下中时后对]"
)
_NUMBERING = "st|nd|rd|[b-d]|ii+"
_FILLER = "|".join([*_FILLERS.split(), f"(?:{_CHINESE_FILLERS})++", _NUMBERING])
_ROOT = r"(?:\broot(?: node)?\b|根[结节]点|根)"
_LATER = r"\b(?:second(?:ly)?|2nd|third|3rd|last(?:ly)?|finally)\b|第[二三]|其次|最后"
_FOLLOWS_A_WORD = r"(?:on|of|feature|attribute|split|test|node|leaf|tree|subtree|branch|child)\b"
_MARK = "\0"  # stands where a feature was named


def features_named(answer: object, table: Table) -> list[str]:
    """The features in an answer, the root first. The list is empty if it names none."""
    if isinstance(answer, list | tuple) and all(isinstance(item, str) for item in answer):
        answer = ",".join(answer)
    if not isinstance(answer, str) or len(answer) > LONGEST:
        return []
    text = _folded(answer).replace(_MARK, " ")
    spellings = _spellings(table)
    # "no" may be a value in the table, but in "weather, no wind" it is a word.
    if re.search(rf"(?:\b(?:no|not|none)|[无没]有?|不是?) ?{_any_of(spellings)}", text):
        raise UnreadableError(say("practice.which_features"))

    text = _with_plain_words_apart(text, spellings)
    named: list[str] = []

    def marked(found: re.Match[str]) -> str:
        if found[0] not in spellings:
            return " "
        named.append(spellings[found[0]])
        return _MARK

    text = re.sub(_any_of([*spellings, *_other_words(table)]), marked, text)
    for word in re.findall(r"[a-z]+|[^\W_a-z0-9]+", text):
        if not _is_filler(word):
            likely = suggestion(word, [column.name for column in table.columns])
            raise UnreadableError(say("practice.not_a_feature", name=word), likely)
    if not named:
        return []
    return list(dict.fromkeys([named[_root_among(text)], *named]))


def _with_plain_words_apart(text: str, spellings: Collection[str]) -> str:
    """A feature may be called "root", "level" or "A", and a sentence may use that word in its own sense."""
    if "root" in spellings:
        calls_root = rf"\broot(?= node\b| ?(?:[:=]|is) ?{_any_of(spellings)})"
        at_root = r"\b(?:at|as|is|under|below) the root\b|\b(?:at|as) root\b|\(root\)"
        # The Chinese word says the same, and is no feature's name.
        text = re.sub(f"{calls_root}|{at_root}", lambda found: found[0].replace("root", "根"), text)
    for word in filter(_is_filler, spellings):
        is_in_a_phrase = re.search(rf"\b{word} (?:[0-9]\b|{_FOLLOWS_A_WORD})|^\(?{word}\) ?\w", text)
        is_led_in = len(word) > 1 and re.search(rf"\b(?:first|second|next|top|we|i|it) {word}\b", text)
        if is_in_a_phrase or is_led_in:
            raise UnreadableError(say("practice.which_features"))
    return text


def _spellings(table: Table) -> dict[str, str]:
    """Each feature by its name, singular, plural or with no punctuation, and as the working's A₁ or A₂."""
    names = [str(column.name) for column in table.columns]
    spellings: dict[str, str] = {}
    for position, name in enumerate(names, 1):
        singular = _folded(name).removesuffix("s") or "s"
        in_words = " ".join(re.findall(r"[^\W_]+", _folded(name))) or singular
        spellings |= dict.fromkeys(
            [singular, f"{singular}s", in_words, f"a{position}", f"a_{position}"], name
        )
    # A feature that is called A2 is meant by that, wherever it stands.
    spellings |= {_folded(name): name for name in names}
    return spellings


def _other_words(table: Table) -> list[str]:
    """Those of the table that describe a tree's branches and leaves."""
    values = [value for column in (*table.columns, table.outcome) for value in column.values]
    return [_folded(str(word)) for word in (table.outcome.name, *values)]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def _any_of(words: Iterable[str]) -> str:
    """A pattern for whole words, the longest first. Chinese has no spaces to tell where a word ends."""
    longest_first = sorted(words, key=len, reverse=True)
    return f"(?<![a-z])(?:{'|'.join(map(re.escape, longest_first))})(?![a-z])"


def _root_among(text: str) -> int:
    """Which mark is the root: the one that is called so, or else the first."""
    if len(re.findall(rf"{_ROOT} ?(?:[:=是为]|is) ?{_MARK}", text)) > 1:
        raise UnreadableError(say("practice.which_features"))
    clauses = re.split(r"[,;.。\n]|\bthen\b|然后", text)
    for position, clause in enumerate(clauses):
        called = re.search(_ROOT, clause)
        if called is None or _MARK not in clause:
            continue
        earlier = "".join(clauses[:position]).count(_MARK)
        before = clause[: called.start()]
        if re.search(r"\b(?:under|below|from|of)\b", before) or re.match("之?[下后]", clause[called.end() :]):
            continue  # it is about what lies below the root
        if before.count(_MARK) > 1 and _MARK in clause[called.end() :]:
            raise UnreadableError(say("practice.which_features"))
        # "wind and weather (root)" calls the last before it so, and "root: weather" the first after it.
        return earlier + max(before.count(_MARK) - 1, 0)
    if _is_out_of_order(text):
        raise UnreadableError(say("practice.which_features"))
    return 0


def _is_out_of_order(text: str) -> bool:
    """As in "wind under weather", "2. wind 1. weather" and "wind second, weather first"."""
    before, _, after = text.partition(_MARK)
    between, has_next, rest = after.partition(_MARK)
    is_below = re.fullmatch(
        r"[ a-z(]*(?:\b(?:under|below|following|(?:child|subtree) of)\b[ a-z]*|(?:<-+|←) *)", between
    )
    is_below_in_chinese = re.fullmatch(" ?[是在] ?", between) and re.match(" ?[之的]?[下后子]", rest)
    if (
        has_next
        and (is_below or is_below_in_chinese)
        and not re.search(r"\b(?:it|that|this|then|and)\b", between)
    ):
        return True
    if re.search(_LATER, before) or re.match(rf"[ (]*(?:is |comes )?(?:the )?(?:{_LATER})\)? ?[,;.]", after):
        return True
    first = re.search(r"\b(?:first|1st|top)\b|(?<![0-9.])1[.)](?![0-9])|第一|首先", text)
    if first is None:
        return False
    if re.search(_LATER, text[: first.start()]):
        return True
    earlier_clauses = re.split("[,;]", text[: first.start()])[:-1]
    return any(_MARK in clause for clause in earlier_clauses) or bool(re.match(r"\W*[23]", text))


def _is_filler(word: str) -> bool:
    return re.fullmatch(_FILLER, word) is not None
