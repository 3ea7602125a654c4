"""The mark command, on exports laid out as the common forms lay them out."""

import csv
import io
import re
import shlex
import shutil
import textwrap
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import dtnotes as dt
from dtnotes._classroom.answer_table import Entry, as_text, from_text
from dtnotes._classroom.ledger import Ledger, standings
from dtnotes._classroom.responses import read_responses
from dtnotes._classroom.roster import numbered
from dtnotes._classroom.students import Student
from dtnotes._cli import main
from tests.helpers import ROOT

RELEASED = Path(__file__).with_name("released")  # a folder from before answers.csv had an ID and a name
ANN, BO, WEI, OTHER_WEI = CLASS = [
    Student("2024001 Ann Lee", "2024001", "Ann Lee"),
    Student("0024002 张三", "0024002", "张三"),
    Student("2024003 Li Wei", "2024003", "Li Wei"),
    Student("2024004 Li Wei", "2024004", "Li Wei"),
]


def run(*words):
    return CliRunner().invoke(main, list(map(str, words)))


def table(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def export(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read(tmp_path, text, students=CLASS, names=("gain", "gain_ratio"), repeats=None, encoding="utf-8"):
    """Each student's answers, or their status if not absent; and the doubts."""
    (tmp_path / "form.csv").write_bytes(text.encode(encoding))
    entries = [
        Entry(each, "", 0, {}, {name: "wind, moon" if name == "id3" else f"0.{at}11" for name in names})
        for at, each in enumerate(students)
    ]
    responses, _ = read_responses(tmp_path / "form.csv", entries)
    standing, doubts = standings(Ledger([], [responses], repeats))
    found = {}
    for student in students:
        if standing[student.label].response:
            found[student] = list(standing[student.label].response.answers.values())
        elif standing[student.label].reasons:
            found[student] = "review"
    return found, list(map(str, doubts))


@pytest.fixture(scope="module")
def sheets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("week")
    roster = export(
        folder / "roster.csv",
        [
            ["Student ID", "Name"],
            *([f"00{n}", name] for n, name in enumerate(["Ann", "=Bo<b>", "Cy", "Di"], 1)),
        ],
    )
    flags = ["--kinds", "entropy,gain,gain", "--format", "markdown"]
    assert run("worksheet", "--students", roster, "--seed", 7, "-o", folder, *flags).exit_code == 0
    return folder


def test_a_class_from_responses_to_gradebook(sheets, tmp_path):
    ann, bo, cy, _ = table(sheets / "answers.csv")

    def in_nats(row):
        return f"{float(row['entropy']) * 0.693147:.3f}"

    rows = [
        ["gain_2", "student", "entropy", "gain"],
        ["<script>x</script>", "=bo<b>", in_nats(bo), bo["gain"]],
        [ann["gain_2"], "1", in_nats(ann), ""],
        ["0.1", "Nobody <i>", "0.1", "0.1"],
        [cy["gain_2"], "003 Cy", cy["entropy"], f"-{cy['gain']}"],
    ]
    result = run("mark", sheets, export(tmp_path / "form.csv", rows), "-o", tmp_path)
    assert result.exit_code == 0
    assert [",".join(list(row.values())[:9]) for row in table(tmp_path / "marks.csv")] == [
        "001 Ann,0,0,1,1,001,Ann,marked,",
        "002 =Bo<b>,0,1,,,002,'=Bo<b>,review,gain_2",
        "003 Cy,1,0,1,2,003,Cy,marked,",
        "004 Di,,,,,004,Di,absent,",
    ]
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    for doubt in ("Unknown: row 4", "Review: 002", "Absent, with no response (1): 004 Di"):
        assert doubt in result.output
        assert doubt in report
    assert report.count("1 of 3, 33%") == 2
    assert report.index("natural logarithms") < report.index("2 answers") < report.index("minus sign")
    assert "natural_log" not in report
    assert "Blank answers: 1" in report
    pages = [path.read_text(encoding="utf-8") for path in sorted((tmp_path / "feedback").iterdir())]
    assert ["natural logarithm" in page for page in pages] == [True, True, False, False]
    assert "Your mark: 2 of 3" in pages[2]
    assert "No response" in pages[3]
    assert "&lt;script&gt;x" in pages[1]
    assert f">{bo['gain_2']}<" not in pages[1], "the student may be asked again"
    assert not any(tag in page for page in [*pages, report] for tag in ("<script", "<b>", "<i>"))


def test_the_assignment_in_the_docs_gives_the_marks_that_it_shows(tmp_path, monkeypatch):
    page = (ROOT / "docs" / "instructors.md").read_text(encoding="utf-8")
    section = page.partition("## One assignment")[2].partition("\n## ")[0]
    roster, writing, responses, marking, marks = map(
        textwrap.dedent, re.findall(r"```\w+\n(.*?) *```", section, re.S)
    )
    monkeypatch.chdir(tmp_path)
    Path("roster.csv").write_text(roster, encoding="utf-8")
    Path("responses.csv").write_text(responses, encoding="utf-8")
    assert [run(*shlex.split(line)[1:]).exit_code for line in (writing, marking)] == [0, 0]
    imported = table(Path(re.search(r"Import `(.+?)`", section)[1]))
    for shown, row in zip(csv.DictReader(io.StringIO(marks)), imported, strict=True):
        assert shown.items() <= row.items()
    assert "natural logarithm" in Path("week1-marks/feedback/2024002 Student Two.html").read_text(
        encoding="utf-8"
    )


def test_edited_marks_are_kept_and_others_are_brought_up_to_date(sheets, tmp_path):
    form = export(tmp_path / "form.csv", [["student", "entropy", "gain", "gain_2"], ["Ann", 7, 7, 7]])
    run("mark", sheets, sheets / "answers.csv", "-o", tmp_path)
    assert [row["total"] for row in table(tmp_path / "marks.csv")] == ["3"] * 4

    edited = {
        tmp_path / "marks.csv": b"student,total\nAnn,2.5\n",
        tmp_path / "feedback/001 Ann.html": b"See me.",
    }
    for path, content in edited.items():
        path.write_bytes(content)
    for _ in range(2):
        result = run("mark", sheets, form, "-o", tmp_path, "--repeats", "last")
        assert "marks.csv has been edited" in result.output
        assert {path: path.read_bytes() for path in edited} == edited
    assert sorted(path.name for path in tmp_path.glob("marks*")) == ["marks (2).csv", "marks.csv"]
    assert table(tmp_path / "marks (2).csv")[0]["total"] == "0"
    assert table(tmp_path / "marks (2).csv")[0]["feedback"] == "feedback/001 Ann (2).html"
    assert "where the marks would go" in run("mark", sheets, tmp_path / "marks.csv", "-o", tmp_path).output


def test_an_older_folder_and_a_workbook_that_has_changed_the_answers(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Student ID", *dt.practice.KINDS[:7]])
    book.active.append(
        [2024002, 0.852, 0.94 - 0.835, "0,189", 0.372, "Wind then moon", 0.3, date(2026, 6, 8)]
    )
    book.active.append([2024001, 1.555, 0.18, 0.164, 0.395, "age, trained", 0.3, "7/8"])
    book.save(tmp_path / "form.xlsx")
    result = run("mark", RELEASED, tmp_path / "form.xlsx", "-o", tmp_path)
    assert "It is a date" in result.output
    assert [",".join(list(row.values())[:13]) for row in table(tmp_path / "marks.csv")] == [
        "2024001 Test One,1,1,1,1,0,0,1,5,2024001,Test One,marked,",
        "2024002 =Test Two,1,1,1,1,1,1,,,2024002,'=Test Two,review,pruning",
    ]


@pytest.mark.parametrize(
    ("flags", "words"), [((), "得分：2 分"), (("--language", "en"), "Your mark: 2 of 2")]
)
def test_numbered_chinese_sheets_are_marked_in_their_own_language(tmp_path, flags, words):
    making = ["--students", 1, "--seed", 1, "--kinds", "gini,id3", "--language", "zh", "--format", "md"]
    run("worksheet", *making, "-o", tmp_path)
    (row,) = table(tmp_path / "answers.csv")
    form = export(
        tmp_path / "form.csv", [["student", "姓名", "第1题", "第2题"], [1, "张三", row["gini"], row["id3"]]]
    )
    run("mark", tmp_path, form, "-o", tmp_path, *flags)
    assert words in (tmp_path / "feedback" / "学生 001.html").read_text(encoding="utf-8")
    assert table(tmp_path / "marks.csv")[0]["name"] == "张三"


EXPORTS = {
    "google": '"Timestamp","Username","Total score","What is your student ID?",'
    '"What is your student ID? [Score]",'
    '"1. Information gain","1. Information gain [Score]","1. Information gain [Feedback]",'
    '"What is the information gain ratio?"\n'
    '"2026/03/02 9:15:02 AM GMT","a@example.org","0.00 / 2","2024001","-- / 0","0,25","-- / 1","","1/3"\n'
    '"2026/03/02 9:16:40 AM GMT","0024002@example.org","0.00 / 2","","-- / 0","","-- / 1","","0.5"\n',
    "microsoft": "ID,Start time,Completion time,Email,Name,Total points,Quiz feedback,Name2,Points - Name2,"
    "Problem 1,Points - Problem 1,Feedback - Problem 1,Problem 2,Points - Problem 2\n"
    '2024003,3/2/26 9:00:22,3/2/26 9:05:00,anonymous,,,,"Lee, Ann",,"0,25",,,1/3,\n'
    "2024004,3/2/26 9:01:22,3/2/26 9:06:00,anonymous,,,,张 三,,,,,0.5,\n",
    "moodle": '\ufeffSurname,"First name","Email address",State,"Started on","Time taken",Grade/2.00,'
    '"Question 1","Response 1","Right answer 1","Question 2","Response 2","Right answer 2"\n'
    'Lee,Ann,a@example.org,Finished,"2 March  9:00","5 mins",0.00,"Find\nit","0,25",x,Ratio?,1/3,x\n'
    '张,三,b@example.org,Finished,"2 March  9:01","4 mins",0.00,"Find\nit",-,x,Ratio?,0.5,x\n',
    "wenjuanxing": "序号,提交答卷时间,所用时间,来源,来源详情,来自IP,"
    "1、您的 姓名 学号 是？,2、您的班级：,3、信息增益,4、信息增益比\n"
    '1,2026/3/2 9:00:22,95秒,微信,N/A,(北京-北京),Ann Lee 2024001,一班,"0,25",1/3\n'
    "2,2026/3/2 9:01:22,61秒,微信,N/A,(北京-北京),张三24002,一班,(空),0.5\n",
    "canvas": "name,id,sis_id,section,section_id,submitted,attempt,4101: <p>Problem 1</p>,1.0,"
    "4102: Problem 2,2,n correct,n incorrect,score\n"
    'Ann Lee,501,2024001,A,9,2026-03-02 09:00:00 UTC,1,"0,25",0.0,1/3,0,0,2,0.0\n'
    "张三,502,0024002,A,9,2026-03-02 09:01:00 UTC,1,,0.0,0.5,0,0,2,0.0\n",
    "blackboard": "Username,Last Name,First Name,Question ID 1,Question 1,Answer 1,Possible Points 1,"
    "Question ID 2,Question 2,Answer 2,Possible Points 2\n"
    'al1,Lee,Ann,Question ID 1,Find it,"0,25",1,Question ID 2,Ratio?,1/3,1\n'
    "zs2,张,三,Question ID 1,Find it,<Unanswered>,1,Question ID 2,Ratio?,0.5,1\n",
    "typed": "Week 5\n\nstudent;Q1;Q2\nann  LEE;0,25;1/3\n\n24002.0;;0.5\n",
}


@pytest.mark.parametrize("form", EXPORTS)
def test_exports_as_forms_write_them(tmp_path, form):
    encoding = "gbk" if form == "wenjuanxing" else "utf-8"
    assert read(tmp_path, EXPORTS[form], encoding=encoding) == ({ANN: ["0,25", "1/3"], BO: ["", "0.5"]}, [])


@pytest.mark.parametrize(
    ("rows", "expected", "doubt"),
    [
        (",Li Wei,1,2", {WEI: "review", OTHER_WEI: "review"}, "could be: 2024003 Li Wei, 2024004"),
        ("2024003,Ann Lee,1,2", {WEI: "review", ANN: "review"}, "different students"),
        ("2024003,Ann,1,2", {WEI: "review", ANN: "review"}, "different students"),
        (",2024003 Ann,1,2", {WEI: "review", ANN: "review"}, "different students"),
        ("2024001,Zoe Roy,1,2", {ANN: "review"}, "another name"),
        (",Ann,1,2", {ANN: "review"}, "not enough"),
        ("2024009,Ann Lee,1,2", {ANN: "review"}, "not theirs"),
        ("2024001,Ann Lee,1,2\n2024010,Ann Lee,3,4", {ANN: "review"}, "not theirs"),
        ("2024001,,1,2\n2024010,,0.011,4", {ANN: "review"}, "a slip for: 2024001 Ann Lee."),
        (",Zoe Roy,1,2\n2024001,Annie,3,4", {ANN: ["3", "4"]}, 'Unknown: row 2 of form.csv, "Zoe Roy"'),
        ("2024001,,0.211,0.211", {ANN: "review", WEI: "review"}, "the answers of a classmate"),
        (",,1,2", {}, "row 2 of form.csv has no name or ID"),
        ("2024001,,0,25,2\n24002,,1,2\n24002,,-,-", {ANN: "review", BO: ["1", "2"]}, "more cells"),
        ("2024001,,0,5,\n24002,,1,2", {ANN: "review", BO: ["1", "2"]}, "more cells"),
        ("2024001,,0.25\n24002,,1,2", {ANN: "review", BO: ["1", "2"]}, "fewer cells"),
        ("2024001,,1,2\n,Ann Lee,1,3", {ANN: "review"}, "different answers in row 2 of form.csv, row 3"),
        ("2024001,,1,2\n,Ann Lee,1,2", {ANN: ["1", "2"]}, "the same answers in row 2"),
    ],
    ids=range(17),
)
def test_nobody_is_guessed(tmp_path, rows, expected, doubt):
    found, (said,) = read(tmp_path, f"id,name,gain,gain_ratio\n{rows}\n")
    assert found == expected
    assert doubt in said


@pytest.mark.parametrize("email", ["2024001@example.org", "ann.lee@example.org"])
def test_an_address_with_a_classmates_id_marks_neither(tmp_path, email):
    found, _ = read(tmp_path, f"Email,Student ID,gain,gain_ratio\n{email},2024003,1,2\n")
    assert found == {ANN: "review", WEI: "review"}


def test_one_address_for_two_students_marks_neither(tmp_path):
    text = "Email,Student ID,gain,gain_ratio\nx7@example.org,2024001,1,2\nx7@example.org,2024003,3,4\n"
    assert read(tmp_path, text)[0] == {ANN: "review", WEI: "review"}


@pytest.mark.parametrize(
    "aside",
    [
        "Show your working for the Gini index",
        "What did you gain from this week?",
        "Problem 2: how confident are you?",
        "Working for problem 1",
        "Gini index of your own data",
    ],
)
@pytest.mark.parametrize("numbering", ["Problem ", "Q"])
def test_a_side_question_is_no_problem(tmp_path, aside, numbering):
    header = ",".join([aside, "student", *(f"{numbering}{number}" for number in (1, 2, 3))])
    found, _ = read(tmp_path, f"{header}\n0.9,Ann Lee,0.1,0.2,0.3\n", names=("entropy", "gain", "gini"))
    assert found == {ANN: ["0.1", "0.2", "0.3"]}


@pytest.mark.parametrize("start", [1, 2])
def test_a_running_id_is_not_the_number_of_a_sheet(tmp_path, start):
    one, _, three = sheets = numbered(3)
    text = f"ID,Which sheet did you get?,Problem 1\n{start},3,0.3\n{start + 1},Student 001,0.1\n"
    assert read(tmp_path, text, sheets, ["gain"]) == ({three: ["0.3"], one: ["0.1"]}, [])
    with pytest.raises(ValueError, match="says who each student is"):
        read(tmp_path, text.replace("Which sheet did you get?", "Blatt"), sheets, ["gain"])


@pytest.mark.parametrize("row", ["1,549,0.3,wind", "1,549,0.3,wind,", "1.549,0.3,wind,moon", "1.549,wind"])
def test_cells_that_may_have_shifted_are_not_marked(tmp_path, row):
    text = f"student,entropy,gain,id3,comment\nAnn Lee,{row}\n张三,1.5,0.3,wind,\n"
    assert read(tmp_path, text, names=("entropy", "gain", "id3"))[0] == {
        ANN: "review",
        BO: ["1.5", "0.3", "wind"],
    }


def test_a_second_header_rules_the_rows_below_it(tmp_path):
    text = "student,gain,gain_ratio\nAnn Lee,0.1,0.2\ngain_ratio,student,gain\n0.4,张三,0.3\n"
    assert read(tmp_path, text) == ({ANN: ["0.1", "0.2"], BO: ["0.3", "0.4"]}, [])
    with pytest.raises(ValueError, match="row 3 is another header"):
        read(tmp_path, text.replace("gain_ratio,student,gain", "b,student,a"))


def test_a_row_that_says_student_is_no_header(tmp_path):
    text = "student,role,time,Q1\nAnn Lee,student,1 min,0.1\n张三,student,1 min,0.2\n"
    assert read(tmp_path, text, names=["gain"]) == ({ANN: ["0.1"], BO: ["0.2"]}, [])


def form_of(path, *rows):
    """Each student's right answers, under the name that comes with them."""
    names = ["entropy", "gain", "gain_2"]
    return export(path, [["student", *names], *([who, *(row[name] for name in names)] for who, row in rows)])


def totals(folder):
    return [row["total"] or row["status"] for row in table(folder / "marks.csv")]


@pytest.mark.parametrize("late", ["late.csv", "form.csv"])
def test_late_responses_are_added(sheets, tmp_path, late):
    ann, bo, cy, di = table(sheets / "answers.csv")
    run("mark", sheets, form_of(tmp_path / "form.csv", ("1", ann), ("2", bo), ("3", cy)), "-o", tmp_path)
    result = run(
        "mark", sheets, form_of(tmp_path / late, ("4", di), ("3", cy | {"gain": "9.9"})), "-o", tmp_path
    )
    assert "3 responses that were marked" in result.output
    assert totals(tmp_path) == ["3", "3", "review", "3"]
    run("mark", sheets, tmp_path / late, "-o", tmp_path, "--repeats", "last")
    assert totals(tmp_path) == ["3", "3", "2", "3"]


@pytest.mark.parametrize("corrected", ["form.csv", "corrected.csv"])
def test_a_corrected_file_takes_the_place_of_the_first(sheets, tmp_path, corrected):
    ann, bo, cy, _ = table(sheets / "answers.csv")
    first = form_of(tmp_path / "form.csv", ("1", ann), ("2", bo | {"gain": "07-Apr"}), ("Di", cy))
    run("mark", sheets, first, "-o", tmp_path)
    assert totals(tmp_path) == ["3", "review", "review", "review"]
    run("mark", sheets, form_of(tmp_path / corrected, ("1", ann), ("2", bo), ("3", cy)), "-o", tmp_path)
    assert totals(tmp_path) == ["3", "3", "3", "absent"]


@pytest.fixture(scope="module")
def last_week(sheets, tmp_path_factory):
    """The same class's right answers to sheets of the same kinds."""
    folder = tmp_path_factory.mktemp("last_week")
    making = ["--students", sheets / "roster.csv", "--kinds", "entropy,gain,gain", "--format", "md"]
    run("worksheet", *making, "--seed", 3, "-o", folder)
    return [(row["id"], row) for row in table(folder / "answers.csv")]


@pytest.mark.parametrize("students", [1, 2, 4])
def test_responses_to_another_weeks_sheets_get_no_marks(sheets, last_week, tmp_path, students):
    form = form_of(tmp_path / "form.csv", *last_week[:students])
    result = run("mark", sheets, form, "-o", tmp_path / "marks")
    assert (result.exit_code, "add --same-assignment" in result.output) == (2, True)
    assert "另一套练习" in run("mark", sheets, form, "-o", tmp_path / "marks", "--language", "zh").output
    assert not (tmp_path / "marks").exists()


def test_a_late_file_of_another_week_changes_no_mark(sheets, last_week, tmp_path):
    run("mark", sheets, sheets / "answers.csv", "-o", tmp_path)
    late = form_of(tmp_path / "late.csv", last_week[0])
    assert run("mark", sheets, late, "-o", tmp_path, "--repeats", "last").exit_code == 2
    assert totals(tmp_path) == ["3", "3", "3", "3"]


def test_the_instructor_is_asked_about_a_file_only_once(sheets, last_week, tmp_path):
    form = form_of(tmp_path / "form.csv", last_week[0])
    assert run("mark", sheets, form, "-o", tmp_path, "--same-assignment").exit_code == 0
    assert run("mark", sheets, form, "-o", tmp_path, "--points", "gain=2").exit_code == 0
    assert totals(tmp_path) == ["0", "absent", "absent", "absent"]


@pytest.mark.parametrize(
    ("answer", "total"),
    [
        pytest.param(lambda name, right: f"{right * 0.693147:.3f}", "0", id="natural logarithms"),
        pytest.param(lambda name, right: f"{right + 5:.1f}", "0", id="guesses"),
        pytest.param(lambda name, right: "0.987", "0", id="copied"),
        pytest.param(lambda name, right: right if name == "gain" else right + 3, "1", id="one in three"),
    ],
)
def test_a_small_class_that_did_badly_is_marked(sheets, tmp_path, answer, total):
    rows = [
        (row["id"], {name: answer(name, float(row[name])) for name in ("entropy", "gain", "gain_2")})
        for row in table(sheets / "answers.csv")[:3]
    ]
    run("mark", sheets, form_of(tmp_path / "form.csv", *rows), "-o", tmp_path)
    assert totals(tmp_path) == [total, total, total, "absent"]


def test_responses_that_are_all_strangers_are_refused(sheets, last_week, tmp_path):
    form = form_of(tmp_path / "form.csv", ("2024777", last_week[0][1]), ("Zoe Roy", last_week[1][1]))
    result = run("mark", sheets, form, "-o", tmp_path / "marks")
    assert (result.exit_code, "The sheets are for: 001 Ann" in result.output) == (2, True)
    assert not (tmp_path / "marks").exists()


def test_a_row_with_no_answers_is_no_response(sheets, tmp_path):
    ann, bo, _, _ = table(sheets / "answers.csv")
    blank = dict.fromkeys(ann, "")
    rows = [("1", ann), ("2", bo), ("1", blank), ("3", blank), ("4", blank | {"gain": "?"})]
    result = run("mark", sheets, form_of(tmp_path / "form.csv", *rows), "-o", tmp_path, "--repeats", "last")
    assert totals(tmp_path) == ["3", "3", "absent", "0"]
    assert "2 rows of form.csv have no answers, so they count as no response: 4, 5." in result.output
    assert [list(row.values())[-1] for row in table(tmp_path / "gradebook.csv")] == ["3", "3", "", "0"]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("Ann Lee,,,", {}),
        ("Ann Lee", {}),
        ("Ann Lee,was ill,-,", {}),
        ("Li Wei,,,", {}),
        ("Ann Lee,0.3", {ANN: "review"}),
        ("Ann Lee,,,,0.3", {ANN: "review"}),
    ],
)
def test_a_row_is_blank_only_if_no_answer_can_have_shifted(tmp_path, row, expected):
    found, _ = read(tmp_path, f"student,comment,gain,gain_ratio\n张三,,0.1,0.2\n{row}\n")
    assert found == {BO: ["0.1", "0.2"], **expected}


def test_the_marks_of_another_assignment_are_not_replaced(sheets, tmp_path):
    run("mark", sheets, sheets / "answers.csv", "-o", tmp_path / "marks")
    before = (tmp_path / "marks" / "marks.csv").read_bytes()
    making = ["--students", sheets / "roster.csv", "--kinds", "entropy,gain,gain", "--format", "md"]
    run("worksheet", *making, "--seed", 8, "-o", tmp_path)
    assert "other sheets" in run("mark", tmp_path, tmp_path / "answers.csv", "-o", tmp_path / "marks").output
    (tmp_path / "marks" / ".dtnotes-responses.json").unlink()
    assert "no record" in run("mark", tmp_path, tmp_path / "answers.csv", "-o", tmp_path / "marks").output
    assert (tmp_path / "marks" / "marks.csv").read_bytes() == before


def test_two_problems_of_three_are_marked_with_no_total_until_the_third_is_dropped(sheets, tmp_path):
    ann = table(sheets / "answers.csv")[0]
    form = export(
        tmp_path / "form.csv", [["student", "Problem 1", "Problem 2"], ["Ann", ann["entropy"], "9.9"]]
    )
    assert "--points gain_2=0" in run("mark", sheets, form, "-o", tmp_path).output
    assert list(table(tmp_path / "marks.csv")[0].values())[1:5] == ["1", "0", "", ""]
    run("mark", sheets, form, "-o", tmp_path, "--points", "gain_2=0,entropy=2.5")
    assert totals(tmp_path)[0] == "2.5"


def test_of_two_sheets_of_responses_the_instructor_chooses(sheets, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes for myself"])
    for title, row in zip("AB", table(sheets / "answers.csv"), strict=False):
        sheet = book.create_sheet(title)
        sheet.append(["student", "entropy", "gain", "gain_2"])
        sheet.append([int(row["id"]), *(float(row[name]) for name in ("entropy", "gain", "gain_2"))])
    book.save(tmp_path / "form.xlsx")
    marking = ["mark", sheets, tmp_path / "form.xlsx", "-o", tmp_path]
    assert "several sheets: A, B. Choose one with --sheet" in run(*marking).output
    for title in "BA":
        run(*marking, "--sheet", title)
    assert totals(tmp_path) == ["3", "3", "absent", "absent"]


def test_the_instructor_can_choose_among_repeats(tmp_path):
    text = "student,gain,gain_ratio\nAnn Lee,1,1\nAnn Lee,2,2\nAnn Lee,3,3\n"
    assert [read(tmp_path, text, repeats=each)[0][ANN][0] for each in ("first", "last")] == ["1", "3"]


def test_namesakes_with_no_id_go_by_the_label_of_their_sheet(tmp_path):
    students = [
        Student("Li Wei", name="Li Wei"),
        Student("Li Wei (2)", name="Li Wei"),
        Student("Wei Li", name="Wei Li"),
    ]
    text = "student,gain,gain_ratio\nwei li,3,3\nLi Wei (2),2,2\nLi Wei,1,1\n"
    assert list(read(tmp_path, text, students)[0].values()) == [["1", "1"], ["2", "2"], ["3", "3"]]
    alone = "student,gain,gain_ratio\nLi Wei,1,1\n"
    assert list(read(tmp_path, alone, students)[0].values()) == ["review", "review"]
    assert read(tmp_path, alone.replace("Wei", "Wei (1)"), students)[0] == {students[0]: ["1", "1"]}


@settings(max_examples=20)
@given(st.permutations(CLASS), st.permutations(range(4)), st.sampled_from(["label", "id"]))
def test_the_order_of_rows_and_columns_is_no_matter(tmp_path_factory, students, order, called):
    rows = [
        ["student", "gain", "gain_ratio", "comment"],
        *([getattr(s, called), s.id, s.name, "none"] for s in students),
    ]
    text = "\n".join(",".join(row[at] for at in order) for row in rows)
    assert read(tmp_path_factory.getbasetemp(), text) == ({each: [each.id, each.name] for each in CLASS}, [])


@given(st.text("=+-@＝ a1\t", max_size=4))
def test_no_cell_is_a_formula_and_each_reads_back(cell):
    assert not as_text(cell).lstrip().startswith(("=", "+", "-", "@", "＝"))
    assert from_text(as_text(cell)) == cell


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "form.csv"),
        ("who,gain\nAnn,1", 'Head the column of IDs or names "student"'),
        ("student,a,b\nAnn,1,2", "entropy, gain, gain_2"),
        ("student,Q2,Q3,Q4\nAnn,1,2,3", "entropy, gain, gain_2"),
        ("student,entropy,Entropy\nAnn,1,2", "not clear which column holds the problem entropy"),
        ("student,entropy\n" + "Ann,1\n" * 10_001, "over 10000 rows"),
    ],
    ids=range(6),
)
def test_refusals_name_the_cause_and_write_nothing(sheets, tmp_path, text, reason):
    (tmp_path / "form.csv").write_text(text, encoding="utf-8")
    result = run("mark", sheets, tmp_path / "form.csv", "-o", tmp_path / "out")
    assert (result.exit_code, (tmp_path / "out").exists()) == (2, False)
    assert reason in result.output


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        ("96701359123", "9.67E+10", "not a whole number written in full"),
        ("96701359123", "96701400000", "not those of the seed"),
        ("seed", "key", "needs the columns"),
    ],
)
def test_a_table_of_answers_that_was_altered_is_refused(tmp_path, before, after, reason):
    shutil.copytree(RELEASED, tmp_path / "week")
    path = tmp_path / "week" / "answers.csv"
    path.write_bytes(path.read_bytes().replace(before.encode(), after.encode()))
    assert reason in run("mark", path.parent, RELEASED / "answers.csv", "-o", tmp_path / "out").output
    assert "has no answers.csv" in run("mark", tmp_path, path, "-o", tmp_path / "out").output
    assert not (tmp_path / "out").exists()
