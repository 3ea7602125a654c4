"""Worksheets whose problems are drawn from the instructor's own table."""

import csv
import hashlib
import math
import random
import re
import shutil
from collections import Counter

import pytest
from click.testing import CliRunner

import dtnotes as dt
from dtnotes._classroom import dealing
from dtnotes._classroom.answer_table import read_answers
from dtnotes._cli import main
from dtnotes.practice._pool import pool_of
from dtnotes.practice._problem import posing_of
from dtnotes.practice._sampling import POOL_KINDS, obstacle, pool_problem

from ..practice.test_by_hand import PRECISE, WORKERS, worked
from .test_worksheet import answers, contents, run

GAIN = ("--kinds", "gain", "--format", "markdown")


def walks(rows=200):
    """Made-up rows: categories, one with gaps, a number, a class and a quantity."""
    draw = random.Random(1).random
    for number in range(rows):
        sky, wind, mood, day = (int(draw() * values) for values in (3, 2, 3, 2))
        warmth = int(draw() * 300) / 10
        merit = sky + wind + mood / 2 + warmth / 10 + 3 * draw()
        yield {
            "name": f"Walker {number}",
            "sky": ["rain", "cloud", "sun"][sky],
            "wind": ["gale", "calm"][wind],
            "mood": ["low", "fair", "high"][mood] if draw() < 0.9 else None,
            "day": ["work", "rest"][day],
            "shoes": ["old", "new"][draw() < 0.5],
            "warmth": warmth,
            "km": int(3 * merit),
            "walk": "yes" if merit > 5 else "no",
        }


@pytest.fixture(scope="module")
def pools():
    rows = list(walks())
    of_classes = pool_of(dt.load(rows, target="walk", ignore=["km", "name"]))
    of_amounts = pool_of(dt.load(rows, target="km", numeric="km", ignore=["walk", "name"]))
    return {kind: of_amounts if kind in ("regression", "boosting") else of_classes for kind in POOL_KINDS}


@pytest.fixture
def table(tmp_path):
    with (tmp_path / "walks.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, ["name", "sky", "wind", "mood", "walk"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(walks())
    return str(tmp_path / "walks.csv")


PINNED = {
    "entropy": "e082c2adc298",
    "gain": "a52f817f0656",
    "gain_ratio": "34c398e579dc",
    "gini": "3a0700b335fb",
    "id3": "4725627b4791",
    "threshold": "585d4f8d01d9",
    "pruning_loss": "75285ff48a83",
    "missing": "e6e92dc7ba9f",
    "regression": "cedfe905b829",
    "adaboost": "e7f3bfd4face",
    "boosting": "f96745c07b40",
}


@pytest.mark.parametrize("kind", POOL_KINDS)
def test_each_kind_is_on_the_tables_own_rows_is_fair_and_stays_the_same(pools, kind):
    assert obstacle(pools[kind], kind) is None
    made = [pool_problem(pools[kind], kind, seed) for seed in range(6)]
    for each in made:
        frame = each.data.frame.drop(columns="weight", errors="ignore").astype(object)
        shown = Counter(frame.where(frame.notna(), None).itertuples(index=False, name=None))
        assert shown <= Counter(tuple(row[name] for name in frame) for row in walks())
        if kind == "id3":
            tested = re.findall(r"(\w+) =", str(dt.id3(each.data)))
            assert each.check(" then ".join(dict.fromkeys(tested)))
            continue
        assert float(worked(PRECISE, each)) == pytest.approx(float(each.answer), abs=0.000501)
        assert all(each.check(str(worker.write(worked(worker, each)))) for worker in WORKERS)
        slips = [slip for slip in posing_of(each).key.slips if not slip.rare]
        assert [slip.name for slip in slips if each.check(f"{slip.value:.3f}")] == []
    # Folders hold these seeds. If this fails, change the code back, and not the figures.
    tables = "".join(each.data.frame.to_csv(lineterminator="\n") + each.answer for each in made)
    assert hashlib.sha256(tables.encode()).hexdigest()[:12] == PINNED[kind]


@pytest.mark.parametrize(("name", "kind"), [("play_tennis", "gain_ratio"), ("iris", "threshold")])
def test_no_guess_is_right_for_many(name, kind):
    seats = [dealing.Seat(None, 7919 * number) for number in range(40)]
    problems = [each.problem for each in dealing.dealt(dealing.Deal(kind, seats), pool_of(dt.load(name)))]
    commonest = Counter(f"{float(each.answer):.2f}" for each in problems).most_common(4)
    for guess, _ in commonest:
        assert sum(bool(each.check(guess)) for each in problems) <= math.ceil(0.06 * len(seats))


def test_the_folder_alone_takes_a_late_joiner_and_is_marked(tmp_path, table):
    result = run(2, tmp_path / "first", *GAIN, "--table", table)
    assert 'target is "walk", and its features are sky, wind, mood' in result.output
    (tmp_path / "walks.csv").unlink()
    folder = shutil.move(tmp_path / "first", tmp_path / "moved")
    before = contents(folder)
    assert not any(b"Walker" in content for content in before.values())

    assert run(3, folder).exit_code == 0
    after = contents(folder)
    assert all(after[name] == before[name] for name in before if "Student" in name)
    assert b"| sky " in after["sheets/Student 003.md"]
    first, second, third = answers(folder)
    lines = ["student,gain", f"1,{first['gain']}", f"2,-{second['gain']}", f"3,{third['gain']}"]
    (tmp_path / "responses.csv").write_text("\n".join(lines))
    marking = ["mark", str(folder), str(tmp_path / "responses.csv"), "-o", str(tmp_path / "marks")]
    assert CliRunner().invoke(main, marking).exit_code == 0
    with (tmp_path / "marks" / "marks.csv").open(encoding="utf-8-sig") as file:
        assert [row["total"] for row in csv.DictReader(file)] == ["1", "0", "1"]
    assert "mood" in (tmp_path / "marks" / "feedback" / "Student 002.html").read_text(encoding="utf-8")

    (folder / "table.json").write_bytes(after["table.json"].replace(b"rain", b"snow"))
    for refused in (CliRunner().invoke(main, marking), run(4, folder)):
        assert (refused.exit_code, "table.json is missing or changed" in refused.output) == (2, True)


def test_a_folder_keeps_its_table_unless_it_is_overwritten(tmp_path, table):
    run(1, tmp_path / "own", *GAIN, "--table", table)
    run(1, tmp_path / "stories", *GAIN)
    assert run(2, tmp_path / "own", "--table", table).exit_code == 0
    for folder in (tmp_path / "own", tmp_path / "stories"):
        before = contents(folder)
        assert "made with another --table" in run(3, folder, "--table", "loan").output
        assert contents(folder) == before
    assert run(1, tmp_path / "own", *GAIN, "--overwrite").exit_code == 0
    assert read_answers(tmp_path / "own").assignment.pool is None


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--table play_tennis --kinds gain,entropy", "entropy: too few different answers"),
        ("--table play_tennis --kinds threshold,forest", "It can give gain, gain_ratio, pruning_loss."),
        ("--table play_tennis --kinds gain,confusion,forest", "confusion, forest: never drawn from a table"),
        ("--table play_tennis --kinds forest --format moodle --language zh", "请不加 --table"),
        ("--table play_tennis --kinds pruning", "on a sheet, use pruning_loss"),
        ("--table play_tennis --kinds regression", 'needs a numeric target, and "PlayTennis" holds classes'),
        ("--table hours_played", "regression, boosting: needs a numeric feature"),
        ("--table hours_played --language zh", "需要一个连续特征"),
        ("--target walk", "--target says how to read a table, so it needs --table"),
    ],
)
def test_a_table_that_cannot_serve_is_refused_with_the_reason(tmp_path, flags, said):
    result = run(30, tmp_path, *flags.split())
    assert (result.exit_code, said in result.output, contents(tmp_path)) == (2, True, {}), result.output


def test_by_default_the_kinds_are_those_that_the_table_can_give(tmp_path):
    assert run(1, tmp_path, "--table", "boosting", "--format", "moodle").exit_code == 0
    names = re.findall(r"<text>(\w+) \d+</text>", (tmp_path / "questions.xml").read_text(encoding="utf-8"))
    assert names == ["regression", "boosting"]


def test_a_question_about_the_table_is_answered_with_its_flags(tmp_path):
    lines = [f"{row % 3},{row // 3 % 3},{'yes' if row * row % 7 < 2 else 'no'}" for row in range(60)]
    (tmp_path / "codes.csv").write_text("\n".join(["sky,wind,walk", *lines]))
    flags = [*GAIN, "--table", str(tmp_path / "codes.csv")]
    choice = run(1, tmp_path / "out", *flags).output.splitlines()[-2].split()
    assert choice == ["--categorical", "sky,wind"]
    assert run(1, tmp_path / "out", *flags, *choice).exit_code == 0


def test_counts_give_rows_and_a_large_table_is_sampled_evenly():
    small = pool_of(dt.load({"sky": ["sun", "rain"], "n": [3, 1], "walk": ["yes", "no"]}, count="n"))
    assert list(map(len, small.lines_by_class)) == [1, 3]
    large = pool_of(dt.load({"sky": ["sun", "rain"], "n": [3e9, 1e9], "walk": ["yes", "no"]}, count="n"))
    assert list(map(len, large.lines_by_class)) == [500, 1500]


def test_a_feature_that_is_called_a2_is_not_taken_for_the_second():
    rows = [{"A2": row["sky"], "A3": row["wind"], "A1": row["day"], "c": row["walk"]} for row in walks()]
    made = pool_problem(pool_of(dt.load(rows)), "id3", 0)
    root, *others = made.answer.split(", ")
    assert made.check(f"first {root}, then {' and '.join(others)}")
