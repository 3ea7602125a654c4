"""The fonts of the course, which characters they have, and how wide those are."""

from dataclasses import replace
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from noto_cjk_sans_jp_regular import FONT_PATH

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
_REGULAR, _BOLD = 400, 700
_MEASURING_SIZE = 100


def _offer_both_weights(family: str) -> None:
    """Let the nearest face stand in for a weight that the family lacks, which findfont would log."""
    faces = [face for face in fontManager.ttflist if face.name == family]
    for weight in (_REGULAR, _BOLD):
        if all(face.weight != weight for face in faces):
            distances = [abs(face.weight - weight) if isinstance(face.weight, int) else 0 for face in faces]
            fontManager.ttflist.append(replace(faces[distances.index(min(distances))], weight=weight))


@cache
def _families() -> tuple[str, ...]:
    installed = {face.name for face in fontManager.ttflist}
    if not any(face.name == _PACKAGED and face.weight == _REGULAR for face in fontManager.ttflist):
        fontManager.addfont(str(FONT_PATH))
    chinese = [*[family for family in _SIMPLIFIED_CHINESE if family in installed][:1], _PACKAGED]
    for family in chinese:
        _offer_both_weights(family)
    return ("DejaVu Sans", *chinese)


def font_families() -> list[str]:
    """The families to give a text, in the order in which they are searched for each character."""
    return list(_families())


@cache
def _advance(character: str, bold: bool) -> float | None:
    """The width of a character in ems, in the first font that has it."""
    for family in _families():
        font = get_font(findfont(FontProperties(family=[family], style="normal", weight=weight(bold))))
        if font.get_char_index(ord(character)):
            font.set_size(_MEASURING_SIZE, 72)
            return font.load_char(ord(character)).linearHoriAdvance / 0x10000 / _MEASURING_SIZE
    return None


def weight(bold: bool) -> int:
    return _BOLD if bold else _REGULAR


def has_glyph(character: str, bold: bool = False) -> bool:
    return _advance(character, bold) is not None


def ems(text: str, bold: bool = False) -> float:
    """The width of one line, in units of the font size. A character that no font has counts as a square."""
    advances = (_advance(character, bold) for character in text)
    return sum(1.0 if advance is None else advance for advance in advances)
