"""A folder of worksheets: where its files go, and who keeps the sheet that they were given."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dtnotes._render.papers import PAPER_FORMATS

from .answer_table import Entry
from .dealing import Seat, seed_of
from .headings import folded
from .roster import unused_label
from .sheets import Sheet, file_stem
from .students import Student, are_alike, words_of

KEYS = Path("keys")
PRINT = Path("print")

_SHORTEST_ID = 4  # characters. A shorter one may be only a place on the roster.


@dataclass(frozen=True)
class Places:
    """The folders of the students' sheets, and of the one file with all the keys."""

    sheets: Path
    all_keys: Path

    def sheet(self, student: Student, suffix: str) -> Path:
        return self.sheets / (file_stem(student.label) + suffix)

    def whole_class(self, title: str, sheets: Sequence[Sheet], suffix: str) -> dict[Path, bytes]:
        """The files to print."""
        document = PAPER_FORMATS[suffix].document
        questions = document(title, "\n".join(sheet.questions.body for sheet in sheets))
        keys = document(title, "\n".join(sheet.key.body for sheet in sheets))
        return {PRINT / f"sheets{suffix}": questions.encode(), self.all_keys / f"keys{suffix}": keys.encode()}


APART = Places(Path("sheets"), KEYS / PRINT)
TOGETHER = Places(Path(), PRINT)  # in the folders of the first two releases


def places_of(entries: Sequence[Entry]) -> Places:
    """A folder keeps the layout that it has."""
    if entries and Path(entries[0].file).parent == Path():
        return TOGETHER
    return APART


def were_dealt_from(entries: Sequence[Entry], secret: int) -> bool:
    """Whether the sheets were made with this seed of the instructor's."""
    return any(entry.seed == seed_of(entry.student, secret) for entry in entries)


def seats_for(
    roster: Sequence[Student], entries: Sequence[Entry], secret: int
) -> tuple[list[Seat], list[Seat]]:
    """Those on the roster, with any problems that they have already; and those who have left it.

    A student keeps their sheet and its label, even if the roster now calls them something else.
    """
    paired = _paired(roster, entries)
    labels = {entry.student.label for entry in entries}
    taken = labels | {student.label for student in roster}
    seats = []
    for student in roster:
        if student in paired:
            entry = paired[student]
            seats.append(Seat(replace(student, label=entry.student.label), entry.seed, entry.seeds))
            continue
        if student.label in labels:
            student = replace(student, label=unused_label(student.label, taken))
            taken.add(student.label)
        seats.append(Seat(student, seed_of(student, secret)))
    staying = {entry.student.label for entry in paired.values()}
    left = [
        Seat(each.student, each.seed, each.seeds) for each in entries if each.student.label not in staying
    ]
    return seats, left


def _paired(roster: Sequence[Student], entries: Sequence[Entry]) -> dict[Student, Entry]:
    """The entry of each student who has one, by the surest sign that they share."""
    paired: dict[Student, Entry] = {}
    waiting = {entry.student: entry for entry in entries}
    for sign in (_id_and_name, _email, _label, _id, _name):
        unpaired = [student for student in roster if student not in paired]
        now = _by_sign(unpaired, sign)
        before = _by_sign(list(waiting), sign)
        for key in now.keys() & before.keys():
            if sign in (_id_and_name, _email) or not _are_two(now[key], before[key]):
                paired[now[key]] = waiting.pop(before[key])
    return paired


def _by_sign(students: Sequence[Student], sign: Callable[[Student], Hashable]) -> dict[Hashable, Student]:
    """The students who have a sign that no other has."""
    counts = Counter(map(sign, students))
    return {sign(student): student for student in students if sign(student) and counts[sign(student)] == 1}


def _id_and_name(student: Student) -> Hashable:
    return _id(student) and (_id(student), _name(student))


def _email(student: Student) -> Hashable:
    return folded(student.email)


def _label(student: Student) -> Hashable:
    return student.label


def _id(student: Student) -> Hashable:
    return words_of(student.id)


def _name(student: Student) -> Hashable:
    return words_of(student.name)


def _are_two(now: Student, before: Student) -> bool:
    """Whether they are different people, though they have a name or a number in common."""
    if before.id and now.id and words_of(before.id) not in map(words_of, now.identifiers):
        return True
    # A roster that numbers its rows gives a newcomer another's ID. Only the name shows that.
    letters_now = "".join(sorted("".join(words_of(now.name))))
    letters_before = "".join(sorted("".join(words_of(before.name))))
    is_renamed = bool(now.name and before.name) and not are_alike(letters_now, letters_before)
    return is_renamed and len(before.id) < _SHORTEST_ID
