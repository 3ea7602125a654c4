"""Which columns of a form's export say who a student is, and which holds each problem."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from dtnotes._messages import LANGUAGES, InputError, excerpt, say, speaking
from dtnotes.practice import KINDS

from .assignment import kind_of
from .headings import Role, bare, folded, role_of
from .students import Directory

NO_ANSWER = {"-", "(空)", "(跳过)", "<unanswered>"}  # as Moodle, 问卷星 and Blackboard write it

# The scores and comments that Microsoft Forms, Google Forms, Moodle and Blackboard add to each answer.
_ADDED = re.compile(
    r"^(?:points|feedback|分数|点数|反馈) - |\[(?:score|feedback|得分|反馈)\]$|^right answer|^q\. \d+ ?/"
    r"|^(?:question id|possible points|auto score|manual score) \d+$"
)
_CANVAS_QUESTION = re.compile(r"^\d{3,}: ")  # its column is followed by one that is headed by its points
_NUMBER_BEFORE = re.compile(
    r"^(?:(?:problem|question|exercise|q|p|第|[问试习]题) ?)?\d+ ?[题.、:)-]+ ?(?=\D)"
)
_POLITE = re.compile(r"\(.*\)|\b(?:what is|what's|please|enter|type|your)\b|请(?:输入|填写)|[您你]的|是")
_ID_OR_NAME = re.compile(r"名称|(?:student)?(?:name(?:and|or)?id|id(?:and|or)?name)|.*姓名.*")
_SHEET = re.compile(
    r"(?:which|what)(?:work)?sheet.*|(?:work)?sheet(?:no|number|id)?|.*numberon.*sheet"
    r"|.*卷号|(?:试卷|练习)编号"
)
# A question about a problem, which does not ask for its answer.
_ASIDE = re.compile(
    r"\b(?:working|work|steps|explain|explanation|why|how|comments?|notes?|confiden\w+|difficult\w*|upload"
    r"|learn\w*|think|feel|did you|describe|(?<!\d )(?:score|points|marks?)|seed"
    r"|(?:time|minutes|hours) (?:spent|taken)|hard\w*|easy|rating)\b"
    r"|过程|步骤|解释|说明|为什么|收获|难度|得分|用时|耗时"
)
_SHEET_NUMBER = re.compile(
    r"(?:\b(?:problem|exercise|p) ?#?|第 ?|[问试习]题 ?|题目 ?)(\d{1,3})\b(?!\.\d)"
    r"|第 ?(\d{1,3}) ?题"
)
# A form numbers all of its questions. Moodle has both of the first two, with the answer under the first.
_FORM_NUMBERS = (
    re.compile(r"^(?:response|answer|antwort|réponse|respuesta|试答|作答|答案) ?(\d{1,3})$"),
    re.compile(r"(?:\b(?:question|q) ?|第 ?|[问试]题 ?)(\d{1,3})(?!\d)"),
    re.compile(r"^(\d{1,3})(?:$|[ .、:)]\D|\.$)"),
)
_CHINESE_NUMBER = re.compile("(?<=第)[一二三四五六七八九十]+(?=题)|(?<=[题目])[一二三四五六七八九十]+(?!\\w)")
_NUMBERS = (Role.ID, Role.COUNT_OR_ID)
_TIME = re.compile(r"\d+[-/.]\d+[-/.]\d+,?[ T]+\d+:\d\d")


@dataclass(frozen=True)
class ResponseLayout:
    """Columns go by their positions."""

    identity: Mapping[int, Role]
    problems: Mapping[str, int]
    scores: frozenset[int]  # the platform's own points and feedback


def names_a_student(row: Sequence[str]) -> bool:
    """Whether a row has a heading such as "name" or "ID", as a header must."""
    return any(_asks_for_sheet(heading) or _role(heading) for heading in _headings(row))


def layout_of(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    names: Sequence[str],
    students: Directory,
    source: str,
) -> ResponseLayout:
    """The layout of the `rows` under a header, for the problems `names`. Either part may be empty."""
    headings = _headings(header)
    cells = [_filled(rows, at) for at in range(len(header))]
    identity = {at: role for at, role in enumerate(map(_role, headings)) if role}
    sheets = [at for at, heading in enumerate(headings) if _asks_for_sheet(heading)]
    identity |= dict.fromkeys(sheets, Role.LOGIN)

    # Moodle heads the answer to "What is your ID?" like any other, as "Response 1".
    numbered = _form_numbers(headings)
    has_other_questions = len(numbered) > len(names)
    for at in numbered:
        if at not in identity and _holds_ids(cells[at], students, has_other_questions):
            identity[at] = Role.ID

    rest = {at: heading for at, heading in enumerate(headings) if heading and at not in identity}
    problems = {}
    for name, found in _problem_columns(rest, numbered, cells, names).items():
        if len(found) > 1:
            shown = [excerpt(header[at]) for at in found]
            raise InputError(say("mark.unclear_columns", path=source, problem=name, headings=shown))
        problems[name] = found[0]

    if sheets and students.students[0].is_numbered:
        identity = {at: role for at, role in identity.items() if at in sheets or role not in _NUMBERS}
    spare = [cells[at] for at in rest if at not in problems.values()]
    for at in [at for at, role in identity.items() if role is Role.COUNT_OR_ID]:
        if _counts_responses(at, identity, rows, spare, students):
            del identity[at]
    scores = frozenset(at for at, heading in enumerate(headings) if header[at] and not heading)
    return ResponseLayout(dict(sorted(identity.items())), problems, scores)


def _headings(header: Sequence[str]) -> list[str]:
    """Each in lower case, or empty if it is of a column that the platform adds."""
    headings = []
    for before, heading in pairwise(["", *(folded(cell[:500]) for cell in header)]):
        is_points = _CANVAS_QUESTION.match(before) and re.fullmatch(r"[\d.]+", heading)
        if is_points or _ADDED.search(heading):
            headings.append("")
        else:
            text = re.sub(r"</?\w+>", "", _CANVAS_QUESTION.sub("", heading))
            headings.append(_CHINESE_NUMBER.sub(_in_figures, text))
    return headings


def _in_figures(number: re.Match[str]) -> str:
    """
    >>> _CHINESE_NUMBER.sub(_in_figures, "第二题, 第十题, 问题十三, 第二十一题")
    '第2题, 第10题, 问题13, 第21题'
    """
    tens, ten, units = number[0].rpartition("十")
    digits = "一二三四五六七八九"
    count = digits.find(units) + 1 if units else 0
    if ten:
        count += 10 * (digits.find(tens) + 1)
    return str(count)


def _asked(heading: str) -> str:
    return bare(_POLITE.sub("", _NUMBER_BEFORE.sub("", heading)))


def _asks_for_sheet(heading: str) -> bool:
    return bool(_SHEET.fullmatch(_asked(heading)))


def _role(heading: str) -> Role | None:
    """Microsoft Forms puts a 2 after a heading that it has used itself."""
    asked = _asked(heading)
    if asked == "id2" or ("学号" in asked and "姓名" not in asked):
        return Role.ID
    role = role_of(re.sub("(?<=name)[12]$|(?<=email)[12]$", "", asked))
    if role is None and _ID_OR_NAME.fullmatch(asked):
        return Role.NAME
    return None if role is Role.PLATFORM else role


def _filled(rows: Sequence[Sequence[str]], at: int) -> list[str]:
    cells = [row[at] for row in rows if at < len(row)]
    return [cell for cell in cells if cell and folded(cell) not in NO_ANSWER]


def _is_most(some: Sequence[object], of: Sequence[object]) -> bool:
    return 2 * len(some) > len(of)


def _holds_ids(cells: Sequence[str], students: Directory, is_expected: bool) -> bool:
    """Whether most of a column is IDs. Unless one `is_expected`, a short number may as well be an answer."""
    if is_expected:
        ids = [cell for cell in cells if students.named_by(cell) or re.fullmatch(r"[A-Za-z]*\d{6,}", cell)]
    else:
        ids = [cell for cell in cells if students.named_by(cell) and len(cell) > 2]
    return _is_most(ids, cells)


def _counts_responses(
    at: int,
    identity: Mapping[int, Role],
    rows: Sequence[Sequence[str]],
    spare: Sequence[Sequence[str]],
    students: Directory,
) -> bool:
    """Whether a column headed "ID" is the form's own count. `spare` are those with no known use."""
    cells = _filled(rows, at)
    if at == 0 and all(any(map(_TIME.match, _filled(rows, column))) for column in (1, 2)):
        return True  # Microsoft Forms puts it before the times of starting and finishing
    if not all(re.fullmatch(r"[1-9]\d{0,2}", cell) for cell in cells):
        return False
    if any(int(later) <= int(earlier) for earlier, later in pairwise(cells)):
        return False
    others = [other for other in identity if other != at]
    if others:
        whole = [row for row in rows if len(row) > max(identity)]
        agreeing = [
            row
            for row in whole
            if any(students.named_by(row[at]) & students.named_by(row[other]) for other in others)
        ]
        return not _is_most(agreeing, whole)
    # Alone, it is an ID, unless this is a form's export or another column may be the one that is meant.
    for column in spare:
        if _is_most([cell for cell in column if _TIME.match(cell) or students.named_by(cell)], column):
            return True
    return False


def _form_numbers(headings: Sequence[str]) -> dict[int, int]:
    """The number of each column, in the first way of numbering that the form has."""
    for pattern in _FORM_NUMBERS:
        matches = {at: pattern.search(heading) for at, heading in enumerate(headings)}
        numbers = {at: int(match[1]) for at, match in matches.items() if match}
        if numbers:
            return numbers
    return {}


def _problem_columns(
    headings: Mapping[int, str],
    numbered: Mapping[int, int],
    cells: Sequence[Sequence[str]],
    names: Sequence[str],
) -> dict[str, list[int]]:
    """The columns that claim each problem. A heading that only mentions a problem is the last resort."""
    by_number = _by_sheet_number(headings, names) or _by_form_number(headings, numbered, names)
    claims: dict[int, str] = {}
    mentions: dict[int, str] = {}
    for at, heading in headings.items():
        named = _problem_named(heading, names)
        mentioned = _problem_mentioned(heading, cells[at], names)
        if at in by_number and not named and _is_a_survey(heading, cells[at], kind_of(by_number[at])):
            continue
        if at in by_number:
            titled = named or mentioned or by_number[at]
            if kind_of(titled) == kind_of(by_number[at]):
                claims[at] = by_number[at]
            elif not re.search(r"problem|exercise", heading):
                claims[at] = titled  # the number is the form's own, which has the problems in another order
        elif named:
            claims[at] = named
        elif mentioned and not by_number:
            mentions[at] = mentioned
    claims |= {at: name for at, name in mentions.items() if name not in claims.values()}
    columns = defaultdict(list)
    for at, name in claims.items():
        columns[name].append(at)
    return {name: columns[name] for name in names if name in columns}


def _is_a_survey(heading: str, cells: Sequence[str], kind: str) -> bool:
    """Whether a column that has no more than a problem's number holds ratings or counts."""
    if _SHEET_NUMBER.match(_NUMBER_BEFORE.sub("", heading)) or _SHEET_NUMBER.match(heading):
        return False
    is_all_whole = all(re.fullmatch(r"\d\d?", cell) for cell in cells)
    return is_all_whole and len(cells) > 2 and _kind_mentioned(heading) != kind


def _by_sheet_number(headings: Mapping[int, str], names: Sequence[str]) -> dict[int, str]:
    """The problem of each column with a heading such as "Problem 2"."""
    numbers = {}
    asides = {}
    for at, heading in headings.items():
        match = _SHEET_NUMBER.search(heading)
        if match and not _ASIDE.search(heading):
            numbers[at] = int(match[1] or match[2])
        elif match and match.start() == 0:
            asides[at] = int(match[1] or match[2])
    # Each heading may hold the whole task, with words such as "show your working".
    if not numbers and sorted(asides.values()) == list(range(1, len(names) + 1)):
        numbers = asides
    if not all(1 <= number <= len(names) for number in numbers.values()):
        return {}
    return {at: names[number - 1] for at, number in numbers.items()}


def _by_form_number(
    headings: Mapping[int, str], numbered: Mapping[int, int], names: Sequence[str]
) -> dict[int, str]:
    """The problems in order, if the form has just as many numbered questions besides the student's."""
    questions = sorted((at for at in numbered if at in headings), key=lambda at: numbered[at])
    if len(questions) != len(names):
        questions = [at for at in questions if not _ASIDE.search(headings[at])]
    elif any(_ASIDE.search(headings[at]) and not _kind_mentioned(headings[at]) for at in questions):
        return {}
    numbers = {numbered[at] for at in questions}
    has_no_gap = set(range(1, max(numbers, default=0) + 1)) <= set(numbered.values())
    if len(questions) == len(numbers) == len(names) and has_no_gap:
        return dict(zip(questions, names, strict=True))
    return {}


@cache
def _titles() -> dict[str, str]:
    """Each kind, under its name and under its title in every language."""
    titles = {kind.replace("_", " "): kind for kind in KINDS}
    for language in LANGUAGES:
        with speaking(language):
            titles |= {folded(str(say(f"practice.{kind}_title"))): kind for kind in KINDS}
    return titles | {"熵": "entropy", "增益率": "gain_ratio"}


def _problem_named(heading: str, names: Sequence[str]) -> str | None:
    """The problem whose name or title is the whole of a heading, but for a number before it."""
    words = bare(_NUMBER_BEFORE.sub("", heading))
    for name in names:
        if words == bare(name):
            return name
    return next((kind for title, kind in _titles().items() if words == bare(title) and kind in names), None)


def _kind_mentioned(heading: str) -> str | None:
    """The kind whose title ends last in a heading, so that "information gain ratio" is a ratio."""
    found = []
    for title, kind in _titles().items():
        for match in re.finditer(f"(?<![a-z]){re.escape(title)}(?![a-z])", heading.replace("_", " ")):
            found.append((match.end(), len(title), kind))
    return max(found)[2] if found else None


def _problem_mentioned(heading: str, cells: Sequence[str], names: Sequence[str]) -> str | None:
    """The problem that a question such as "What is the Gini index?" asks for, if its cells are answers."""
    kind = _kind_mentioned(heading)
    if [kind_of(name) for name in names].count(kind or "") != 1 or _ASIDE.search(heading.replace("_", " ")):
        return None
    numbers = [cell for cell in cells if re.search(r"\d[.,/。]\d|\d ?%", cell)]
    if kind == "id3" or not cells or _is_most(numbers, cells):
        return kind
    return None
