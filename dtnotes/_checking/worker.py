"""The process in which a student's function runs. `runner.py` starts it, and ends it if it takes too long.

It is run as a script and imports nothing of dtnotes, so that it starts at once. It reads the search path, the
function, and then the arguments of one call after another. It answers with pairs of a tag and its content.
"""

import contextlib
import faulthandler
import os
import pathlib
import pickle
import reprlib
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from types import FrameType
from typing import Any, BinaryIO

import cloudpickle  # type: ignore[import-untyped]

READY = "ready"
RUNNING = "running"
IMPORTING = "importing"
FINISHED = "finished"
INTERRUPTED = "interrupted"
REPORT_SECONDS = 0.1
LONGEST_LIFE = 120  # seconds for one call, in case whoever would end it has been killed

# A fault is shown at the student's own line, and not inside one of these.
LIBRARIES = {*sys.stdlib_module_names, "dtnotes", "numpy", "pandas", "scipy", "sklearn", "sympy"}

Place = tuple[str, int]  # a file or a notebook's cell, and a line in it


def is_library(frame: FrameType) -> bool:
    if frame.f_globals is globals():
        return True
    return str(frame.f_globals.get("__name__")).partition(".")[0] in LIBRARIES


def _own_place(innermost_first: Iterable[tuple[FrameType, int]]) -> Place | None:
    for frame, line in innermost_first:
        if not is_library(frame):
            return frame.f_code.co_filename, line or frame.f_code.co_firstlineno
    return None


def call(function: Callable[..., object], arguments: Sequence[object]) -> dict[str, Any]:
    """The fields of a call's `Outcome`. It gets copies of the arguments, and what it prints is dropped."""
    copies = deepcopy(list(arguments))
    try:
        with (
            pathlib.Path(os.devnull).open("w", encoding="utf-8") as nowhere,
            contextlib.redirect_stdout(nowhere),
            warnings.catch_warnings(action="ignore"),
        ):
            value = function(*copies)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        frames = list(traceback.walk_tb(error.__traceback__))
        return {"error": type(error).__name__, "error_text": str(error), "place": _own_place(frames[::-1])}
    # By their text, since what was put into them may not compare.
    changed = [at for at, copy in enumerate(copies) if repr(copy) != repr(arguments[at])]
    return {"value": value, "changed": changed[0] if changed else None}


class _Unsendable:
    """Stands for a value that cannot leave this process, such as a generator."""

    def __init__(self, value: object) -> None:
        self.text = reprlib.repr(value)

    def __repr__(self) -> str:
        return self.text


def _sendable(value: object) -> object:
    try:
        pickle.loads(cloudpickle.dumps(value))
    except Exception:
        return _Unsendable(value)
    return value


class _Replies:
    """The way back to the runner, which two threads share."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._lock = threading.Lock()

    def send(self, tag: str, content: object = None) -> None:
        message = cloudpickle.dumps((tag, content))
        with self._lock:
            self._stream.write(message)
            self._stream.flush()


def _keep_reporting(replies: _Replies, thread: int) -> None:
    """Say where the function is, so that the line is known if it has to be stopped."""
    try:
        while True:
            time.sleep(REPORT_SECONDS)
            frames = list(traceback.walk_stack(sys._current_frames()[thread]))
            is_importing = any("importlib._bootstrap" in frame.f_code.co_filename for frame, _ in frames)
            replies.send(IMPORTING if is_importing else RUNNING, _own_place(frames))
    except OSError:  # the runner has gone
        os._exit(1)


def _serve() -> None:
    # The function must not read or write where the runner does.
    requests = os.fdopen(os.dup(0), "rb")
    replies = _Replies(os.fdopen(os.dup(1), "wb"))
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)

    sys.path[:], recursion_limit, pickled = pickle.load(requests)
    sys.setrecursionlimit(recursion_limit)
    function = pickle.loads(pickled)
    replies.send(READY)
    threading.Thread(target=_keep_reporting, args=(replies, threading.get_ident()), daemon=True).start()
    while True:
        arguments = pickle.load(requests)
        faulthandler.dump_traceback_later(LONGEST_LIFE, exit=True, file=nowhere)
        try:
            fields = call(function, arguments)
        except KeyboardInterrupt:
            replies.send(INTERRUPTED)
            return
        replies.send(FINISHED, fields | {"value": _sendable(fields.get("value"))})


if __name__ == "__main__":
    _serve()
