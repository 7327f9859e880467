"""Jobs that arrive together take turns.

Twenty at once would all finish last, and hold twenty jobs' working memory meanwhile.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from similarity import host

LONGEST_TURN = 1.0  # seconds, after which a job runs on and the next one starts beside it
_places = threading.Semaphore(host.cores())


@contextmanager
def turn() -> Iterator[None]:
    done = threading.Event()

    def give_way() -> None:
        done.wait(LONGEST_TURN)
        _places.release()

    _places.acquire()
    threading.Thread(target=give_way, name="turn", daemon=True).start()
    try:
        yield
    finally:
        done.set()
