"""The responses that a folder of marks was made from, so that late ones add to them."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from pathlib import Path

from dtnotes._messages import InputError, Text, say

from .answer_table import Entry
from .responses import Response

LEDGER = Path(".dtnotes-responses.json")


@dataclass(frozen=True)
class Ledger:
    """`exports` are the files that were marked, the oldest first. The rest is how they were marked."""

    sheets: Sequence[str]  # a digest of each student's problems
    exports: Sequence[Sequence[Response]] = ()
    repeats: str | None = None
    points: Sequence[str] = ()  # the items of --points

    def as_bytes(self) -> bytes:
        return json.dumps(asdict(self), indent=1).encode("ascii")

    def has_most_of(self, export: Sequence[Response]) -> bool:
        """Whether half of a file's rows have been marked before, with the same answers."""
        known = {(response.who, _content(response)) for earlier in self.exports for response in earlier}
        found = sum((response.who, _content(response)) in known for response in export)
        return 2 * found >= len(export)

    def with_export(self, export: Sequence[Response]) -> "Ledger":
        """With a file of responses added. One that corrects or extends an earlier file takes its place."""
        exports: list[Sequence[Response]] = []
        is_placed = False
        for earlier in self.exports:
            if not _is_revision(export, earlier):
                exports.append(earlier)
                continue
            exports.append(_left_out(earlier, export, self.exports))
            if not is_placed:
                exports.append(export)
                is_placed = True
        if not is_placed:
            exports.append(export)
        return replace(self, exports=[each for each in exports if each])


def read_ledger(folder: Path, entries: Sequence[Entry]) -> Ledger:
    """A folder's ledger, or an empty one. A folder with the marks of other sheets is refused."""
    sheets = [_digest(entry) for entry in entries]
    if not (folder / LEDGER).exists():
        return Ledger(sheets)
    try:
        stored = json.loads((folder / LEDGER).read_bytes())
        exports = [[Response(**response) for response in export] for export in stored["exports"]]
        ledger = Ledger(sheets, exports, stored["repeats"], stored["points"])
        has_other_sheets = not set(stored["sheets"]) <= set(sheets)
    except (KeyError, TypeError, ValueError):
        raise InputError(say("mark.no_ledger", folder=folder)) from None
    if has_other_sheets:
        raise InputError(say("mark.other_assignment", folder=folder))
    return ledger


def _digest(entry: Entry) -> str:
    return sha256(json.dumps([entry.student.label, entry.seeds]).encode()).hexdigest()[:16]


def _content(response: Response) -> tuple[str, ...]:
    return tuple(response.answers[name] for name in sorted(response.answers))


def _is_revision(export: Sequence[Response], earlier: Sequence[Response]) -> bool:
    """Whether it has half of the earlier file's rows. Under another name, it must have their answers too."""
    if not export:
        return False
    is_renamed = export[0].source != earlier[0].source
    rows = {(response.who, response.sent, _content(response)) for response in earlier}
    if not is_renamed and all((each.who, each.sent, _content(each)) in rows for each in export):
        return True  # rows were only deleted

    old = _sent_before(export, earlier)
    cells: dict[str, set[str]] = defaultdict(set)
    for response in old:
        for sender in _senders([response]):
            cells[sender].update(_content(response))
    found = [response for response in _found_again(earlier, old) if _is_recognised(response, cells)]
    if is_renamed:
        contents = {_content(response) for response in export}
        found = [response for response in found if _content(response) in contents]
    return 2 * len(found) >= len(earlier)


def _is_recognised(response: Response, cells: Mapping[str, set[str]]) -> bool:
    """Whether a row that was found again is the same response. `cells` are each sender's answers now.

    With no timestamp, a classmate may have given the same answers, and wholly new ones are another attempt.
    """
    if response.doubt or response.sent:
        return True
    filled = [cell for cell in _content(response) if cell]
    now = [cells[sender] for sender in _senders([response]) if sender in cells]
    return any(len(filled) < 2 or not answers.isdisjoint(filled) for answers in now)


def _senders(responses: Sequence[Response]) -> set[str]:
    """As they were typed, and as the roster has them."""
    return {sender for response in responses for sender in (response.who, *response.students)}


def _sent_before(export: Sequence[Response], earlier: Sequence[Response]) -> list[Response]:
    """The rows that may be earlier ones. One with a timestamp of its own is new, whoever sent it."""
    at_time = defaultdict(list)
    for response in earlier:
        at_time[response.sent].append(response)

    def may_be_earlier(response: Response) -> bool:
        if not response.sent or "" in at_time:
            return True
        return any(
            other.doubt or _content(other) == _content(response) or _senders([other]) & _senders([response])
            for other in at_time.get(response.sent, ())
        )

    return list(filter(may_be_earlier, export))


def _found_again(earlier: Sequence[Response], export: Sequence[Response]) -> list[Response]:
    """The earlier rows that a file has again: from the same student, or with their answers under another."""
    senders = _senders(export)
    unchanged = {(response.who, _content(response)) for response in earlier}
    changed = [response for response in export if (response.who, _content(response)) not in unchanged]
    contents = {_content(response) for response in changed if any(_content(response))}
    return [each for each in earlier if senders & _senders([each]) or _content(each) in contents]


def _left_out(
    earlier: Sequence[Response], export: Sequence[Response], exports: Sequence[Sequence[Response]]
) -> list[Response]:
    """The responses that a revision lacks. They still count, but deleting settles a doubt or a repeat."""
    revised = {response.row for response in _found_again(earlier, _sent_before(export, earlier))}
    others = [other for other in exports if other is not earlier and not _is_revision(export, other)]
    repeating = {response.students[0] for other in others for response in other if not response.doubt}
    return [
        response
        for response in earlier
        if not response.doubt and response.row not in revised and response.students[0] not in repeating
    ]


@dataclass
class Standing:
    """The `response` to mark for a student, or else the `reasons` why none can be. With neither, absent."""

    response: Response | None = None
    reasons: list[Text] = field(default_factory=list)


def standings(ledger: Ledger) -> tuple[Mapping[str, Standing], list[Text]]:
    """Each student's standing by their label, and all that the instructor should look at."""
    found: dict[str, Standing] = defaultdict(Standing)
    sent = defaultdict(list)
    doubts = []
    for export in ledger.exports:
        for response in export:
            if response.doubt is None:
                sent[response.students[0]].append(response)
                continue
            doubts.append(response.reason)
            for label in response.students:
                found[label].reasons.append(response.reason)
    for label, responses in sent.items():
        chosen, remark = _chosen(label, responses, ledger.repeats)
        if remark and not (chosen and found[label].reasons):
            doubts.append(remark)
        if remark and chosen is None:
            found[label].reasons.append(remark)
        if not found[label].reasons:
            found[label].response = chosen
    return found, doubts


def _chosen(
    label: str, responses: Sequence[Response], repeats: str | None
) -> tuple[Response | None, Text | None]:
    """Which of a student's rows to mark, and what to say if there are several."""
    if len(responses) == 1:
        return responses[0], None
    places = [response.place for response in responses]
    answers = {name: cell for response in responses for name, cell in response.answers.items()}
    if all(response.answers.items() <= answers.items() for response in responses):
        return replace(responses[0], answers=answers), say(
            "mark.repeated_alike", student=label, places=places
        )
    if repeats is None:
        return None, say("mark.repeated", student=label, places=places)
    chosen = responses[0] if repeats == "first" else responses[-1]
    return chosen, say("mark.repeated_chosen", student=label, places=places, place=chosen.place)
