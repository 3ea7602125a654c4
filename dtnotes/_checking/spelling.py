"""One spelling for the many ways to type a sign, a number or a joining word."""

import math
import re
import unicodedata

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉"
# A Chinese keyboard gives 。 for the point, 、 for the slash and 【】 for square brackets.
_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‒―", "-")
    | dict.fromkeys("×·⋅∙•∗・✕✖", "*")
    | dict.fromkeys("÷⁄∕、", "/")
    | dict.fromkeys("[{【〔", "(")
    | dict.fromkeys("]}】〕", ")")
    | dict.fromkeys("≈≃≅≒≐~→⇒", "=")
    | dict.fromkeys('$`&"“”\u200b\u200e\u200f\u2060\ufeff', "")
    | {"。": ".", "√": "sqrt", "’": "'", "\r": ""}
)
DIGITS = r"(?<![0-9])(?:[0-9]*+\.[0-9]++|[0-9]++)"
QUANTITY = (
    r"(?:\b(?:gain|ig|entropy|gini|index|impurity|ratio|information|info|error|sse|deviation|accuracy"
    r"|precision|recall|loss|alpha|weight|answer|ans|result|prediction|got|get)\b"
    r"|增益|熵|指数|[比率]|误差|标准差|信息|答案|结果|权[值重]|预测值|损失|α)"
)
UNITS = (
    r"bits?(?: of \w++|/\w++)?|比特|位|leaf|leaves|nodes?|rows?|errors|correct|right|wrong|approx(?:imately)?"
    rf"|rounded|[个片条]\w*+|左右|for(?: [^\W0-9]\w*+){{1,4}}+|squared|total|i think|{QUANTITY}"
)
_TO_SO_MANY = r"\(?(?:(?:rounded|correct) )?(?:to )?\b(?:[0-9]|two|three|four)"
_SPELLINGS = [
    # Markdown, TeX and Python
    (r"^(\*\*|')(.+)\1$|^(?:np\.)?float[0-9]*(?=\()", r"\2"),
    (r"\\(?:left|right|big+[lr]?|displaystyle|q?quad|[,;:! ()\\])|\\(?:begin|end)\(\w+\*?\)", " "),
    (r"\\(?:text\w*|math\w+|operatorname|rm)\(([^()]*)\)", r" \1"),
    (r"\\boxed|\\(?=theta)", ""),
    (r"\\alpha", "α"),
    (r"(?<=[0-9])\(,\)(?=[0-9])", ","),
    (r"\\(?:cdot|times|ast)|(?<=[0-9) ])x(?=[0-9( l])|\btimes\b|乘以?", "*"),
    (r"\\[dtc]?frac", " frac"),
    (r"\\(?=log|ln|lg|sqrt|exp|max|min|%)", " "),
    (r"\b(?:math|np|numpy)\.log(?![0-9])", "ln"),
    (r"\b(?:math|np|numpy)\.", ""),
    (r"\*\*|(?<=[0-9)])\.{6}(?=[0-9(])", "^"),  # the keyboard's …… is on the key for ^
    (r"--?>|=>|\\(?:to|rightarrow|implies)\b", "="),
    # A test is spelled as its low side: "x > 55" parts the rows as "x ≤ 55" does, and "x ≥ 60" as "x < 60".
    (r">=|\\geq?\b|[≥⩾]|大于等于|小于(?!等于)", "<"),
    (r"<=|=<|\\leq?\b|[>⩽]|小于等于|大于", "≤"),
    (rf"\bbetween (-?{DIGITS}) ?(?:and|-) ?(-?{DIGITS})", r"at (\1+\2)/2"),
    (rf"在?(-?{DIGITS}) ?[和与到至] ?(-?{DIGITS}) ?之间", r" at (\1+\2)/2"),
    (r"\blog 2 (?=[0-9(])|\bld\b", "log2 "),  # a subscript that was lost in copying
    (r"^([0-9]+\.)\(([0-9]+)\)$", r"\1" + r"\2" * 14),  # a recurring decimal
    (r"^'(?=[-.0-9])", ""),  # which keeps a spreadsheet from making a date of it
    (r"^0 ?\. ?([0-9]+)$", r"0.\1"),
    # Remarks on the rounding
    (
        rf"{_TO_SO_MANY} ?(?:d\.?p|s\.?f|sig\w*\.? fig\w*)\b\.?\)?",
        "",
    ),
    (rf"{_TO_SO_MANY} decimal(?:s| places?)\)?", ""),
    (r"\(?(?:保留|精确到)\w{1,5}位(?:小数|有效数字)?\)?", ""),
    # The row that was asked about
    (r"\((?:for )?row [0-9]+\)|\b(?:for|of) row [0-9]+\b", ""),
    # Arithmetic in words
    (rf"百分之 ?({DIGITS})", r"\1%"),
    (r"([0-9]+) ?分之 ?([0-9]+)", r"\2/\1"),
    (
        r"(?<=[0-9])(?: (?:rows?|correct|right|wrong|errors?))* (?:out of|of|in|over) (?=[0-9])"
        r"|\\div|\bdivided by\b|除以",
        "/",
    ),
    (r"\bper ?cent\b", "%"),
    (r"\b(?:minus|negative)\b|负|减去?", "-"),
    (r"\bplus\b|加上?", "+"),
    (r"(?<![0-9./^_])(?<!log)(?<!log )([0-9]+) +([0-9]+/[0-9]+) *$", r"(\1+\2)"),
    # What joins the parts of a clause, and what joins clauses
    (r"\((?:exactly|精确值为) *(.*)\)", r"=\1"),
    (r"\\(?:approx|simeq)|'s\b", "="),
    (r"\b(?:about|around|roughly|exactly|is|was|equals?(?: to)?|gives|giving|yields|becomes)\b", "="),
    (r"\bapprox(?:imately\b|\.|\b)(?= *[-0-9.])|约?等于|大?约[为是]?|[为是]|得到?", "="),
    (
        r"(?<![0-9 ]) *:|: +(?![0-9]+\b(?!\.))",
        "=",
    ),
    ("@", " at "),
    (r"\b(?:or|and|so|with|thus|hence|therefore|which|i\.e)\b\.?|或者?|即|所以|因此|∴", ","),
    (r"\s*\n\s*(?=[=+*/])|(?<=[-=+*/(])\s*\n", " "),
    (r"\n|\.(?= *[^\W0-9])(?!e[-+]?[0-9])", ";"),
    (r"\s+", " "),
    (
        r"^ ?(?:\(?[a-d]\) ?|[0-9]\) |[1-9]\. (?=[0-9]*\.[0-9]))(?=[^ =])",
        "",
    ),  # the letter or number of a question's part
    (rf"({QUANTITY})(?: of)? ?(?=[-+]?\.?[0-9])", r"\1="),
]


def spelled(text: str) -> str:
    """The text in lower case, with one spelling for each sign."""
    text = re.sub(f"[{_RAISED}]+", r"^(\g<0>)", text)
    text = re.sub(f"[{_LOWERED}]+", r"_(\g<0>)", text)
    text = re.sub(r"^\s*([0-9]+)·([0-9]+)\s*$", r"\1.\2", text)  # a raised decimal point
    text = re.sub(r"(?<![0-9.])0·(?=[0-9]{2})", "0.", text)
    text = re.sub("[¼-¾⅐-⅞]", r" \g<0> ", text)
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS).lower().strip()
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text


def with_points(text: str, near: float) -> str:
    """The text with no separators of thousands, and with a point for each decimal comma."""

    def one_number(found: re.Match[str]) -> str:
        whole = found[0].replace(",", "")
        fraction = found[0].replace(",", ".")
        if re.search(r"\.[0-9]", text) or fraction.count(".") > 1:
            return whole
        return whole if abs(near) > math.sqrt(float(whole) * float(fraction)) else fraction

    start = r"(?<![0-9.,])[1-9][0-9]{0,2}"
    text = re.sub(rf"{start}(?:[ '][0-9]{{3}})+(?![0-9/])", lambda found: re.sub("[ ']", "", found[0]), text)
    text = re.sub(rf"{start}(?:\.[0-9]{{3}})+(?=,[0-9]+ ?$)", lambda found: found[0].replace(".", ""), text)
    text = re.sub(rf"{start}(?:,[0-9]{{3}})+(?![0-9])", one_number, text)
    if re.search(r"[0-9]\.[0-9]", text) and not re.search(r"(?<![0-9.])0,[0-9]+(?![0-9.])", text):
        return text
    # Only a number that starts with 0 has a decimal comma where it could end an argument, as in log(8,2).
    decimal_comma = r"(?<![0-9.,/])(0(?=,)|[0-9]+(?!,[0-9]+[)/])),(?=[0-9]++(?![.,][0-9]))"
    return re.sub(decimal_comma, r"\1.", text)
