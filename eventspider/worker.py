"""Running a function in a process of its own, so that no input can hold up the caller.

A thread would not do: it cannot be stopped, and a regular expression can keep the interpreter lock for ever.
"""

from __future__ import annotations

import faulthandler
import gc
import logging
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, Generic, TypeVar

from eventspider.errors import EventspiderError
from eventspider.garbage import collector_paused
from eventspider.limits import PageSkipped

Task = TypeVar("Task")
Result = TypeVar("Result")

_MAIN = "import sys; sys.path[:] = sys.argv[1:]; from eventspider.worker import serve; serve()"


class Worker(Generic[Task, Result]):
    """Calls a module-level function, for one thread at a time. A process that ends is replaced by the next call."""

    def __init__(self, function: Callable[[Task], Result], seconds: float) -> None:
        self._function = function
        self._seconds = seconds
        self._process: subprocess.Popen[bytes] | None = None
        self._is_ready = False

    def start(self) -> subprocess.Popen[bytes]:
        """Let the process load its code, without waiting for it."""
        if self._process is None:
            command = [sys.executable, "-c", _MAIN, *map(os.path.abspath, sys.path)]
            environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ}  # pages are the unit of parallel work
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, start_new_session=True)
            self._is_ready = False
            with suppress(OSError):  # the next call reports it
                _send(self._process.stdin, (self._function, self._seconds))
        return self._process

    def call(self, task: Task) -> Result:
        """Raises `PageSkipped` if the function fails or runs out of time, and passes on its `EventspiderError`."""
        process = self.start()
        began = time.monotonic()
        try:
            self._is_ready = self._is_ready or _receive(process.stdout)
            _send(process.stdin, task)
            answer = _receive(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.close()
            raise self._explain_end(time.monotonic() - began) from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        """End the process at once. Any thread may do so."""
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError), process:  # closes its pipes and waits
                pass

    def _explain_end(self, seconds: float) -> Exception:
        if not self._is_ready:
            return EventspiderError(f"cannot start a process to read pages with {sys.executable}")
        if seconds >= self._seconds:
            return PageSkipped(f"reading it takes more than {self._seconds:g} seconds")
        return PageSkipped("the process that read it was killed, perhaps for lack of memory")


def serve() -> None:
    """The worker's process. It ends when its input does, so it never outlives the caller by more than the limit."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # interrupts are the caller's to handle
    logging.captureWarnings(True)
    logging.disable()  # parsers quote the page in their complaints
    tasks = sys.stdin.buffer
    with open(os.dup(1), "wb") as answers, open(os.devnull, "w") as nowhere, suppress(EOFError, BrokenPipeError):
        os.dup2(nowhere.fileno(), 1)
        function, seconds = _receive(tasks)
        gc.freeze()  # the code that is loaded now stays, so the collector need not go through it
        _send(answers, True)
        while True:
            task = _receive(tasks)
            faulthandler.dump_traceback_later(seconds, file=nowhere, exit=True)  # its timer needs no interpreter lock
            answer = _answer(function, task)
            faulthandler.cancel_dump_traceback_later()
            _send(answers, answer)


@collector_paused()
def _answer(function: Callable[[Any], Any], task: Any) -> Any:
    try:
        return function(task)
    except (EventspiderError, PageSkipped) as error:
        return error
    except Exception as error:
        return PageSkipped(f"reading failed: {error!r}")


def _send(pipe: IO[bytes] | None, value: object) -> None:
    assert pipe
    pickle.dump(value, pipe)
    pipe.flush()


def _receive(pipe: IO[bytes] | None) -> Any:
    assert pipe
    return pickle.load(pipe)
