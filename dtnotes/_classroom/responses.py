"""Reading a form's export of a class's answers, and deciding whose each row is."""

import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from dtnotes._messages import InputError, Text, a_few, excerpt, say
from dtnotes._support.arguments import one_of
from dtnotes._tables.cells import clean
from dtnotes._tables.read import is_workbook, text_rows

from .answer_table import Entry, from_text
from .columns import NO_ANSWER, ResponseLayout, layout_of, names_a_student
from .headings import NAMES, TOP, Role, folded, full_names
from .likeness import Likeness, misplaced, right_answers
from .roster import MOST_STUDENTS, read_limited
from .students import Clue, Directory, Student, words_of

MOST_ROWS = 5 * MOST_STUDENTS

_NOBODY = {"", "anonymous", "匿名", *NO_ANSWER}
_UNFINISHED = {"in progress", "overdue", "never submitted", "进行中", "逾期", "从未提交"}  # Moodle's states
_CLOCK = re.compile(r"\d{2,4}\b.*?(?<![\d:])(\d\d?):(\d\d)")  # a time of day, after a date
_FORMULA_WITH_NO_VALUE = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


@dataclass(frozen=True)
class Response:
    """One row. With no `doubt` it has one student; otherwise `students` are all whose it may be."""

    source: str
    row: int
    who: str  # its cells about the student
    name: str  # as it was typed
    answers: Mapping[str, str]  # by the problem's name
    students: Sequence[str] = ()  # their labels
    doubt: str | None = None  # an entry of mark.toml
    email: str = ""
    sent: str = ""  # the hour and minute of its timestamp, which a spreadsheet's new format leaves alone

    @property
    def place(self) -> Text:
        return say("mark.place", row=self.row, source=self.source)

    @property
    def reason(self) -> Text:
        """Why it is not marked."""
        return say(f"mark.{self.doubt}", place=self.place, who=self.who, students=a_few(self.students))


@dataclass(frozen=True)
class _Block:
    """A header and the rows under it, by their numbers. Exports that were pasted together make several."""

    header: Sequence[str]
    layout: ResponseLayout
    rows: Mapping[int, Sequence[str]]


def read_responses(
    path: Path, entries: Sequence[Entry], encoding: str | None = None, sheet: str | None = None
) -> tuple[list[Response], list[Text]]:
    """The rows of an export, and notes on how it was read. `sheet` is the one to read of a workbook."""
    students = Directory(entry.student for entry in entries)
    names = list(entries[0].answers)
    source, blocks = _read(path, names, students, encoding, sheet)
    by_student = {entry.student: entry for entry in entries}
    likeness = Likeness(entries)
    responses: list[Response] = []
    notes: list[Text] = []
    blank_rows: list[int] = []
    for block in blocks:
        reader = _Reader(block, students, by_student, likeness, source)
        responses += reader.responses()
        blank_rows += reader.blank_rows()
        columns = [excerpt(block.header[at]) for at in block.layout.identity]
        notes.append(say("mark.matched_by", columns=columns))
        for name, at in block.layout.problems.items():
            if block.header[at] != name:
                notes.append(say("mark.read_from", problem=name, heading=excerpt(block.header[at])))
    if blank_rows:
        notes.append(say("mark.blank_rows", n=len(blank_rows), rows=a_few(blank_rows), path=source))
    return responses, notes


def _read(
    path: Path, names: Sequence[str], students: Directory, encoding: str | None, sheet: str | None
) -> tuple[str, list[_Block]]:
    """What messages call the table of responses, and its blocks."""
    content = read_limited(path)
    rows = text_rows(content, path.name, encoding)  # which also refuses a damaged or oversized workbook
    if _has_unworked_formula(content):
        raise InputError(say("mark.unworked_formula", path=path.name))
    sheets = _sheets(content) if is_workbook(content) else {}
    if len(sheets) == 1:
        (rows,) = sheets.values()
    if len(sheets) < 2:
        return path.name, _blocks(rows, names, students, path.name)
    if sheet is not None:
        sheets = {sheet: sheets[one_of("--sheet", sheet, list(sheets))]}
    found = {}
    refusals = []
    for title, rows in sheets.items():
        try:
            found[title] = _blocks(rows, names, students, f"{path.name} [{title}]")
        except _NoResponsesError as refusal:
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    if len(found) > 1:
        raise InputError(say("mark.several_sheets", path=path.name, sheets=list(found)))
    title, blocks = found.popitem()
    return f"{path.name} [{title}]", blocks


def _has_unworked_formula(content: bytes) -> bool:
    """A program that writes "=6/7" into a workbook stores no value for it, so it would be read as blank."""
    if not is_workbook(content) or not zipfile.is_zipfile(io.BytesIO(content)):
        return False
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
        return any(_FORMULA_WITH_NO_VALUE.search(archive.read(name)) for name in sheets)


def _sheets(content: bytes) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet of a workbook, as a CSV file would hold them."""
    sheets = {}
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
                cells = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                rows = cells.to_python(skip_empty_area=False, preserve_errors=True)
                sheets[sheet.name] = [[_cell_text(cell) for cell in row] for row in rows]
    return sheets


def _cell_text(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return clean(str(cell))


class _NoResponsesError(InputError):
    """A table has no header of responses."""


def _blocks(
    rows: Sequence[Sequence[str]], names: Sequence[str], students: Directory, source: str
) -> list[_Block]:
    if len(rows) > MOST_ROWS:
        raise InputError(say("mark.many_rows", path=source, most=MOST_ROWS))
    candidates = [at for at, row in enumerate(rows) if _may_be_header(row)]
    if not candidates or candidates[0] >= TOP:
        raise _NoResponsesError(say("mark.no_student_column", path=source))
    blocks = []
    end = len(rows)
    # From the bottom up, so that a row which turns out to be no header stays in the block above it.
    for top in reversed(candidates):
        body = {at + 1: [from_text(cell) for cell in rows[at]] for at in range(top + 1, end) if any(rows[at])}
        layout = layout_of(rows[top], list(body.values()), names, students, source)
        if layout.problems and not layout.identity:
            raise InputError(say("mark.no_student_column", path=source))
        if layout.problems:
            blocks.append(_Block(rows[top], layout, body))
            end = top
    for block in blocks:
        for number, row in block.rows.items():
            if number - 1 in candidates and _repeats_a_heading(row, block.header):
                raise InputError(say("mark.other_header", path=source, row=number))
    if not blocks:
        raise _NoResponsesError(say("mark.no_problem_columns", path=source, problems=list(names)))
    return blocks[::-1]


def _may_be_header(row: Sequence[str]) -> bool:
    """Whether a row has a word for the student. A row of answers may have one too, so beside decimals it
    needs more. Canvas's header has both.
    """
    words = [cell for cell in row if re.search(r"[^\W\d]", cell)]
    about_student = sum(names_a_student([cell]) for cell in words)
    has_decimals = any(re.fullmatch(r"\d+[.,/]\d+", cell) for cell in row)
    needed = 2 if has_decimals else 1
    return about_student >= needed


def _repeats_a_heading(row: Sequence[str], header: Sequence[str]) -> bool:
    """Whether a row has the word for the student that the header above it has, and so is a header too."""
    return any(cell in header and names_a_student([cell]) for cell in row)


@dataclass
class _Reader:
    """Decides whose each row of a block is."""

    block: _Block
    students: Directory
    entries: Mapping[Student, Entry]
    likeness: Likeness
    source: str
    comparable: set[int] = field(init=False)  # the columns that hold identifiers of the roster's sort
    labels: set[str] = field(init=False)  # every cell about a student, in any row
    shortest: int = field(init=False)  # the number of cells in a row, since all may end in an empty one

    def __post_init__(self) -> None:
        self.shortest = min(map(len, self.block.rows.values()), default=0)
        identity = self.block.layout.identity
        columns = {at: [_cell(row, at) for row in self.block.rows.values()] for at in identity}
        self.comparable = {at for at in identity if self._is_comparable(columns[at])}
        self.labels = {cell for column in columns.values() for cell in column}

    def _is_comparable(self, cells: Sequence[str]) -> bool:
        """A column of private addresses, or of another system's IDs, says nothing against a student."""
        shapes = {_shape(each) for student in self.students.students for each in student.identifiers}
        return any(_shape(cell) in shapes or self.students.named_by(cell) for cell in cells if cell)

    def responses(self) -> list[Response]:
        responses = []
        for number, row in sorted(self.block.rows.items(), key=lambda item: self._attempt(item[1])):
            if not self._is_blank(row):
                responses.append(self._response(number, row))
        self._require_columns_in_order(responses)
        return _with_shared_addresses(responses)

    def blank_rows(self) -> list[int]:
        """The numbers of the rows that are no response, such as a list of the class has for the absent."""
        return [number for number, row in self.block.rows.items() if self._is_blank(row)]

    def _is_blank(self, row: Sequence[str]) -> bool:
        """Whether a row has no answer. If its cells may have shifted, an answer may be in any column."""
        layout = self.block.layout
        may_hold_answers = list(layout.problems.values())
        if self._misfit(row) is not None:
            may_hold_answers = [at for at in range(len(row)) if at not in layout.identity]
        return not any(_answer(row, at) for at in may_hold_answers)

    def _under(self, row: Sequence[str], *headings: str) -> str:
        """The row's cell in a column of the platform's own, if the export has it."""
        for at, heading in enumerate(self.block.header):
            if folded(heading) in headings:
                return folded(_cell(row, at))
        return ""

    def _attempt(self, row: Sequence[str]) -> int:
        """Canvas numbers a student's attempts, and may list the last one first."""
        attempt = self._under(row, "attempt")
        return int(attempt) if re.fullmatch(r"[0-9]{1,4}", attempt) else 0

    def _sent(self, row: Sequence[str]) -> str:
        for at, cell in enumerate(row):
            clock = _CLOCK.search(cell[:50])
            if clock and at not in self.block.layout.problems.values():
                return f"{int(clock[1]) % 12}:{clock[2]}"
        return ""

    def _require_columns_in_order(self, responses: Sequence[Response]) -> None:
        """A form may number its questions otherwise than the sheet does. The class's answers show that."""
        entries = {student.label: entry for student, entry in self.entries.items()}
        right: Counter[str] = Counter()
        moved: Counter[tuple[str, str]] = Counter()
        for response in responses:
            if response.doubt in (None, "other_order"):
                entry = entries[response.students[0]]
                moved.update(misplaced(response.answers, entry).items())
                for name, typed in response.answers.items():
                    right[name] += right_answers({name: typed}, entry)
        for (name, other), count in moved.most_common():
            if count > max(right[name], 1, len(responses) // 10):
                heading = excerpt(self.block.header[self.block.layout.problems[name]])
                raise InputError(
                    say("mark.other_problem", path=self.source, heading=heading, problem=name, other=other)
                )

    def _identity_cells(self, row: Sequence[str]) -> dict[int, str]:
        cells = {at: _cell(row, at) for at in self.block.layout.identity}
        return {at: "" if folded(cell) in _NOBODY else cell for at, cell in cells.items()}

    def _response(self, number: int, row: Sequence[str]) -> Response:
        roles = self.block.layout.identity
        cells = self._identity_cells(row)
        names = full_names([(roles[at], cell) for at, cell in cells.items()])
        identifiers = {at: cell for at, cell in cells.items() if cell and roles[at] not in NAMES}
        answers = {name: _answer(row, at) for name, at in self.block.layout.problems.items()}

        given = [*names, *identifiers.values()]
        meant, doubt = self._identify(names, identifiers)
        if not meant:
            meant = self._likely_senders(given, answers)
            if meant:
                doubt = "mistyped" if given else "unsigned"
        if doubt is None:
            (student,) = meant
            entry = self.entries[student]
            doubt = self._misfit(row) or self._cut(row, entry) or _disorder(answers, entry)
            # A lone ID with a slip in it can be a classmate's, and only the answers show that.
            if doubt is None and _is_lone_word(given):
                meant |= self._owners_of(answers, given, right_answers(answers, entry))
                if len(meant) > 1:
                    doubt = "other_sheet"
        if doubt is None and self._under(row, "state", "status", "状态") in _UNFINISHED:
            doubt = "unfinished"

        who = excerpt(" ".join(cell for cell in cells.values() if cell), 100)
        labels = sorted(student.label for student in meant)
        name = names[-1] if names else ""
        email = next((cell for cell in identifiers.values() if "@" in cell), "")
        return Response(self.source, number, who, name, answers, labels, doubt, email, self._sent(row))

    def _identify(
        self, names: Sequence[str], identifiers: Mapping[int, str]
    ) -> tuple[set[Student], str | None]:
        """The one student with whom every cell agrees; or else all who may be meant, and the doubt."""
        name_clues = [clue for name in names for clue in self.students.clues(name)]
        other_clues = {at: self.students.clues(cell) for at, cell in identifiers.items()}
        clues = name_clues + [clue for found in other_clues.values() for clue in found]
        telling = [clue for clue in clues if clue.students]
        if not telling:
            return set(), "unknown" if clues else "nameless"
        agreed = set(telling[0].students).intersection(*(clue.students for clue in telling))
        if not agreed:
            sharp = [clue for clue in telling if clue.enough or len(clue.students) == 1]
            return {student for clue in sharp for student in clue.students}, "conflict"
        if len(agreed) > 1:
            agreed = self._by_label(agreed, clues)
        if len(agreed) > 1 or not any(clue.enough for clue in telling):
            return agreed, "ambiguous"

        (student,) = agreed
        for clue in name_clues:
            if student.name and not clue.students and not self.students.may_be_name_of(student, clue.cell):
                return agreed, "other_name"
        for at, found in other_clues.items():
            if at in self.comparable and any(self._contradicts(clue, student) for clue in found):
                return agreed, "other_id"
        return agreed, None

    def _contradicts(self, clue: Clue, student: Student) -> bool:
        """Whether a cell is nobody's, where the roster has something of its sort for this student."""
        if clue.students:
            return False
        if "@" in clue.cell:
            return bool(student.email or student.cells(Role.LOGIN))
        return bool(student.identifiers) and not self.students.may_be_name_of(student, clue.cell)

    def _by_label(self, namesakes: set[Student], clues: Sequence[Clue]) -> set[Student]:
        """One namesake's label is the plain name. It means them if the others have answered under theirs."""
        labelled = {student for student in namesakes if any(clue.cell == student.label for clue in clues)}
        if labelled and all(student.label in self.labels for student in namesakes):
            return labelled
        return namesakes

    def _likely_senders(self, cells: Sequence[str], answers: Mapping[str, str]) -> set[Student]:
        """Those who may have mistyped their ID or name in a row that is nobody's, on a second attempt."""
        near = self._near(cells)
        # IDs that run in order are all near one another, so among several the answers must fit too.
        if len(near) > 1:
            near = {student for student in near if right_answers(answers, self.entries[student])}
        return near | self._owners_of(answers, cells, 0)

    def _near(self, cells: Sequence[str]) -> set[Student]:
        return {student for cell in cells for student in self.students.near(cell)}

    def _owners_of(self, answers: Mapping[str, str], cells: Sequence[str], own: int) -> set[Student]:
        """Those whose sheet has all the answers, or most if they are one keystroke from the row's `cells`.

        One answer may fit by chance, so theirs must have two more than the named student's `own`.
        """
        filled = {name: typed for name, typed in answers.items() if typed}
        if own + 2 > len(filled):
            return set()
        near = self._near(cells)
        owners = set()
        for student, count in self.likeness.fitting(filled).items():
            is_likely = count == len(answers) or (student in near and 2 * count > len(filled))
            if is_likely and count >= own + 2:
                owners.add(student)
        return owners

    def _misfit(self, row: Sequence[str]) -> str | None:
        """The doubt, if the row has fewer or more cells than the header."""
        header = self.block.header
        width = max(at for at, heading in enumerate(header) if heading) + 1
        if len(row) < width:
            return "short_row"
        is_longer = len(row) > max(len(header), self.shortest)
        if is_longer or any(row[width:]):
            return "long_row"
        return None

    def _cut(self, row: Sequence[str], entry: Entry) -> str | None:
        """The doubt, if an answer's comma has put the rest of it in the following cell."""
        layout = self.block.layout
        has_filled_spare = any(row[max(layout.problems.values()) + 1 :])
        for name, at in layout.problems.items():
            cell = row[at]
            following = _cell(row, at + 1)
            if at + 1 in layout.scores or at + 1 in layout.identity:
                continue
            is_cut_number = re.fullmatch(r"-?\d{1,3}", cell) and re.fullmatch(r"\d+%?", following)
            if is_cut_number and (len(following) > 1 or has_filled_spare):
                return "cut_answer"
            features = [word for word in words_of(entry.answers[name]) if not word.isdecimal()]
            if any(word in words_of(following) and word not in folded(cell) for word in features):
                return "cut_answer"
        return None


def _disorder(answers: Mapping[str, str], entry: Entry) -> str | None:
    """The doubt, if answers stand under other problems, as when a quiz shuffles its questions."""
    moved = misplaced(answers, entry)
    is_swapped = any(moved.get(other) == name for name, other in moved.items())
    is_shifted = len(moved) > max(right_answers(answers, entry), 1)
    return "other_order" if is_swapped or is_shifted else None


def _with_shared_addresses(responses: Sequence[Response]) -> list[Response]:
    """An address that the roster lacks can still show that one person answered as two."""
    users: dict[str, set[str]] = defaultdict(set)
    for response in responses:
        if response.email and response.doubt is None:
            users[folded(response.email)].update(response.students)
    checked = []
    for response in responses:
        if response.doubt is None and len(users[folded(response.email)]) > 1:
            response = replace(response, doubt="shared_address")
        checked.append(response)
    return checked


def _is_lone_word(cells: Sequence[str]) -> bool:
    return len(cells) == 1 and len(words_of(cells[0])) == 1


def _cell(row: Sequence[str], at: int) -> str:
    return row[at] if at < len(row) else ""


def _answer(row: Sequence[str], at: int) -> str:
    cell = _cell(row, at)
    return "" if folded(cell) in NO_ANSWER else cell


def _shape(identifier: str) -> str:
    """What one system's identifiers have in common: their domain, or their length.

    >>> _shape("Ann@example.edu"), _shape("s2024001")
    ('example.edu', '8')
    """
    return folded(identifier).partition("@")[2] or str(len(identifier))
