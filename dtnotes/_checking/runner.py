"""Calling a student's function in another process, which can be ended whatever the function does.

The function is sent by value, so it may come from a notebook, and no system needs `fork`.
"""

import contextlib
import functools
import inspect
import io
import linecache
import marshal
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from types import CodeType, FrameType, ModuleType
from typing import Any

import cloudpickle  # type: ignore[import-untyped]

from . import worker

START_SECONDS = 60  # for Python to start, and to import what the function uses

_ENDED = "ended"
_CACHED_FUNCTION = type(functools.cache(abs))


@dataclass(frozen=True)
class Outcome:
    """What a call returned or raised, and the position of an argument that it changed."""

    value: object = None
    changed: int | None = None
    error: str | None = None  # the name of the exception's class
    error_text: str = ""
    place: worker.Place | None = None  # of the student's line that raised it, or that was running
    was_stopped: bool = False
    ended_python: bool = False

    @property
    def line(self) -> str:
        return linecache.getline(*self.place).strip() if self.place else ""


class Runner:
    """Calls one function again and again, for at most so many `seconds` each time. Close it afterwards."""

    def __init__(self, function: Callable[..., object], seconds: float) -> None:
        self._function = function
        self._seconds = seconds
        self._pickled = _pickled(function)
        self._process: _Process | None = None

    def call(self, arguments: Sequence[object]) -> Outcome:
        if self._process is None and self._pickled is not None:
            self._start(self._pickled)
        if self._process is None:
            return _call_here(self._function, arguments, self._seconds)
        outcome = self._process.call(arguments, self._seconds)
        if outcome.was_stopped or outcome.ended_python:
            self.close()
        return outcome

    def _start(self, pickled: bytes) -> None:
        with contextlib.suppress(OSError):  # a browser has no processes
            self._process = _Process()
            if self._process.load(pickled):
                return
        self._pickled = None
        self.close()

    def close(self) -> None:
        if self._process is not None:
            self._process.end()
            self._process = None


class _Process:
    """A worker, and a thread that queues its replies, since Windows cannot wait on a pipe with a timeout."""

    def __init__(self) -> None:
        # -P keeps the script's folder off the search path, where its modules would hide Python's own.
        command = [sys.executable, "-P", worker.__file__]
        self._child = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._replies: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._child.stdout is not None
        with self._child.stdout as stream, contextlib.suppress(Exception):
            while True:
                self._replies.put(pickle.load(stream))
        self._replies.put((_ENDED, None))

    def _send(self, request: object) -> None:
        assert self._child.stdin is not None
        with contextlib.suppress(OSError):  # it has ended, as the next reply will say
            pickle.dump(request, self._child.stdin)
            self._child.stdin.flush()

    def load(self, pickled: bytes) -> bool:
        """Whether the function could be made again in the worker."""
        self._send((sys.path, sys.getrecursionlimit(), pickled))
        try:
            tag, _ = self._replies.get(timeout=START_SECONDS)
        except Empty:
            return False
        return tag == worker.READY

    def call(self, arguments: Sequence[object], seconds: float) -> Outcome:
        self._send(list(arguments))
        started = time.monotonic()
        deadline = started + seconds
        place = None
        while True:
            left = deadline - time.monotonic()
            if left <= 0:
                break
            try:
                tag, content = self._replies.get(timeout=left)
            except Empty:
                break
            if tag == worker.FINISHED:
                return Outcome(**content)
            if tag == worker.INTERRUPTED:
                raise KeyboardInterrupt
            if tag == _ENDED:
                return Outcome(ended_python=True)
            if tag == worker.IMPORTING:  # a large library's first import is not the function's own time
                deadline = min(time.monotonic(), started + START_SECONDS) + seconds
            place = content
        return Outcome(was_stopped=True, place=place)

    def end(self) -> None:
        assert self._child.stdin is not None
        self._child.kill()
        self._child.wait()
        with contextlib.suppress(OSError):
            self._child.stdin.close()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: object) -> object:
        # cloudpickle may drop the name of the file or cell, which a verdict needs to quote a line.
        if isinstance(thing, CodeType):
            return marshal.loads, (marshal.dumps(thing),)
        # It would go by its name, which the worker does not know. It gives the same results without a cache.
        if isinstance(thing, _CACHED_FUNCTION) and thing.__module__ not in worker.LIBRARIES:
            return functools.partial, (thing.__wrapped__,)
        if _ends_notebook(thing):
            return functools.partial, (sys.exit,)
        return super().reducer_override(thing)


def _ends_notebook(thing: object) -> bool:
    """Whether it is the `exit` or `quit` of IPython, which ends the kernel and loses all that it holds."""
    return type(thing).__name__ in ("ExitAutocall", "ZMQExitAutocall")


def _own_modules() -> list[ModuleType]:
    """Those that the student wrote. To import one again would run it again, and perhaps as since edited."""
    own = []
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in worker.LIBRARIES or type(module) is not ModuleType:
            continue
        path = str(vars(module).get("__file__"))
        is_installed = "site-packages" in path or "dist-packages" in path
        if path.endswith(".py") and module.__name__ == name and not is_installed:
            own.append(module)
    return own


def _pickled(function: Callable[..., object]) -> bytes | None:
    """None if it uses something that cannot leave this process, such as an open file."""
    registered = cloudpickle.list_registry_pickle_by_value()
    with contextlib.ExitStack() as stack, contextlib.suppress(Exception):
        for module in _own_modules():
            if module.__name__ not in registered:
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        stream = io.BytesIO()
        _Pickler(stream).dump(function)
        return stream.getvalue()
    return None


def _call_here(function: Callable[..., object], arguments: Sequence[object], seconds: float) -> Outcome:
    """For a function that cannot be sent. A wait, or a loop inside a builtin, defeats the limit."""
    limit = _TimeLimit(seconds)

    def limited(*copies: object) -> object:
        with limit.enforced():
            return function(*copies)

    with _session_kept(function):
        outcome = Outcome(**worker.call(limited, arguments))
    if limit.has_run_out:
        return Outcome(was_stopped=True, place=limit.place)
    return outcome


@contextlib.contextmanager
def _session_kept(function: Callable[..., object]) -> Iterator[None]:
    """For a while `exit()` only raises SystemExit. Python's also closes stdin, and IPython's ends Jupyter."""
    namespace = getattr(inspect.unwrap(function), "__globals__", {})
    exits = {name: thing for name, thing in namespace.items() if _ends_notebook(thing)}
    stdin = sys.stdin
    namespace.update(dict.fromkeys(exits, sys.exit))
    sys.stdin = io.StringIO()
    try:
        yield
    finally:
        sys.stdin = stdin
        namespace.update(exits)


class _OutOfTime(BaseException):
    """It is no Exception, so that the function's own `except Exception` lets it through.

    A bare `except:` does catch it, and Python stops tracing once a trace function has raised. So when the
    exception is dropped, it calls `on_caught` with the frame that dropped it.
    """

    def __init__(self, on_caught: Callable[[FrameType], None]) -> None:
        self._on_caught = on_caught

    def __del__(self) -> None:
        self._on_caught(sys._getframe(1))


class _TimeLimit:
    """A trace function keeps the time on every system and in any thread, which a signal would not."""

    def __init__(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        self._is_enforced = False
        self.place: worker.Place | None = None  # of the line that was running when the time ran out

    @property
    def has_run_out(self) -> bool:
        return self.place is not None

    @contextlib.contextmanager
    def enforced(self) -> Iterator[None]:
        before = sys.gettrace()
        self._is_enforced = True
        sys.settrace(self._trace)
        try:
            yield
        finally:
            self._is_enforced = False
            sys.settrace(before)

    def _trace(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "call":
            if worker.is_library(frame):  # following every line of those would slow them tenfold
                return None
            # A loop on one line, such as `while True: pass`, never reaches a new line.
            frame.f_trace_opcodes = True
        if time.monotonic() > self._deadline:
            if self.place is None:
                self.place = (frame.f_code.co_filename, frame.f_lineno or frame.f_code.co_firstlineno)
            raise _OutOfTime(self._resume)
        return self._trace

    def _resume(self, frame: FrameType) -> None:
        if not self._is_enforced:
            return
        if not worker.is_library(frame):
            frame.f_trace = self._trace
        sys.settrace(self._trace)
