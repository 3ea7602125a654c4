"""The fonts in which matplotlib draws, and what it does with a character that none of them has."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text
from noto_cjk_sans_jp_regular import FONT_PATH

from dtnotes._messages import Notice, say

_SIMPLIFIED_CHINESE = (
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "Source Han Sans CN",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Heiti SC",
    "SimHei",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
)
# It covers Chinese, but with the Japanese shapes of some characters, so it comes last.
_PACKAGED = "Noto Sans CJK JP"
_REGULAR = 400
_BOLD = 700
_NAMED_GLYPHS = 5  # in the warning


def _offer_both_weights(family: str) -> None:
    """Let the nearest face stand in for a weight that the family lacks, which findfont would log."""
    faces = [face for face in fontManager.ttflist if face.name == family]
    for weight in (_REGULAR, _BOLD):
        if all(face.weight != weight for face in faces):
            distances = [abs(face.weight - weight) if isinstance(face.weight, int) else 0 for face in faces]
            nearest = faces[distances.index(min(distances))]
            fontManager.ttflist.append(replace(nearest, weight=weight))


@cache
def _families() -> tuple[str, ...]:
    installed = {face.name for face in fontManager.ttflist}
    if not any(face.name == _PACKAGED and face.weight == _REGULAR for face in fontManager.ttflist):
        fontManager.addfont(str(FONT_PATH))
    of_the_system = [family for family in _SIMPLIFIED_CHINESE if family in installed]
    chinese = [*of_the_system[:1], _PACKAGED]
    for family in chinese:
        _offer_both_weights(family)
    return ("DejaVu Sans", *chinese)


def font_families() -> list[str]:
    """The families to give a text, in the order in which they are searched for each character."""
    return list(_families())


def weight(bold: bool) -> int:
    return _BOLD if bold else _REGULAR


@cache
def has_glyph(character: str, bold: bool) -> bool:
    for family in _families():
        font = get_font(findfont(FontProperties(family=[family], style="normal", weight=weight(bold))))
        if font.get_char_index(ord(character)):
            return True
    return False


def _stand_ins(text: Text) -> dict[int, str]:
    """A translation table for the characters of a text that cannot be drawn."""
    weight = text.get_fontweight()
    bold = weight >= 600 if isinstance(weight, int) else "bold" in weight
    table = {}
    for character in text.get_text():
        if character != "\n" and not has_glyph(character, bold):
            table[ord(character)] = " " if character.isspace() else "□"
    return table


def replace_missing_glyphs(texts: Iterable[Text]) -> dict[int, str]:
    """Put □ for what no font has, and say so once, where matplotlib would warn of each at every draw."""
    replaced: dict[int, str] = {}
    for text in texts:
        stand_ins = _stand_ins(text)
        if stand_ins:
            text.set_text(text.get_text().translate(stand_ins))
            replaced |= stand_ins
    missing = [code for code, stand_in in replaced.items() if stand_in != " "]
    if missing:
        names = [f"{chr(code)!r} (U+{code:04X})" for code in missing[:_NAMED_GLYPHS]]
        if len(missing) > _NAMED_GLYPHS:
            names.append("…")
        warnings.warn(Notice(say("pictures.missing_glyphs", characters=names)), stacklevel=2)
    return replaced
