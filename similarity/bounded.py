"""Call a function in a child process, which is ended if memory runs short.

How much memory a file takes to read cannot be told from its size: a few kilobytes may unpack to
gigabytes. A child that takes too much dies alone, and gives all of it back.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeVar

import pyarrow as pa

from similarity.errors import InputError

T = TypeVar("T")
WATCH_EVERY = 0.005  # seconds, in which a process can fill some ten megabytes


def call(job: Callable[[], T], held: Sequence[bytes], is_short: Callable[[], bool]) -> T:
    """The result of a job that can be pickled, or its InputError. Raises MemoryError if the child
    had to be ended. Where the result refers to bytes that are `held`, they are not copied back."""
    command = [sys.executable, "-P", "-c", "from similarity.bounded import serve; serve()"]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = threading.Event()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env) as child:
        assert child.stdin and child.stdout

        def watch() -> None:
            while not done.wait(WATCH_EVERY):
                if is_short():
                    child.kill()

        threading.Thread(target=watch, name="bounded", daemon=True).start()
        try:
            pickle.dump((job, held), child.stdin)
            child.stdin.close()
            outcome: T | Exception = _Unpickler(child.stdout, held).load()
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            raise MemoryError from error
        finally:
            done.set()
            child.kill()
            with suppress(OSError):
                child.stdin.close()
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def serve() -> None:
    """The child's side."""
    with suppress(OSError):  # if Linux must end something first, let it be this
        Path("/proc/self/oom_score_adj").write_text("1000")
    pa.set_memory_pool(pa.system_memory_pool())
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    job, held = pickle.load(sys.stdin.buffer)
    try:
        outcome = job()
    except (InputError, MemoryError) as error:
        outcome = error
    except Exception as error:  # a fault of ours, which must not pass for a lack of memory
        sys.excepthook(type(error), error, error.__traceback__)
        outcome = RuntimeError(f"The child process failed with {type(error).__name__}.")
    _Pickler(results, held).dump(outcome)
    results.flush()


class _Pickler(pickle.Pickler):
    def __init__(self, stream: IO[bytes], held: Sequence[bytes]) -> None:
        super().__init__(stream, pickle.HIGHEST_PROTOCOL)
        self.places = {id(data): place for place, data in enumerate(held)}

    def persistent_id(self, value: Any) -> int | None:
        return self.places.get(id(value))


class _Unpickler(pickle.Unpickler):
    def __init__(self, stream: IO[bytes], held: Sequence[bytes]) -> None:
        super().__init__(stream)
        self.held = held

    def persistent_load(self, place: int) -> bytes:
        return self.held[place]
