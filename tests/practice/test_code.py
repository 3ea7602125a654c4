"""Functions as students write them, right and wrong."""

import functools
import importlib
import io
import itertools
import math
import os
import subprocess
import sys
import threading
import time
from collections import Counter
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from IPython.core.autocall import ZMQExitAutocall
from scipy import stats

import dtnotes as dt
from dtnotes._checking.small_tables import small_tables
from dtnotes.practice import check_code


def shares(rows, column):
    return [count / len(rows) for count in Counter(row[column] for row in rows).values()]


def entropy(rows, target):
    return stats.entropy(shares(rows, target), base=2)


def quick_entropy(rows, target):
    return -sum(p * math.log2(p) for p in shares(rows, target))


def divide(rows, feature):
    return {each[feature]: [row for row in rows if row[feature] == each[feature]] for each in rows}


def gain(rows, feature, target, weight=lambda part, rows: len(part) / len(rows)):
    left = sum(weight(part, rows) * quick_entropy(part, target) for part in divide(rows, feature).values())
    return quick_entropy(rows, target) - left


def ratio(rows, feature, target):
    return gain(rows, feature, target) / (quick_entropy(rows, feature) or math.inf)


def commonest(rows, target):
    return Counter(row[target] for row in rows).most_common(1)[0][0]


def learner(choose=max, score=gain, leaf=commonest, stop=lambda rows, features, target: False, keep=False):
    def id3(rows, features, target):
        if len(shares(rows, target)) == 1 or not features or stop(rows, features, target):
            return leaf(rows, target)
        best = choose(features, key=lambda feature: score(rows, feature, target))
        rest = [each for each in features if keep or each != best]
        return {best: {value: id3(part, rest, target) for value, part in divide(rows, best).items()}}

    return id3


def with_empty_branches(rows, features, target, whole=None):
    """Mitchell's: a branch for every value in the table."""
    if len(shares(rows, target)) == 1 or not features:
        return commonest(rows, target)
    best, whole = max(features, key=lambda feature: gain(rows, feature, target)), whole or rows
    parts, rest = divide(rows, best), [each for each in features if each != best]
    branches = dict.fromkeys(divide(whole, best), commonest(rows, target))
    return {best: branches | {v: with_empty_branches(part, rest, target, whole) for v, part in parts.items()}}


def in_pandas(rows, target):
    p = pd.DataFrame(rows)[target].value_counts(normalize=True).astype("float32")
    return -(p * np.log2(p + 1e-9)).sum()


RIGHT = [
    ("entropy", entropy),
    ("entropy", in_pandas),
    ("entropy", lambda rows, target: dt.entropy(list(Counter(row[target] for row in rows).values()))),
    ("gini", lambda rows, target: sum(p * (1 - p) for p in shares(rows, target))),
    ("gain", gain),
    ("gain_ratio", ratio),
    ("gain_ratio", lambda *given: ratio(*given) if quick_entropy(*given[:2]) else None),
    ("id3", learner()),
    ("id3", learner(choose=lambda features, key: max(reversed(features), key=key))),
    ("id3", learner(leaf=lambda rows, target: commonest(rows[::-1], target))),
    ("id3", learner(stop=lambda rows, features, target: max(gain(rows, f, target) for f in features) < 1e-9)),
    ("id3", with_empty_branches),
]


@pytest.mark.parametrize(("kind", "function"), RIGHT, ids=range(len(RIGHT)))
def test_right_functions_pass_however_they_break_ties(kind, function):
    verdict = check_code(function, kind)
    assert verdict, verdict
    assert verdict.mistake is None


def removing(rows, features, target):
    if len(shares(rows, target)) == 1 or not features:
        return commonest(rows, target)
    best = max(features, key=lambda feature: gain(rows, feature, target))
    features.remove(best)
    return {best: {value: removing(part, features, target) for value, part in divide(rows, best).items()}}


def ranked_once(rows, features, target):
    order = sorted(features, key=lambda feature: -gain(rows, feature, target))
    return learner(choose=lambda features, key: features[0])(rows, order, target)


def of_two_classes(rows, target):
    p = shares(rows, target)[0]
    return 2 * p * (1 - p)


def every_class(rows, feature, target):
    parts = [[row[target] for row in part] for part in divide(rows, feature).values()]
    terms = [(len(part), part.count(each) / len(part)) for part in parts for each in divide(rows, target)]
    return quick_entropy(rows, target) + sum(n / len(rows) * p * math.log2(p) for n, p in terms)


WRONG = [
    ("entropy", lambda rows, target: stats.entropy(shares(rows, target)), "natural_log"),
    ("entropy", lambda rows, target: -quick_entropy(rows, target), "sign"),
    ("entropy", lambda rows, target: round(quick_entropy(rows, target), 3), "rounding"),
    ("entropy", lambda rows, target: quick_entropy(rows, target) or 1, "pure_branch"),
    ("entropy", lambda r, t: quick_entropy(r, t) / math.log2(max(2, len(shares(r, t)))), "log_base"),
    ("entropy", lambda r, t: -shares(r, t)[-1] * math.log2(shares(r, t)[-1]), "one_term"),
    ("entropy", lambda rows, target: quick_entropy(rows, "class"), "exception"),
    ("entropy", lambda rows, target: quick_entropy(rows, list(rows[0])[-1]), None),
    ("entropy", lambda rows, target: f"{quick_entropy(rows, target)}", "not_a_number"),
    ("entropy", lambda rows, target: np.array([1, 2]), "not_a_number"),
    ("entropy", lambda rows, target: 10**400, None),
    ("entropy", lambda rows, target: sys.exit(), "exception"),
    ("entropy", lambda rows: 0, "signature"),
    ("gini", lambda rows, target: sum(p * p for p in shares(rows, target)), "sum_of_squares"),
    ("gini", lambda rows, target: 1 - shares(rows, target)[-1] ** 2, "one_term"),
    ("gini", lambda rows, target: of_two_classes(rows, target) / 2, "half_gini"),
    ("gini", of_two_classes, "two_classes"),
    ("gain", lambda *given: gain(*given, weight=lambda part, rows: 1), "unweighted"),
    ("gain", lambda r, f, t: quick_entropy(r, t) - gain(r, f, t), "conditional_entropy"),
    ("gain", every_class, "exception"),
    ("gain", lambda r, f, t: [gain(r, f, t), r[0].pop(f)][0], "changed_input"),
    ("gain_ratio", lambda r, f, t: gain(r, f, t) / quick_entropy(r, f), "zero_denominator"),
    ("gain_ratio", lambda r, f, t: gain(r, f, t) / (quick_entropy(r, t) or 1), "class_entropy_denominator"),
    ("gain_ratio", gain, "information_gain"),
    ("id3", learner(choose=min), "lowest_gain"),
    ("id3", learner(score=ratio), "gain_ratio"),
    ("id3", learner(leaf=lambda rows, target: rows[0][target]), "wrong_leaf"),
    ("id3", learner(stop=lambda rows, features, target: len(features) == 1), "incomplete"),
    ("id3", learner(keep=True), "recursion"),
    ("id3", removing, "changed_input"),
    ("id3", ranked_once, "parent_value"),
    (
        "id3",
        lambda rows, features, target: learner()(rows, list(rows[0].keys() - {target}), target),
        "not_a_feature",
    ),
    ("id3", lambda rows, features, target: [features[0], {}], "not_a_tree"),
    ("id3", lambda rows, features, target: {features[0]: {}}, "missing_branch"),
]


@pytest.mark.parametrize(("kind", "function", "mistake"), WRONG, ids=[str(each[2]) for each in WRONG])
def test_each_fault_is_a_verdict_with_its_name(kind, function, mistake):
    verdict = check_code(function, kind)
    assert (bool(verdict), verdict.mistake) == (False, mistake), verdict
    dt.set_language("zh")
    assert "还不对" in verdict.message


def test_the_verdict_shows_a_smallest_table_that_can_be_pasted():
    message = check_code(of_two_classes, "gini").message
    namespace = {}
    exec(message[message.index("rows = [") :], namespace)
    assert len(namespace["rows"]) == 3
    assert "gives 0.44444444. It should give 0.66666667." in message


def test_an_exception_is_shown_with_its_line():
    message = check_code(every_class, "gain").message
    assert "ValueError" in message
    assert "p * math.log2(p) for n, p in terms" in message
    assert "logarithm of 0" in message


def capped(rows, features, target, depth):
    if len(shares(rows, target)) == 1 or not features or not depth:
        return commonest(rows, target)
    best = max(features, key=lambda feature: gain(rows, feature, target))
    rest = [each for each in features if each != best]
    return {
        best: {value: capped(part, rest, target, depth - 1) for value, part in divide(rows, best).items()}
    }


@pytest.mark.parametrize("depth", [3, 5, 10])
def test_a_limit_on_the_depth_is_found(depth):
    verdict = check_code(functools.partial(capped, depth=depth), "id3")
    assert verdict.mistake == "incomplete"
    assert "limit on the depth" in verdict.message


@pytest.mark.parametrize("least", [0.01, 0.001, 0.0001])
def test_a_least_gain_is_found(least):
    verdict = check_code(learner(stop=lambda r, fs, t: max(gain(r, f, t) for f in fs) < least), "id3")
    assert verdict.mistake == "incomplete"
    assert "no least gain" in verdict.message


@pytest.mark.parametrize("order", [list, reversed])
def test_gains_that_are_compared_after_rounding_are_found(order):
    rounding = learner(
        choose=lambda features, key: max(order(features), key=lambda each: round(key(each), 3))
    )
    assert "all their digits" in check_code(rounding, "id3").message


def into_an_empty_dict(rows, features, target):
    tree = {}
    for value in divide(rows, features[0]):
        tree[features[0]][value] = commonest(rows, target)
    return tree


def counting_from_nothing(rows, target):
    counts = {}
    for row in rows:
        counts[row[target]] += 1


def every_class_in_every_part(rows, feature, target):
    return sum(
        len(divide(part, target)[label])
        for part in divide(rows, feature).values()
        for label in divide(rows, target)
    )


@pytest.mark.parametrize(
    ("function", "kind", "advice"),
    [
        (into_an_empty_dict, "id3", "tree = {best: {}}"),
        (counting_from_nothing, "entropy", "The first time"),
        (every_class_in_every_part, "gain", "may lack a class"),
        (lambda rows, target: rows[0][-1], "gini", "not by position"),
        (lambda rows, features, target: divide(rows, None), "id3", "no feature was chosen"),
        (lambda rows, target: rows[0]["PlayTennis"], "gini", "names from the arguments"),
    ],
)
def test_a_key_error_gets_the_advice_for_its_cause(function, kind, advice):
    verdict = check_code(function, kind)
    assert verdict.mistake == "exception"
    assert advice in verdict.message


def catching_everything(rows, target):
    while True:
        try:
            while True:
                print("still here")
        except:  # noqa: E722
            continue


@pytest.mark.parametrize(
    "function",
    [catching_everything, lambda rows, target: sum(itertools.count()), lambda rows, target: time.sleep(99)],
)
def test_what_never_ends_is_stopped_with_no_fork(function, monkeypatch, capfd):
    started = []
    popen = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])
    monkeypatch.setattr("dtnotes._checking.code.SECONDS", 0.3)
    monkeypatch.delattr(os, "fork", raising=False)
    assert check_code(function, "entropy").mistake == "endless"
    assert [process.poll() is None for process in started] == [False]
    assert capfd.readouterr() == ("", "")


def test_a_function_of_a_notebook_with_a_cached_helper(monkeypatch):
    cell = {"__name__": "__main__"}
    exec(
        "import functools, itertools\n"
        "@functools.cache\ndef total(): return sum(itertools.count())\n"
        "def gini(rows, target): return total()",
        cell,
    )
    monkeypatch.setattr("dtnotes._checking.code.SECONDS", 0.3)
    assert check_code(cell["gini"], "gini").mistake == "endless"


def test_a_students_module_is_not_run_again(tmp_path, monkeypatch):
    module = tmp_path / "homework_three.py"
    module.write_text(
        "def share(rows, row, target): return sum(each[target] == row[target] for each in rows) / len(rows)\n"
        "def gini(rows, target): return 1 - sum(share(rows, row, target) for row in rows) / len(rows)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    function = importlib.import_module("homework_three").gini
    module.write_text("def gini(rows, target): return 7\n")
    assert check_code(function, "gini")


def test_a_function_that_cannot_be_sent_is_still_checked_and_stopped(monkeypatch):
    lock, tracer = threading.Lock(), sys.gettrace()

    def locking(rows, target):
        with lock:
            return quick_entropy(rows, target)

    def spinning(rows, target):
        while lock:
            pass

    assert check_code(locking, "entropy")
    monkeypatch.setattr("dtnotes._checking.code.SECONDS", 0.05)
    assert check_code(spinning, "entropy").mistake == "endless"
    assert sys.gettrace() is tracer


UNSENDABLE = "import sys, threading\nlock = threading.Lock()\ndef gini(rows, target):\n    lock\n"


@pytest.mark.parametrize(
    ("body", "mistake", "said"),
    [
        ("while True:\n        try: 1 / 0\n        except: pass", "endless", "was stopped"),
        (
            "while True:\n        try: [0 for _ in iter(int, 1)]\n        except: pass",
            "endless",
            "was stopped",
        ),
        ("try:\n        while True: pass\n    except: return 0", "endless", "was stopped"),
        ("sys.exit(3)", "exception", "SystemExit: 3"),
        ("exit()", "exception", "SystemExit"),
        ("input()", "exception", "EOFError"),
        ("rows[0].clear()\n    return 0", "changed_input", "changed its argument"),
    ],
    ids=["catches all", "catches all from a call", "gives up", "sys.exit", "exit", "input", "changes a row"],
)
def test_a_function_that_cannot_be_sent_harms_nothing_here(body, mistake, said, monkeypatch):
    cell = {"__name__": "__main__"}
    exec(f"{UNSENDABLE}    {body}", cell)
    monkeypatch.setattr("dtnotes._checking.code.SECONDS", 0.2 if mistake == "endless" else 60)
    monkeypatch.setattr(sys, "stdin", io.StringIO("typed\n"))
    tracer = sys.gettrace()
    verdict = check_code(cell["gini"], "gini")
    assert (verdict.mistake, said in verdict.message) == (mistake, True)
    assert (sys.stdin.read(), sys.gettrace()) == ("typed\n", tracer)
    assert all(all(table.rows) for table in small_tables())


@pytest.mark.parametrize("start", [UNSENDABLE, "def gini(rows, target):\n"], ids=["here", "sent"])
def test_exit_does_not_end_a_notebook(start):
    shell = Mock()
    leave = ZMQExitAutocall(shell)
    cell = {"__name__": "__main__", "exit": leave}
    exec(f"{start}    exit()", cell)
    assert "SystemExit" in check_code(cell["gini"], "gini").message
    shell.ask_exit.assert_not_called()
    assert cell["exit"] is leave


def test_ending_python_asking_for_input_and_giving_a_generator_are_verdicts():
    assert "ended Python" in check_code(lambda rows, target: os._exit(0), "gini").message
    assert "EOFError" in check_code(lambda rows, target: input(), "gini").message
    assert check_code(lambda rows, target: (row for row in rows), "gini").mistake == "not_a_number"


def test_ctrl_c_is_no_verdict():
    def interrupted(rows, target):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check_code(interrupted, "gini")


def not_yet(rows, target):
    raise NotImplementedError


@pytest.mark.parametrize(
    "function", [..., None, not_yet, lambda rows, target: ..., lambda rows, target: None]
)
def test_an_unwritten_function_is_no_answer_yet(function):
    verdict = check_code(function, "entropy")
    assert (bool(verdict), verdict.mistake) == (False, None)
    assert verdict.message.startswith("No answer yet")


def test_wrong_calls_of_the_checker():
    with pytest.raises(ValueError, match="gain_ratio"):
        check_code(ratio, "ratio")
    with pytest.raises(TypeError, match="function itself"):
        check_code(0.918, "entropy")
