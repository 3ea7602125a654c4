"""Exports that could earn a student a mark for what they did not answer, or lose one that they had."""

import openpyxl
import pytest

from dtnotes._classroom.answer_table import Entry
from dtnotes._classroom.ledger import Ledger, standings
from dtnotes._classroom.marking import verdict_on
from dtnotes._classroom.responses import read_responses
from dtnotes._classroom.students import Student
from dtnotes.practice import problem

from .test_mark import run

NAMES = ("gain", "forest", "id3")
SHEETS = {
    "31007 Ana Ruiz": ("0.368", "0.182", "wind, moon"),
    "31008 Ben Ward": ("0.395", "0.125", "size, age"),
    "31070 Cy Lam": ("0.226", "0.429", "rent, lift"),
    "52345 Dev Rao": ("0.553", "0.417", "soil, seeds"),
}
ENTRIES = [
    Entry(Student.called(label), "", 0, {}, dict(zip(NAMES, answers, strict=True)))
    for label, answers in SHEETS.items()
]
HEADER = "student,gain,forest,id3"
ANA, BEN, CY = "31007,0.368,2/11,wind moon", "31008,0.395,1/8,size age", "31070,0.226,3/7,rent lift"


def rows_of(path, *lines):
    path.write_text("\n".join(lines), encoding="utf-8")
    return read_responses(path, ENTRIES)[0]


def outcome(*exports, repeats=None):
    """By first name, the answer to `gain` that is marked, or "review"."""
    ledger = Ledger([], repeats=repeats)
    for export in exports:
        ledger = ledger.with_export(export)
    return {
        label.split()[1]: standing.response.answers["gain"] if standing.response else "review"
        for label, standing in standings(ledger)[0].items()
    }


@pytest.fixture
def form(tmp_path):
    return tmp_path / "form.csv"


@pytest.mark.parametrize(
    "answers",
    ["0.368,2/11,wind then moon", "gain = 0.37,18.2%,moon wind", "0.368,0.5,wind moon", "0.368,2/11,"],
)
def test_a_classmates_id_is_noticed_however_the_answers_are_written(form, answers):
    assert outcome(rows_of(form, HEADER, f"31008,{answers}")) == {"Ana": "review", "Ben": "review"}


def test_one_answer_of_a_classmates_is_chance(form):
    assert outcome(rows_of(form, HEADER, "31008,0.368,0.9,size")) == {"Ben": "0.368"}


@pytest.mark.parametrize("who", ["", "99999", "31006"])
def test_a_second_attempt_with_no_true_id_holds_back_the_first(form, who):
    rows = rows_of(form, HEADER, "31007,0.9,0.9,wind", f"{who},g = 0.368,2/11,wind moon")
    assert outcome(rows) == {"Ana": "review"}


def test_answers_in_each_others_columns_are_not_marked(form):
    swapped = "31007,2/11,0.368,wind moon"
    assert outcome(rows_of(form, HEADER, swapped, BEN, CY)) == {
        "Ana": "review",
        "Ben": "0.395",
        "Cy": "0.226",
    }
    with pytest.raises(
        ValueError, match='"Response 2" would be read as forest, but it has the answers to gain'
    ):
        rows_of(form, "student,Response 1,Response 2,Response 3", "31007,A,0.368,0.9", "31008,B,0.395,0.9")


@pytest.mark.parametrize("headings", ["2、第二题,3、第一题", "2、问题二,3、问题一", "题目2,题目1"])
def test_a_problems_number_in_chinese_wins_over_the_forms(form, headings):
    (response,) = rows_of(form, f"1、学号,{headings},4、你的专业", "31007,0.8,0.9,7")
    assert response.answers == {"gain": "0.9", "forest": "0.8"}


@pytest.mark.parametrize(
    "headings",
    ["Q1,Q2,Q3", "Problem 1,Minutes spent on problem 2,Problem 3", "Problem 1,Rate problem 2,Problem 3"],
)
def test_ratings_in_the_place_of_a_problem_are_not_its_answers(form, headings):
    rows = rows_of(form, f"student,{headings}", "31007,0.9,4,wind", "31008,0.9,2,size", "31070,0.9,5,rent")
    assert list(rows[0].answers) == ["gain", "id3"]


def test_a_sentence_cut_at_its_comma_is_not_marked(form):
    assert outcome(rows_of(form, f"{HEADER},comment", "31007,0.368,2/11,wind,then moon")) == {"Ana": "review"}


def test_the_last_attempt_on_canvas_goes_by_its_number(form):
    rows = rows_of(form, f"{HEADER},attempt", f"{ANA},2", "31007,0.9,0.9,wind,1")
    assert [outcome(rows, repeats=each)["Ana"] for each in ("first", "last")] == ["0.9", "0.368"]


def test_an_attempt_that_is_still_open_on_moodle_is_not_marked(form):
    rows = rows_of(form, f"{HEADER},Status", "31007,0.368,-,-,In progress", f"{BEN},Finished")
    assert outcome(rows) == {"Ana": "review", "Ben": "0.395"}


def test_a_workbooks_errors_and_formulas_are_not_blank(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "form.xlsx"
    book.active.append(HEADER.split(","))
    book.active.append([31007, "#NAME?", "#DIV/0!", "wind"])
    book.save(path)
    assert list(read_responses(path, ENTRIES)[0][0].answers.values()) == ["#NAME?", "#DIV/0!", "wind"]
    book.active.append([31008, 0.395, "=1/8", "size"])
    book.save(path)
    with pytest.raises(ValueError, match="formulas with no values"):
        read_responses(path, ENTRIES)


def test_what_a_spreadsheet_made_of_an_answer_is_not_wrong():
    asked = problem("entropy", seed=1)
    no_point = asked.answer.replace(".", "")
    for cell in ("#NAME?", "#N/A", "Err:508", "02.11", "46064", no_point, no_point.lstrip("0")):
        assert verdict_on(asked, cell).mistake == "unreadable"
    assert verdict_on(asked, "9999").mistake != "unreadable"


def test_a_new_timestamp_is_a_new_attempt_and_a_new_format_is_not(form):
    header = f"Timestamp,{HEADER}"
    first = rows_of(form, header, f"2026/03/02 1:15:07 PM GMT+1,{ANA}")
    changed = ANA.replace("0.368", "0.9")
    assert outcome(first, rows_of(form, header, f"2026/03/04 8:40:00 AM GMT+1,{changed}")) == {
        "Ana": "review"
    }
    assert outcome(first, rows_of(form, header, f"02.03.2026 13:15,{changed}")) == {"Ana": "0.9"}


def test_another_weeks_responses_under_the_same_name_replace_nothing(form):
    first = rows_of(form, HEADER, ANA, BEN)
    other = rows_of(form, HEADER, "31007,0.71,0.72,a", "31008,0.73,0.74,b")
    assert outcome(first, other, repeats="first") == {"Ana": "0.368", "Ben": "0.395"}


def test_a_late_copy_of_a_classmates_answers_does_not_replace_theirs(form, tmp_path):
    copy = rows_of(tmp_path / "late.csv", HEADER, ANA.replace("31007", "Dev Rao"))
    assert outcome(rows_of(form, HEADER, ANA), copy) == {"Ana": "0.368", "Dev": "0.368"}


def test_a_corrected_id_takes_its_mark_along_though_the_rows_have_moved(form):
    first = rows_of(form, HEADER, ANA, BEN, "52345,0.9,0.8,rent")
    corrected = rows_of(form, HEADER, "31070,0.9,0.8,rent", ANA, BEN)
    assert outcome(first, corrected) == {"Ana": "0.368", "Ben": "0.395", "Cy": "0.9"}


def test_a_repeat_is_settled_by_deleting_it_from_the_late_file(form, tmp_path):
    first = rows_of(form, HEADER, ANA, BEN)
    late = rows_of(tmp_path / "late.csv", HEADER, "31007,0.9,0.9,wind", "Dev,1,2,a", CY)
    assert outcome(first, late) == {"Ana": "review", "Ben": "0.395", "Cy": "0.226", "Dev": "review"}
    tidied = rows_of(tmp_path / "late.csv", HEADER, CY)
    assert outcome(first, late, tidied) == {"Ana": "0.368", "Ben": "0.395", "Cy": "0.226"}


def test_marks_are_not_written_among_what_is_handed_out(tmp_path):
    run("worksheet", "--students", 1, "--seed", 1, "--kinds", "gini", "--format", "md", "-o", tmp_path)
    for folder in (tmp_path / "sheets", tmp_path / "print" / "marks"):
        assert "for handing out" in run("mark", tmp_path, tmp_path / "answers.csv", "-o", folder).output
        assert not (folder / "marks.csv").exists()
